candidates:
- {name: point, family: point, value: 3.5}
