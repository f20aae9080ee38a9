#!/usr/bin/env bats
# `make book`, and the browser tests of the book and the viewer.

source tests/support/shell.sh

make_book() {
    make -C "$WARPWISE_ROOT" book "BUILD=$WARPWISE_BUILD" "$@"
}

# One test, so that the site is built and traced once. tests/book/node.sh runs a single file.
@test "the book and the viewer in a browser" {
    run --separate-stderr bash "$WARPWISE_ROOT/tests/book/node.sh" --version
    ((status != 77)) || skip "${stderr#*SKIPPED: }"
    export WARPWISE_SITE=$PWD/site
    succeeds make_book "OUT=$WARPWISE_SITE"
    succeeds bash "$WARPWISE_ROOT/tests/book/node.sh" --test --test-concurrency=2 "$WARPWISE_ROOT"/tests/book/*.test.js
}

@test "a private course's book has solutions only when asked" {
    mkdir course
    succeeds make -C "$WARPWISE_ROOT" new-exercise "BUILD=$WARPWISE_BUILD" NAME=40-sample "COURSE=$PWD/course"
    echo 'The answer is quetzal.' >> course/solutions/40-sample/README.md
    local file
    for file in course/solutions/40-sample/*.cu course/exercises/40-sample/*.cu; do echo '// quetzal' >> "$file"; done
    mkdir course/solutions/40-sample/ladder
    echo '# A ladder to the quetzal' > course/solutions/40-sample/ladder/README.md
    printf '\nAfter a pass, read [the toucan](../../solutions/40-sample/ladder/README.md), and run it.\n' \
        >> course/lessons/40-sample/README.md

    mkdir course/solutions/40-sample/hidden
    echo '// kakapo' > course/solutions/40-sample/hidden/trials.cpp
    echo 'See [the rest](hidden/trials.cpp).' >> course/solutions/40-sample/README.md

    succeeds make_book "COURSE=$PWD/course" "OUT=$PWD/site" SOLUTIONS=1
    fails grep --recursive --files-with-matches kakapo site
    succeeds grep --recursive --files-with-matches quetzal site
    expect_contains "$output" site/lessons/40-sample/index.html
    expect_contains "$output" site/files/solutions/40-sample/
    expect_contains "$output" site/solutions/40-sample/ladder/index.html
    expect_contains "$output" site/searchindex
    expect_lacks "$output" site/files/exercises/

    # Copies of the answer beside the page: some that it links to, and one that it only seems to.
    local lesson=course/lessons/40-sample
    cp course/solutions/40-sample/sample.cu $lesson/copy.cu
    ln -s ../../solutions/40-sample/README.md $lesson/notes.md
    echo '// quetzal' | tee course/exercises/40-sample/reference.cu > $lesson/draft.cu
    echo '[f](../../exercises/40-sample/reference.cu)' >> $lesson/README.md
    printf '\n%s\n' '[a](copy.cu) [b](notes.md)' '<!-- [c](draft.cu) -->' '\[d](draft.cu)' '    [e](draft.cu)' >> $lesson/README.md

    # Into the same folder, which must keep nothing of the first book.
    succeeds make_book "COURSE=$PWD/course" "OUT=$PWD/site"
    expect_contains "$stderr" SOLUTIONS=1
    fails grep --recursive --files-with-matches --extended-regexp 'quetzal|solutions/40-sample|toucan' site
    succeeds grep --quiet 'Hint 3' site/lessons/40-sample/index.html

    SOLUTIONS=0 succeeds make_book "COURSE=$PWD/course" "OUT=$PWD/site"
    fails grep --recursive --files-with-matches quetzal site
}

@test "bad options are refused" {
    fails make_book SOLUTIONS=no
    expect_contains "$stderr" "SOLUTIONS= is 'no'"
    fails make_book "COURSE=$PWD"
    expect_contains "$stderr" "has lessons/ in it"
    echo mine > notes.txt
    fails make_book "OUT=$PWD"
    expect_contains "$stderr" "notes.txt is no part of a book"
    expect_equal "$(< notes.txt)" mine
}
