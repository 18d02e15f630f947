"""The paper that massbench reproduces, number by number and figure by figure.

"Improving nuclear mass predictions by correcting mass residuals using eXtreme Gradient Boosting".
"""
