"""The rules that a table, model or learner must keep, each with its fix."""
