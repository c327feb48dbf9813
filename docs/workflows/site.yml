on:
  push:
    branches: [main]
permissions:
  contents: read
  pages: write
  id-token: write
jobs:
  site:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install "./cardclass[site]"
      - run: cardclass release _site --course mycourse --site
      - uses: actions/upload-pages-artifact@v3
      - uses: actions/deploy-pages@v4
