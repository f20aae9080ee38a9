# shellcheck shell=bash
# shellcheck disable=SC2154 # shell_test.sh sets out and err.
# Who fetches which library, and when. The mirrors point nowhere.

source tests/setup/checkout.sh

test_a_students_first_set_up_fetches_what_submit_needs() {
    [[ -d $WARPWISE_ROOT/.deps/miniz ]] || skip "This machine has miniz installed."
    create_checkout
    rm .deps/miniz
    fails make setup
    expect_contains "$err" "Could not download /no-mirror/linux-64/miniz"
}

test_submit_as_the_first_command_without_a_network_says_how_to_hand_in() {
    [[ -d $WARPWISE_ROOT/.deps/miniz ]] || skip "This machine has miniz installed."
    create_checkout
    rm .deps/miniz
    fails make submit
    expect_contains "$err" "Upload the files that you edited"
}

test_submit_needs_no_network_and_none_of_the_instructors_libraries() {
    create_checkout
    rm -rf tools .deps/{bubblewrap,icu,libarchive*,libseccomp}
    cp -R "$WARPWISE_ROOT"/{tools,common} .
    mkdir exercises
    cp -R "$WARPWISE_ROOT/exercises/08-vector-add" exercises
    printf '%s\n' 'format = 1' 'name = "w"' 'due = "2027-01-15"' '[[exercises]]' 'exercise = "08"' > assignment.toml
    echo '// mine' >> exercises/08-vector-add/scale_add.cu

    succeeds make submit NAME=Jane
    expect_contains "$out" exercises/08-vector-add/scale_add.cu
    [[ -s w-Jane.zip && ! -e build/classroom.mk ]]
    fails grep --extended-regexp 'libarchive|libicu' <(ldd build/bin/warpwise-submit)
}
