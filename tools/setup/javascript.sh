# shellcheck shell=bash
# The tools behind the book, its tests and the JavaScript linters. No student's command comes here.

source tools/setup/fetch.sh

fetch_book_tool() {
    fetch_x86_64 "$1" "Build and test the book on an x86-64 machine."
}

# Sets `node`: the installed one if it is version 18 or later, or else the one inside Playwright's wheel.
find_node() {
    node=node
    have node && [[ $(node --version) =~ ^v([0-9]+) ]] && ((BASH_REMATCH[1] >= 18)) && return
    fetch_playwright
}

# Also sets `node` to Playwright's own, since Playwright needs a newer one than the book does.
fetch_playwright() {
    fetch_book_tool playwright
    # shellcheck disable=SC2034 # For the caller.
    node=$PWD/.deps/playwright/playwright/driver/node
}

# Exports WARPWISE_CHROMIUM, and fails if there is no browser.
find_chromium() {
    local name
    for name in "${WARPWISE_CHROMIUM:-}" chromium google-chrome chromium-browser; do
        # Ubuntu's chromium-browser may be a stub that only asks for a snap.
        if have "$name" && "$name" --version &> /dev/null; then
            WARPWISE_CHROMIUM=$(command -v "$name")
            export WARPWISE_CHROMIUM
            return
        fi
    done
    return 1
}
