candidates:
- name: "categorical#1[0:0:1]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.0, 0.0, 1.0]
- name: "categorical#2[0:1:2]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.0, 0.3333333333333333, 0.6666666666666666]
- name: "categorical#3[0:2:1]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.0, 0.6666666666666666, 0.3333333333333333]
- name: "categorical#4[0:1:0]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.0, 1.0, 0.0]
- name: "categorical#5[1:0:2]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.3333333333333333, 0.0, 0.6666666666666666]
- name: "categorical#6[1:1:1]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.3333333333333333, 0.3333333333333333, 0.3333333333333333]
- name: "categorical#7[1:2:0]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.3333333333333333, 0.6666666666666666, 0.0]
- name: "categorical#8[2:0:1]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.6666666666666666, 0.0, 0.3333333333333333]
- name: "categorical#9[2:1:0]"
  family: categorical
  values: [1, 2, 3]
  probs: [0.6666666666666666, 0.3333333333333333, 0.0]
- name: "categorical#10[1:0:0]"
  family: categorical
  values: [1, 2, 3]
  probs: [1.0, 0.0, 0.0]
