# Minutes between eruptions of a geyser: one kind of wait, or two?
#   scheffe tournament waits.csv -c waiting --spec configs/geyser.yaml
candidates:
  - {name: one-hump, family: normal, mean: 71, sd: 13.5}
  - {name: skewed, family: weibull, shape: 6.4, scale: 76.5}
  - {name: flat, family: uniform, low: 42, high: 97}
  - name: two-humps
    family: mixture
    weights: [0.36, 0.64]
    components:
      - {family: normal, mean: 54.5, sd: 6}
      - {family: normal, mean: 80, sd: 6}
