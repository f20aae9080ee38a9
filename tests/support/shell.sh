# shellcheck shell=bash
# What every .bats file starts with. Each test runs in an empty folder with a space in its path.

bats_require_minimum_version 1.5.0

setup() {
    set -uo pipefail
    mkdir "$BATS_TEST_TMPDIR/my course"
    cd "$BATS_TEST_TMPDIR/my course" || return
}

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# Both leave what the command printed in `output` and `stderr`.
succeeds() {
    run -0 --separate-stderr "$@"
}

fails() {
    run ! --separate-stderr "$@"
}

expect_equal() {
    [[ $1 == "$2" ]] || fail "Expected: $2" "Got:      $1"
}

expect_contains() {
    [[ $1 == *"$2"* ]] || fail "Expected to find: $2" "In: $1"
}

expect_lacks() {
    [[ $1 != *"$2"* ]] || fail "Did not expect: $2" "In: $1"
}
