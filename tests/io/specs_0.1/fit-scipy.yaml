candidates:
- {name: scipy.skewnorm, family: scipy.skewnorm, a: 6.696262002790588, loc: 1.8536233003346503, scale: 5.389061298807814}
