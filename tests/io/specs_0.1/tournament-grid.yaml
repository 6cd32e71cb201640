candidates:
- name: "skewed[mu=2.025,sigma=0.65]"
  family: lognormal
  mu: 2.025
  sigma: 0.65
