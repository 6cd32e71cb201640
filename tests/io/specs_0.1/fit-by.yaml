candidates:
- name: "(blank)"
  family: lognormal
  mu: 2.9504692425719115
  sigma: 0.432082130286739
- name: "10"
  family: gamma
  shape: 5.8779923736212325
  scale: 1.392596332802903
- name: "eu west"
  family: lognormal
  mu: 1.0054656430163977
  sigma: 0.42961883801674283
