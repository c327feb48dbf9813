on: push
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install .
      - run: cardclass check blackjoker workbook/blackjoker.ipynb --junit results.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          path: results.xml
