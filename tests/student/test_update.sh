# shellcheck shell=bash disable=SC2154 # The test runner sets `err`.

commit() {
    git add --all
    git -c user.name=Test -c user.email=test@localhost commit --quiet --message change
}

set_skeletons() {
    local name
    for name in committed edited untouched; do
        mkdir -p "exercises/$name/.skeleton"
        echo "$1" | tee "exercises/$name/a.cu" > "exercises/$name/.skeleton/a.cu"
    done
    echo "$1" > page.md
    commit
}

# Leaves the current folder a student's clone, with work in it, of a course that has since moved on.
fall_behind() {
    git init --quiet course
    mkdir course/tools
    cp -R "$WARPWISE_ROOT"/tools/{build.mk,make,setup} course/tools
    cp "$WARPWISE_ROOT"/{Makefile,.gitattributes,.gitignore} course
    (cd course && set_skeletons old)
    git clone --quiet course student
    (cd course && set_skeletons new)
    cd student || exit
    echo mine > exercises/committed/a.cu
    commit
    echo "mine too" > exercises/edited/a.cu
}

test_update_keeps_answers_and_renews_the_rest() {
    fall_behind
    succeeds make update
    expect_equal "$(cat exercises/{committed,edited,untouched}/a.cu page.md)" $'mine\nmine too\nnew\nnew'
    expect_equal "$(cat exercises/edited/.skeleton/a.cu .warpwise/*/exercises/edited/a.cu)" $'new\nmine too'
    succeeds make update
    expect_contains "$err" "newest version"
}

test_update_changes_nothing_when_it_clashes() {
    fall_behind
    echo "my notes" > page.md
    fails make update
    expect_contains "$err" "page.md"
    expect_equal "$(cat exercises/{committed,edited,untouched}/a.cu page.md)" $'mine\nmine too\nold\nmy notes'
}
