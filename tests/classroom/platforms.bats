#!/usr/bin/env bats
# Lays out each platform's folders as its documentation describes them, and runs the entry script.

source tests/support/shell.sh
source tests/classroom/platform_support.sh

# write_metadata CREATED_AT
write_metadata() {
    cat > autograder/submission_metadata.json <<END
{"id": 1, "created_at": "$1", "users": [{"email": "a@example.org", "id": 2, "name": "A"}],
 "assignment": {"due_date": "2027-01-15T23:59:00.000000-08:00", "late_due_date": null, "total_points": "20.0"}}
END
}

lay_out_gradescope() {
    succeeds in_course assign NAME=lab "$@"
    succeeds in_course gradescope NAME=lab
    unpack assignments/lab/lab-gradescope.zip autograder/source
    install autograder/source/run_autograder autograder
    mkdir autograder/submission
    write_metadata 2027-01-15T23:58:59.365935-08:00
    export WARPWISE_AUTOGRADER=$PWD/autograder
    results=autograder/results/results.json
    stand_in_for_the_build
}

@test "gradescope sets up and grades a late submission" {
    lay_out_gradescope 'EXERCISES=00 08' 'POINTS=4 10' LATE=25
    expect_equal "$(cd autograder/source && echo *)" 'course run_autograder setup.sh'
    cmp assignments/lab/seed autograder/source/course/seed
    [[ ! -e autograder/source/course/solutions ]]

    succeeds bash autograder/source/setup.sh
    expect_equal "$(< make.log)" 'classroom SIMD= UNITY=0'
    local -r course=autograder/source/course
    expect_equal "$(find $course/build/judges -type f | wc -l)" "$(find $course/exercises -name trials.cpp | wc -l)"
    expect_equal "$(find $course/{seed,exercises,build/judges} autograder/{submission,results} -prune -perm /077)" ''
    expect_equal "$(find $course/{common,build/bin,build/lib} ! -perm -004)" ''

    cp "$solutions/08-vector-add/scale_add.cu" autograder/submission
    echo 'To do.' > autograder/submission/notes.txt
    # A minute late, in another zone.
    write_metadata 2027-01-16T03:00:00.000000-05:00
    succeeds env WARPWISE_OPT_SANDBOX=none autograder/run_autograder
    expect_equal "$(json $results 'it["score"], [(t["score"], t["max_score"], t["status"]) for t in it["tests"]]')" \
        "(7.5, [(0.0, 4.0, 'failed'), (10.0, 10.0, 'passed')])"
    expect_contains "$(json $results 'it["output"]')" '1 day late: 75%'
    expect_contains "$(json $results 'it["output"]')" notes.txt
    expect_contains "$(json $results 'it["tests"][0]["output"]')" 'No file named print_square.cu'
    [[ $(json $results 'it["extra_data"]["confinement"]') =~ ^(bubblewrap|landlock|user)$ ]]
    expect_lacks "$(< $results)$output" "$(< assignments/lab/seed)"
}

@test "gradescope gets no score when grading cannot finish" {
    lay_out_gradescope EXERCISES=08 LATE=10
    env --chdir autograder/source/course make classroom
    printf '#include <unistd.h>\nint main() { pause(); }\n' > autograder/submission/scale_add.cu
    local -r has_scores='"score" in it, "score" in it["tests"][0]'

    succeeds env WARPWISE_AUTOGRADER_SECONDS=3 autograder/run_autograder
    expect_contains "$output" 'Stopped after 3 seconds'
    expect_equal "$(json $results "$has_scores")" '(False, False)'

    write_metadata yesterday
    succeeds autograder/run_autograder
    expect_equal "$(json $results "$has_scores")" '(False, False)'
    expect_contains "$(json $results 'it["extra_data"]["fault"]')" '"yesterday" in place of a time'
}

