candidates:
  - {name: before, family: lognormal, mu: 3, sigma: 0.5}
  - {name: skewed, family: scipy.skewnorm, a: 4, loc: 15, scale: 10}
  - {name: capped, family: normal, mean: 20, sd: 8, truncate: [0, .inf]}
  - {name: delayed, family: exponential, scale: 12, shift: 5}
  - {name: any-gamma, family: gamma, fit: true}
  - {name: grid, family: normal, mean: {from: 10, to: 30, count: 201}, sd: [2, 4, 8]}
  - name: two-humps
    family: mixture
    weights: [0.3, 0.7]
    components: [{family: point, value: 0}, {family: gamma, shape: 3, scale: 8}]
