candidates:
- name: categorical
  family: categorical
  values:
  - "010"
  - "1e3"
  - "a,b"
  - café
  - 'no'
  - 'yes'
  probs: [0.16, 0.14333333333333334, 0.15999999999999998, 0.20666666666666672, 0.18666666666666665, 0.1433333333333333]
