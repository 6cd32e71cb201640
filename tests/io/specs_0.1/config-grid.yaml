# Grids: a list or a range in place of a number gives every combination, here 603 + 1,600.
#   scheffe tournament latency.csv --spec configs/grid.yaml
candidates:
  - {name: bell, family: normal, mean: {from: 10, to: 30, count: 201}, sd: [2, 4, 8]}
  - name: skewed
    family: lognormal
    mu: {from: 2.025, to: 4, count: 80}
    sigma: {from: 0.05, to: 1, count: 20}
