# Labels in place of numbers: is traffic split as it was planned?
#   scheffe sample --spec configs/labels.yaml --name planned -n 2000 \
#     | scheffe choose --spec configs/labels.yaml
candidates:
  - {name: planned, family: categorical, values: [control, blue, green], probs: [0.5, 0.25, 0.25]}
  - {name: even, family: categorical, values: [control, blue, green], probs: [0.34, 0.33, 0.33]}
