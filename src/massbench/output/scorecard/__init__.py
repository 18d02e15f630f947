"""A scorecard as text, and as the files that go into a paper."""
