# shellcheck shell=bash disable=SC2154 # The test runner sets `out`, `err` and `status`.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

# The program that `make grade` runs, on the generated class in this folder. It takes the place of the shell.
become_grader() {
    WARPWISE_ROOT=$root WARPWISE_ASSIGNMENTS=$PWD/assignments WARPWISE_OPT_NAME=bench \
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

test_grade_marks_a_class_resumes_and_regrades_what_changed() {
    bash "$root/bench/classroom/generate.sh" . 12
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
    expect_contains "$err" "Another \`make grade\` is at work"
    kill -KILL "$grader"
    wait "$grader" || true
    start_on killed
    kill -TERM "$grader"
    run wait "$grader"
    expect_equal "$status" 143
    [[ ! -e killed/grades.csv ]]
    succeeds grade OUT=killed
    diff --recursive --exclude=.warpwise whole killed

    cp "$root/solutions/08-vector-add/scale_add.cu" submissions/s0002-leak/
    succeeds grade OUT=whole
    expect_contains "$out" "Grading 1 answer,"
    expect_contains "$out" "s0002-leak: 08 from 9 to 10"
}

test_grade_refuses_bad_variables_before_it_writes() {
    bash "$root/bench/classroom/generate.sh" . 1
    local mistake
    for mistake in JOBS=0 JOBS=2x TIMEOUT=nan SANDBOX=yes ROSTER=absent.csv GRADEBOOK=absent.csv TIMES=absent.csv COLUMN=Lab OUT=; do
        fails grade OUT=marks "$mistake"
        expect_contains "$err" "${mistake%%=*}="
    done
    [[ ! -e marks ]]
}
