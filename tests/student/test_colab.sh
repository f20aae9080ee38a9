# shellcheck shell=bash disable=SC2154 # The test runner sets `out` and `err`.

# The notebook's commands as a script: "!x" runs x, and "%cd x" changes folder.
notebook_commands() {
    sed -nE 's/^ *"(!|%(cd ))(.*)",?$/\2\3/p' "$WARPWISE_ROOT/docs/colab.ipynb" | sed -E 's/\\n$//; s/\\"/"/g'
}

test_the_notebooks_commands_work_on_a_fresh_clone() {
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
    COURSE=$PWD/course run env -u MAKEFLAGS bash cells.sh
    expect_contains "$out" "ran a test kernel"
    expect_contains "$out" "$(head -n 1 course/lessons/00-*/expected.txt)"
    expect_contains "$out" "what is left to do"
    expect_contains "$out" "Hint 1"
    expect_equal "$(grep -c '\*\*\*' <<< "$err")" 1 # Only the check of the untouched exercise fails.
}
