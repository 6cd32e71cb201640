candidates:
- name: "normal#27641[mean=5.194,sd=3.18]"
  family: normal
  mean: 5.19363817833829
  sd: 3.1825079065962343
