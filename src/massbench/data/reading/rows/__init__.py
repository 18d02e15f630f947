"""The third stage: which rows count, and the `Reading` that they make."""
