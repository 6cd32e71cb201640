# `fit: true` fits the parameters left out and holds the rest. Fitted and fixed candidates meet in
# one tournament.
#   scheffe tournament latency.csv --spec configs/fitted.yaml
candidates:
  - {name: last-year, family: lognormal, mu: 3.3, sigma: 0.5}
  - {name: any-gamma, family: gamma, fit: true}
  - {name: delayed, family: exponential, shift: 5, fit: true}
  - {name: capped, family: normal, truncate: [0, .inf], fit: true}
  - {name: skewed, family: scipy.skewnorm, fit: true}
  - name: fast-and-slow
    family: mixture
    fit: true
    components: [{family: lognormal}, {family: lognormal}]
