candidates:
- {name: any-gamma, family: gamma, shape: 3.344695789910882, scale: 1.8238504185975066}