@test "the bundle's workflow annotates and keeps a student's text inert" {
    succeeds in_course assign NAME=lab EXERCISES=08
    unpack assignments/lab/lab.zip .
    stand_in_for_the_build
    local -r answer=exercises/08-vector-add/scale_add.cu
    printf '\n\n#error ##[error]forged </pre> 100%%\n' > lab/$answer
    sed -n 's/^ *run: //p' lab/.github/workflows/warpwise.yml > steps.sh
    export GITHUB_STEP_SUMMARY=$PWD/summary.md

    cd lab || return
    fails bash -e ../steps.sh
    expect_contains "$output" forged
    expect_lacks "$output" '##['
    expect_equal "$(grep -c '^ *::' <<< "$output")" 1
    expect_contains "$output" "::error file=$answer,line=3,title=08 vector-add%3A 0 of 10::"
    expect_contains "$(< "$GITHUB_STEP_SUMMARY")" 'forged &lt;/pre&gt;'
    local -r report=$(sed -n 's/^ *path: //p' .github/workflows/warpwise.yml)
    expect_equal "$(python3 -c 'import sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.argv[1]).find("testsuite")
print(suite.get("tests"), suite.get("failures"), "forged </pre>" in suite.find("testcase/failure").text)' "$report")" \
        '1 1 True'

    cp "$solutions/08-vector-add/scale_add.cu" $answer
    succeeds bash -e ../steps.sh
    expect_contains "$output" 'Score: 10 of 10'
    expect_lacks "$output" '::error'
    expect_lacks "$output" lessons/
}

@test "classroom50 gets whole points and fails only for a fault of the grader" {
    succeeds in_course assign NAME=lab 'EXERCISES=00 08' POINTS=7.5
    fails in_course classroom50 NAME=lab
    expect_contains "$stderr" 'whole points only'
    succeeds in_course assign NAME=lab 'EXERCISES=00 08' POINTS=7
    succeeds in_course classroom50 NAME=lab
    unpack assignments/lab/classroom50/course.zip public
    fails grep --recursive --fixed-strings "$(< assignments/lab/seed)" public assignments/lab/classroom50

    stand_in_for_the_build
    export CLASSROOM50_BUNDLE_DIR=$PWD/assignments/lab/classroom50 CLASSROOM=cs ASSIGNMENT=lab SUBMISSION_TAG=submit/1 \
        COMMIT_URL=commit RELEASE_URL=release
    git init --quiet checkout
    cd checkout || return
    copy_answer wrong/leak.patch scale_add.cu
    GIT_COMMITTER_DATE=2027-01-15T10:00:00+01:00 git -c user.name=A -c user.email=a@example.org commit --quiet \
        --allow-empty --no-gpg-sign --message Answer
    succeeds python3 "$CLASSROOM50_BUNDLE_DIR/autograder.py"
    expect_equal "$(json result.json '[it[key] for key in ("schema", "submission", "review", "datetime")]')" \
        "['classroom50/result/v1', 'submit/1', 'commit', '2027-01-15T09:00:00Z']"
    local -r score=$(json result.json 'it["score"]')
    [[ $score =~ ^[1-6]$ ]]
    expect_equal "$(json result.json 'it["max-score"], [(t["score"], t["passed"]) for t in it["tests"]]')" \
        "(14, [(0, False), ($score, False)])"
    expect_contains "$(< release-body.md)" "Score: $score of 14"

    mkdir ../broken
    echo 'This is not C++.' > ../public/exercises/08-vector-add/trials.cpp
    (cd ../public && python3 -m zipfile --create ../broken/course.zip ./*)
    fails env "CLASSROOM50_BUNDLE_DIR=$PWD/../broken" python3 "$CLASSROOM50_BUNDLE_DIR/autograder.py"
    expect_contains "$output" 'not a mark of 0'
    [[ ! -e result.json ]]
}

@test "autograde names the platforms" {
    fails in_course autograde PLATFORM=canvas
    expect_contains "$stderr" PLATFORM=gradescope
}
