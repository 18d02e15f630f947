"""A fitted predictor and what follows from its masses: observables, drip lines, the r-process."""
