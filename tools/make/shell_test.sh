#!/usr/bin/env bash
# shell_test.sh FILE NAME: runs the function NAME of a shell test file, in an empty folder with a space in its path.
# Any command that fails ends the test.
set -Eeuo pipefail

fail() {
    printf '%s\n' "$@" >&2
    local frame=0
    while caller "$frame" >&2; do frame=$((frame + 1)); done
    exit 1
}

# skip REASON: for a test that this machine cannot run.
skip() {
    echo "SKIPPED: $1" >&2
    exit 77
}

# at_exit COMMAND...: runs however the test ends, before its folder is removed.
at_exit() {
    cleanups="${*@Q}; $cleanups"
}

# run COMMAND...: sets out, err and status.
run() {
    status=0
    "$@" > "$scratch/out" 2> "$scratch/err" || status=$?
    out=$(< "$scratch/out") err=$(< "$scratch/err")
}

succeeds() {
    run "$@"
    ((status == 0)) || fail "'$*' failed with status $status:" "$out" "$err"
}

fails() {
    run "$@"
    ((status != 0)) || fail "'$*' should have failed:" "$out" "$err"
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

# shellcheck source=/dev/null
source "$1"
scratch=$(mktemp -d)
cleanups=''
trap 'eval "$cleanups"; rm -rf "$scratch"' EXIT
trap 'fail "This failed: $BASH_COMMAND"' ERR
mkdir "$scratch/my course"
cd "$scratch/my course"
"$2"
