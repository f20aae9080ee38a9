#!/usr/bin/env bats
# The notebook's commands as a script: "!x" runs x, and "%cd x" changes folder.

source tests/support/shell.sh

notebook_commands() {
    sed -nE 's/^ *"(!|%(cd ))(.*)",?$/\2\3/p' "$WARPWISE_ROOT/docs/colab.ipynb" | sed -E 's/\\n$//; s/\\"/"/g'
}

@test "the notebook's commands work on a fresh clone" {
    git init --quiet course
    cp -R "$WARPWISE_ROOT"/{Makefile,.gitignore,common,docs,tools} course
    local part
    for part in lessons exercises solutions; do
        mkdir "course/$part"
        cp -R "$WARPWISE_ROOT/$part"/00-* "course/$part"
    done
    cp course/exercises/00-*/.skeleton/* course/exercises/00-*/
    # The tools are already built, and set-up has tests of its own.
    echo 'exit 0' > course/tools/make/build.sh
    ln -s "$WARPWISE_BUILD" course/build
    git -C course add --force --all
    git -C course -c user.name=Test -c user.email=test@localhost commit --quiet --message course

    notebook_commands > cells.sh
    COURSE=$PWD/course run --separate-stderr env -u MAKEFLAGS bash cells.sh
    expect_contains "$output" "ran a test kernel"
    expect_contains "$output" "$(head -n 1 course/lessons/00-*/expected.txt)"
    expect_contains "$output" "what is left to do"
    expect_contains "$output" "Hint 1"
    expect_equal "$(grep -c '\*\*\*' <<< "$stderr")" 1 # Only the check of the untouched exercise fails.
}
