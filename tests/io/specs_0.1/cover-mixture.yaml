candidates:
- name: "mixture#1[1@0.25]"
  family: mixture
  weights: [1.0]
  components:
  - {family: normal, mean: 0.25, sd: 1.0954451150103321}
- name: "mixture#2[1@0.75]"
  family: mixture
  weights: [1.0]
  components:
  - {family: normal, mean: 0.75, sd: 1.0954451150103321}
- name: "mixture#3[1:4@0.25,0.75]"
  family: mixture
  weights: [0.2, 0.8]
  components:
  - {family: normal, mean: 0.25, sd: 1.0954451150103321}
  - {family: normal, mean: 0.75, sd: 1.0954451150103321}
- name: "mixture#4[2:3@0.25,0.75]"
  family: mixture
  weights: [0.4, 0.6]
  components:
  - {family: normal, mean: 0.25, sd: 1.0954451150103321}
  - {family: normal, mean: 0.75, sd: 1.0954451150103321}
- name: "mixture#5[3:2@0.25,0.75]"
  family: mixture
  weights: [0.6, 0.4]
  components:
  - {family: normal, mean: 0.25, sd: 1.0954451150103321}
  - {family: normal, mean: 0.75, sd: 1.0954451150103321}
- name: "mixture#6[4:1@0.25,0.75]"
  family: mixture
  weights: [0.8, 0.2]
  components:
  - {family: normal, mean: 0.25, sd: 1.0954451150103321}
  - {family: normal, mean: 0.75, sd: 1.0954451150103321}
