"""From a benchmark's splits to scores and fair ranks."""
