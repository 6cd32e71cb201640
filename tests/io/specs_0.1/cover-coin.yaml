candidates:
- name: "coin#1[p=0.1]"
  family: bernoulli
  p: 0.1
- name: "coin#2[p=0.3]"
  family: bernoulli
  p: 0.3
- name: "coin#3[p=0.5]"
  family: bernoulli
  p: 0.5
- name: "coin#4[p=0.7]"
  family: bernoulli
  p: 0.7
- name: "coin#5[p=0.9]"
  family: bernoulli
  p: 0.9
