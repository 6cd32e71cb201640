candidates:
- name: "buckets#1[0:1]"
  family: buckets
  edges: [0, 2, 10]
  probs: [0.0, 1.0]
- name: "buckets#2[1:2]"
  family: buckets
  edges: [0, 2, 10]
  probs: [0.3333333333333333, 0.6666666666666666]
- name: "buckets#3[2:1]"
  family: buckets
  edges: [0, 2, 10]
  probs: [0.6666666666666666, 0.3333333333333333]
- name: "buckets#4[1:0]"
  family: buckets
  edges: [0, 2, 10]
  probs: [1.0, 0.0]
