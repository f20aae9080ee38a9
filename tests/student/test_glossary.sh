# shellcheck shell=bash

test_the_glossary_has_every_lessons_terms() {
    cd "$WARPWISE_ROOT" || exit
    bash tools/make/glossary.sh | diff - docs/glossary.md ||
        fail "To mend: bash tools/make/glossary.sh > docs/glossary.md"
}

test_every_lesson_links_to_the_glossary() {
    expect_equal "$(grep --files-without-match 'docs/glossary.md' "$WARPWISE_ROOT"/lessons/*/README.md || true)" ""
}
