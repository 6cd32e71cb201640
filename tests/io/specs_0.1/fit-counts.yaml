candidates:
- name: "geometric(shift=1)"
  family: geometric
  p: 0.2797173214320301
  shift: 1.0
