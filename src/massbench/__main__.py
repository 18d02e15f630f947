"""`python -m massbench`."""

from massbench.cli import main

if __name__ == "__main__":
    main()
