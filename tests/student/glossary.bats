#!/usr/bin/env bats

source tests/support/shell.sh

@test "the glossary has every lesson's terms" {
    cd "$WARPWISE_ROOT" || exit
    bash tools/make/glossary.sh | diff - docs/glossary.md ||
        fail "To mend: bash tools/make/glossary.sh > docs/glossary.md"
}

@test "every lesson links to the glossary" {
    expect_equal "$(grep --files-without-match 'docs/glossary.md' "$WARPWISE_ROOT"/lessons/*/README.md || true)" ""
}
