# Counts with too many zeros. `shop` is a made-up source, and the others are fitted to its draws:
#   scheffe sample --spec configs/counts.yaml --name shop -n 2000 \
#     | scheffe tournament --spec configs/counts.yaml
candidates:
  - name: shop
    family: mixture
    weights: [0.3, 0.7]
    components: [{family: point, value: 0}, {family: poisson, mean: 4}]
  - {name: plain, family: poisson, fit: true}
  - {name: spread, family: negative-binomial, fit: true}
  - name: zero-inflated
    family: mixture
    fit: true
    components: [{family: point, value: 0}, {family: poisson}]
