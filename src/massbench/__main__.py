"""`python -m massbench`."""

from massbench.cli import launch

if __name__ == "__main__":
    launch()
