# Made-up response times in milliseconds, of which 1% are timeouts. The manual draws its example
# data from here:
#   scheffe sample --spec configs/latency.yaml -n 5000 > latency.csv
candidates:
  - name: service
    family: mixture
    weights: [0.99, 0.01]
    components:
      - {family: lognormal, mu: 3, sigma: 0.5}
      - {family: uniform, low: 900, high: 1100}
