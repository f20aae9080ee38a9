# Publishes the book. In the repository's settings, set the source of Pages to GitHub Actions.
name: Book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: book
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: .deps
          key: deps-${{ hashFiles('tools/setup/pins.txt') }}
      - name: Build the book
        env:
          # Set the repository variable BOOK_SOLUTIONS to 0 to publish without them.
          SOLUTIONS: ${{ vars.BOOK_SOLUTIONS || '1' }}
        run: make book SOLUTIONS="$SOLUTIONS"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/book

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
