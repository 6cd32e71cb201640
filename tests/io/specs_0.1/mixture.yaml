candidates:
- name: "2 components"
  family: mixture
  weights: [0.6014138161086767, 0.3985861838913234]
  components:
  - {family: normal, mean: 0.056128619484940856, sd: 0.9818191963374142}
  - {family: normal, mean: 6.064064892769536, sd: 1.992293214206607}
