"""The calls behind each command. This layer alone knows models and learners by name."""
