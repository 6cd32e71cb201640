"""What is proved: one function for each theorem of docs/methods.md.

p is the truth, μ the shares of n draws from it, h a candidate, and OPT the best one's distance.
"""
