"""What is done with a predicted mass surface: observables, drip lines, exports."""
