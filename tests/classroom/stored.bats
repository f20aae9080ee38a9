#!/usr/bin/env bats
# What users stored with a release must open in every later one. The archive holds what commit 411aa32 wrote: two
# assignments and their results for one class, and a private exercise with a student's progress in it.

source tests/support/shell.sh

unpack_stored() {
    tar --extract --no-same-owner --file "$WARPWISE_ROOT/tests/classroom/stored-by-411aa32.tar.gz"
}

regrade() {
    succeeds env WARPWISE_ASSIGNMENTS="$PWD/assignments" "WARPWISE_OPT_NAME=$1" \
        WARPWISE_OPT_SUBMISSIONS=sent "WARPWISE_OPT_OUT=$1-marks" "$WARPWISE_BUILD/bin/warpwise-class" grade
}

in_the_course() {
    succeeds env WARPWISE_OPT_COURSE="$PWD/course" WARPWISE_OPT_BACKEND=sim "$@"
}

@test "stored assignments keep their shares, overrides and marks" {
    unpack_stored
    cp -r assignments assignments-before
    local name
    for name in usual own; do
        cp "$name-marks/grades.csv" before.csv
        regrade "$name"
        cmp before.csv "$name-marks/grades.csv"
        expect_contains "$output" 'No mark changed'
        expect_lacks "$output" 'edited by hand'
    done
    expect_contains "$(< usual-marks/feedback/di.txt)" 'The idea is right.'
    diff --recursive --exclude=.gitignore assignments-before assignments
}

@test "a stored assignment takes the usual shares once its own are deleted" {
    unpack_stored
    sed --in-place '/^\[credit\]/,/^$/d' assignments/usual/assignment.toml
    regrade usual
    expect_contains "$output" 'bob: 08 from 7 to 9'
    expect_contains "$output" 'cy: 08 from 3 to 7'
    expect_contains "$output" 'ed: 08 from 5 to 1'
    expect_lacks "$output" 'di: 08'
}

@test "a stored assignment is not graded with a new seed" {
    unpack_stored
    rm assignments/usual/seed
    fails env WARPWISE_ASSIGNMENTS="$PWD/assignments" WARPWISE_OPT_NAME=usual \
        WARPWISE_OPT_SUBMISSIONS=sent WARPWISE_OPT_OUT=elsewhere "$WARPWISE_BUILD/bin/warpwise-class" grade
    expect_contains "$stderr" 'seed is missing'
    [[ ! -e assignments/usual/seed ]]
}

@test "a stored exercise and the progress in it open" {
    unpack_stored
    in_the_course "$WARPWISE_BUILD/bin/warpwise" progress
    expect_contains "$output" '1 of 1'
    in_the_course "$WARPWISE_BUILD/bin/warpwise" hint 40
    expect_contains "$output" 'Hint 2'
    in_the_course "$WARPWISE_BUILD/bin/warpwise" check 40

    # Its trials have no case for the method.
    mkdir -p private/slip private/typed-in assignments/private
    cp course/solutions/40-keep/wrong/no_guard.cu private/slip/keep.cu
    sed 's/^int main() {/&\n    return puts("3 0 0 0") < 0;/' course/exercises/40-keep/.skeleton/keep.cu > private/typed-in/keep.cu
    printf 'format = 1\n[[exercises]]\nexercise = "40"\ncourse = "../../course"\n' > assignments/private/assignment.toml
    rm -r sent && mv private sent
    regrade private
    expect_equal "$(tr -d '\r' < private-marks/grades.csv)" $'student,40,total\nslip,7,7\ntyped-in,0,0'
}
