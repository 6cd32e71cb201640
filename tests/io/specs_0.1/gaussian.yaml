candidates:
- name: "robust likelihood"
  family: normal
  mean: 2.448257391697833
  sd: 3.282433228780415
