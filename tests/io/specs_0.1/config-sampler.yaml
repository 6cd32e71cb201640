# What a random sampler is meant to draw. A lone candidate has no rival, but --max-tv judges it:
#   scheffe sample --spec configs/sampler.yaml -n 200000 \
#     | scheffe tournament --spec configs/sampler.yaml --max-tv 0.02
candidates:
  - {name: intended, family: gamma, shape: 2, scale: 3}
