# Two candidates for one match: does the service behave as it did, or as it should after a change?
#   scheffe choose latency.csv --spec configs/before-after.yaml
candidates:
  - {name: before, family: lognormal, mu: 3.3, sigma: 0.5}
  - {name: after, family: lognormal, mu: 3, sigma: 0.5}
