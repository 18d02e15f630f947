"""Mass models and residual learners: their interfaces, and how they are fitted."""
