candidates:
- name: "normal#1[mean=0.3333,sd=1.19]"
  family: normal
  mean: 0.3333333333333333
  sd: 1.189207115002721
- name: "normal#2[mean=1,sd=1.19]"
  family: normal
  mean: 1.0
  sd: 1.189207115002721
- name: "normal#3[mean=1.667,sd=1.19]"
  family: normal
  mean: 1.6666666666666667
  sd: 1.189207115002721
- name: "normal#4[mean=0.5,sd=1.68]"
  family: normal
  mean: 0.5
  sd: 1.681792830507429
- name: "normal#5[mean=1.5,sd=1.68]"
  family: normal
  mean: 1.5
  sd: 1.681792830507429
