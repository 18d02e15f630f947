name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tox:
    name: ${{ matrix.tox }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", tox: "py311,lowest" }
          - { python: "3.12", tox: "py312,lint,docs" }
          - { python: "3.13", tox: "py313,slow" }
          - { python: "3.14", tox: "py314" }
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # a test installs massbench from this clone
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install tox
      - run: tox -e ${{ matrix.tox }} --skip-missing-interpreters false
