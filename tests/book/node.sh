#!/usr/bin/env bash
# node.sh [NODE'S OPTIONS] FILE: runs one browser test file, with the tools that it needs. Status 77 means no browser.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/make/common.sh
source tools/setup/javascript.sh

fetch_book_tool mdbook
fetch_book_tool esbuild
if ! find_chromium; then
    say "SKIPPED: the book's tests need Chromium. Install it, or name it in WARPWISE_CHROMIUM."
    exit 77
fi
fetch_playwright
exec "$node" --test-reporter=spec "$@"
