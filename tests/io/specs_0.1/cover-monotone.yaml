candidates:
- name: "monotone#1[0:0:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.25, 0.25, 0.5]
- name: "monotone#2[0:1:5]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.2916666666666667, 0.2916666666666667, 0.4166666666666667]
- name: "monotone#3[0:1:2]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.3333333333333333, 0.3333333333333333, 0.3333333333333333]
- name: "monotone#4[0:1:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.375, 0.375, 0.25]
- name: "monotone#5[0:2:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.41666666666666663, 0.41666666666666663, 0.16666666666666666]
- name: "monotone#6[0:5:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.45833333333333337, 0.45833333333333337, 0.08333333333333333]
- name: "monotone#7[0:1:0]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.5, 0.5, 0.0]
- name: "monotone#8[1:0:5]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.375, 0.20833333333333334, 0.4166666666666667]
- name: "monotone#9[1:1:4]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.41666666666666663, 0.25, 0.3333333333333333]
- name: "monotone#10[1:2:3]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.45833333333333326, 0.29166666666666663, 0.25]
- name: "monotone#11[1:3:2]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.5, 0.3333333333333333, 0.16666666666666666]
- name: "monotone#12[1:4:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.5416666666666666, 0.375, 0.08333333333333333]
- name: "monotone#13[1:5:0]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.5833333333333334, 0.4166666666666667, 0.0]
- name: "monotone#14[1:0:2]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.5, 0.16666666666666666, 0.3333333333333333]
- name: "monotone#15[2:1:3]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.5416666666666666, 0.20833333333333331, 0.25]
- name: "monotone#16[1:1:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.5833333333333333, 0.25, 0.16666666666666666]
- name: "monotone#17[2:3:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.625, 0.2916666666666667, 0.08333333333333333]
- name: "monotone#18[1:2:0]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.6666666666666666, 0.3333333333333333, 0.0]
- name: "monotone#19[1:0:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.625, 0.125, 0.25]
- name: "monotone#20[3:1:2]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.6666666666666666, 0.16666666666666666, 0.16666666666666666]
- name: "monotone#21[3:2:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.7083333333333333, 0.20833333333333331, 0.08333333333333333]
- name: "monotone#22[1:1:0]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.75, 0.25, 0.0]
- name: "monotone#23[2:0:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.75, 0.08333333333333333, 0.16666666666666666]
- name: "monotone#24[4:1:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.7916666666666666, 0.125, 0.08333333333333333]
- name: "monotone#25[2:1:0]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.8333333333333333, 0.16666666666666666, 0.0]
- name: "monotone#26[5:0:1]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.875, 0.041666666666666664, 0.08333333333333333]
- name: "monotone#27[5:1:0]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [0.9166666666666667, 0.08333333333333333, 0.0]
- name: "monotone#28[1:0:0]"
  family: buckets
  edges: [1, 2, 3, 5]
  probs: [1.0, 0.0, 0.0]
