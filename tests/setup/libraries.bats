#!/usr/bin/env bats
# Who fetches which library, and when. The mirrors point nowhere.

source tests/support/shell.sh
source tests/setup/checkout.sh

@test "a student's first set up fetches what submit needs" {
    [[ -d $WARPWISE_ROOT/.deps/miniz ]] || skip "This machine has miniz installed."
    create_checkout
    rm .deps/miniz
    fails make setup
    expect_contains "$stderr" "Could not download /no-mirror/linux-64/miniz"
}

@test "submit as the first command without a network says how to hand in" {
    [[ -d $WARPWISE_ROOT/.deps/miniz ]] || skip "This machine has miniz installed."
    create_checkout
    rm .deps/miniz
    fails make submit
    expect_contains "$stderr" "Upload the files that you edited"
}

@test "submit needs no network and none of the instructor's libraries" {
    create_checkout
    rm -rf tools .deps/{bubblewrap,icu,libarchive*,libseccomp}
    cp -R "$WARPWISE_ROOT"/{tools,common} .
    mkdir exercises
    cp -R "$WARPWISE_ROOT/exercises/08-vector-add" exercises
    printf '%s\n' 'format = 1' 'name = "w"' 'due = "2027-01-15"' '[[exercises]]' 'exercise = "08"' > assignment.toml
    echo '// mine' >> exercises/08-vector-add/scale_add.cu

    # The batches that it shares with the student's other tools are taken from the build under test.
    mkdir -p build/obj/batches
    find "$WARPWISE_BUILD/obj" -path '*/batches/*.o' -exec cp --target-directory build/obj/batches '{}' +
    find build/obj -name '*.o' -exec touch --date tomorrow '{}' +

    succeeds make submit NAME=Jane
    expect_contains "$output" exercises/08-vector-add/scale_add.cu
    [[ -s w-Jane.zip && ! -e build/classroom.mk ]]
    fails grep --extended-regexp 'libarchive|libicu' <(ldd build/bin/warpwise-submit)
}
