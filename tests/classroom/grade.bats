#!/usr/bin/env bats
# The program that `make grade` runs, on the generated class in this folder. It takes the place of the shell.

source tests/support/shell.sh

become_grader() {
    WARPWISE_ASSIGNMENTS=$PWD/assignments WARPWISE_OPT_NAME=bench \
        WARPWISE_OPT_SUBMISSIONS=submissions exec env "${@/#/WARPWISE_OPT_}" "$WARPWISE_BUILD/bin/warpwise-class" grade
}

grade() {
    (become_grader "$@")
}

count_records() {
    find "$1/.warpwise/records" -name '*.json' | wc -l
}

# Returns once the grader, which is `grader`, has stored one more record.
start_on() {
    local before
    before=$(count_records "$1")
    become_grader "OUT=$1" JOBS=1 > /dev/null &
    grader=$!
    while (($(count_records "$1") == before)); do
        kill -0 "$grader"
        sleep 0.05
    done
}

@test "grade marks a class, resumes and regrades what changed" {
    bash "$WARPWISE_ROOT/bench/classroom/generate.sh" . 12
    succeeds grade OUT=whole
    diff --strip-trailing-cr expected.csv whole/grades.csv
    expect_contains "$(< whole/feedback/s0001-no_guard.txt)" "Mark: 7 of 10"
    fails grep --recursive --fixed-strings -e "$(< assignments/bench/seed)" -e warpwise- -e "$PWD" whole

    # The same class part of the way through. The slow answers are among those that are done.
    mkdir killed
    cp -r whole/.warpwise killed/
    rm killed/.warpwise/{written,last-grades.csv}
    grep --files-with-matches --null '"output"\|"trials"' killed/.warpwise/records/* | xargs -0 rm
    start_on killed
    kill -STOP "$grader"
    fails grade OUT=killed
    expect_contains "$stderr" "Another \`make grade\` is at work"
    kill -KILL "$grader"
    wait "$grader" || true
    start_on killed
    kill -TERM "$grader"
    local ending=0
    wait "$grader" || ending=$?
    expect_equal "$ending" 143
    [[ ! -e killed/grades.csv ]]
    succeeds grade OUT=killed
    diff --recursive --exclude=.warpwise whole killed

    cp "$WARPWISE_ROOT/solutions/08-vector-add/scale_add.cu" submissions/s0002-leak/
    succeeds grade OUT=whole
    expect_contains "$output" "Grading 1 answer,"
    expect_contains "$output" "s0002-leak: 08 from 9 to 10"
}

@test "grade refuses bad variables before it writes" {
    bash "$WARPWISE_ROOT/bench/classroom/generate.sh" . 1
    local mistake
    for mistake in JOBS=0 JOBS=2x TIMEOUT=nan SANDBOX=yes ROSTER=absent.csv GRADEBOOK=absent.csv TIMES=absent.csv COLUMN=Lab OUT=; do
        fails grade OUT=marks "$mistake"
        expect_contains "$stderr" "${mistake%%=*}="
    done
    [[ ! -e marks ]]
}
