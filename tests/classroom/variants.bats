#!/usr/bin/env bats
# Variants and hidden trials, from the roster to the marks and the flags.

source tests/support/shell.sh
source tests/classroom/platform_support.sh

readonly generator=$WARPWISE_ROOT/bench/classroom/varied_class.py unit=08-vector-add

# A private copy of exercise 08 with two variants, and a hidden trial.
assign_variants() {
    local part
    for part in lessons exercises solutions; do
        mkdir -p private/$part
        cp -r "$WARPWISE_ROOT/$part/$unit" private/$part
    done
    sed -i 's/^k = .*/k = [2, 7, 9]/; /^m = /d; s/\bm\b/1/g; s/{% if 1 > 1 %}[^%]*{% endif %}//' private/solutions/$unit/variants.toml
    mkdir private/solutions/$unit/hidden
    sed '/^TEST_CASE/,$d' private/exercises/$unit/trials.cpp > private/solutions/$unit/hidden/trials.cpp
    echo 'TEST_CASE("toucan") { tryScaleAdd(1024, 777); }' >> private/solutions/$unit/hidden/trials.cpp
    echo '// quetzal' >> private/solutions/$unit/scale_add.cu
    mkdir -p assignments/lab
    echo fixed > assignments/lab/seed
    printf '%s\n' 'Name,Email' 'Ann Ames,ann@example.org' 'Bob Bell,bob@example.org' 'Cy Cole,cy@example.org' 'Di Dunn,di@example.org' > roster.csv
    succeeds in_course assign NAME=lab EXERCISES=08 "COURSE=$PWD/private" VARIANTS=student "ROSTER=$PWD/roster.csv"
}

factor_of() {
    sed -n "s/^$1,.*k = \([0-9]*\).*/\1/p" assignments/lab/variants.csv
}

# answer FACTOR FOLDER
answer() {
    mkdir -p "$2"
    sed "s/2 \* a/$1 * a/; s/!= 2 \*/!= $1 */" "$solutions/$unit/scale_add.cu" > "$2/scale_add.cu"
}

@test "each student gets their own variant and nobody else's" {
    assign_variants
    expect_equal "$(cut -d, -f5 assignments/lab/variants.csv | tr -d '\r' | sort -u | xargs)" '08 k = 7 k = 9'
    local name factor
    unpack assignments/lab/lab.zip common
    [[ ! -e common/lab/exercises/$unit && ! -e common/lab/lessons/$unit ]]
    for name in 'Ann Ames' 'Bob Bell' 'Cy Cole' 'Di Dunn'; do
        factor=$(factor_of "$name")
        unpack "assignments/lab/variants/$name "*.zip "own/$name"
        for file in lessons/$unit/README.md exercises/$unit/{scale_add.cu,.skeleton/scale_add.cu,trials.cpp}; do
            expect_equal "$(grep --only-matching '[0-9] \* a\[i\]' "own/$name/lab/$file" | sort -u)" "$factor * a[i]"
        done
    done
    fails grep --recursive --extended-regexp --files-with-matches 'quetzal|toucan|\[parameters\].*k =|ann@' own common/lab/{assignment.toml,README.md}
    expect_equal "$(find own common -name 'variants.*' -not -path '*/tools/*' -o -name solutions)" ''

    # A later list, in another form and order, changes nobody's.
    local -r before=$(< assignments/lab/variants.csv)
    printf '%s\n' 'Student ID;Name' '5;Eve Eng' '4;Dunn, Di' > later.csv
    echo other > assignments/lab/seed
    succeeds in_course assign NAME=lab "ROSTER=$PWD/later.csv"
    expect_equal "$(head -5 assignments/lab/variants.csv)" "$before"
    expect_equal "$(wc -l < assignments/lab/variants.csv)" 6

    rm assignments/lab/variants.json
    answer 7 sent/ann
    fails in_course grade NAME=lab "SUBMISSIONS=$PWD/sent" "OUT=$PWD/out"
    expect_contains "$stderr" 'put that file back'
}

@test "gradescope finds the variant and keeps hidden points back" {
    assign_variants
    succeeds in_course gradescope NAME=lab
    unpack assignments/lab/lab-gradescope.zip autograder/source
    fails grep --recursive --files-with-matches quetzal autograder
    stand_in_for_the_build
    export WARPWISE_AUTOGRADER=$PWD/autograder
    succeeds bash autograder/source/setup.sh
    expect_equal "$(find autograder/source/course/{solutions,.variants,variants.json} -prune -perm /077)" ''
    local -r results=autograder/results/results.json
    submit_as() {
        echo "{\"users\": [{\"email\": \"$1\", \"name\": \"Somebody\"}]}" > autograder/submission_metadata.json
        succeeds bash autograder/source/run_autograder
    }

    answer "$(factor_of 'Bob Bell')" autograder/submission
    sed -i 's/if (i < n)/if (i < n \&\& n != 777)/' autograder/submission/scale_add.cu
    submit_as bob@example.org
    expect_equal "$(json $results 'it["score"], [(t["score"], t["max_score"], t.get("visibility")) for t in it["tests"]]')" \
        "(7.0, [(7.0, 7.0, None), (0.0, 3.0, 'after_published')])"
    expect_contains "$(json $results 'it["tests"][0]["output"]')" 'hidden trials, besides: 3'
    local -r shown=$(json $results 'it["output"], it["tests"][0]')
    answer "$(factor_of 'Bob Bell')" autograder/submission
    submit_as bob@example.org
    expect_equal "$(json $results 'it["score"]')" 10.0
    expect_equal "$(json $results 'it["output"], it["tests"][0]')" "$shown"
    submit_as stranger@example.org
    expect_equal "$(json $results '"score" in it')" False

    fails in_course classroom50 NAME=lab
    expect_contains "$stderr" 'cannot hold variants'
}

@test "a class with variants groups hidden trials and copies gets its marks and flags" {
    needs_python
    BUILD=$WARPWISE_BUILD succeeds python3 "$generator" write . 16
    mv submissions/s0015 submissions/stranger
    fails in_course grade NAME=bench "SUBMISSIONS=$PWD/submissions" "OUT=$PWD/out" "ROSTER=$PWD/roster.csv"
    expect_contains "$(< out/attention.txt)" 'stranger: 08 is not graded. They match nobody in variants.csv'
    mv submissions/stranger submissions/s0015
    succeeds in_course grade NAME=bench "SUBMISSIONS=$PWD/submissions" "OUT=$PWD/out" "ROSTER=$PWD/roster.csv"
    diff --strip-trailing-cr expected.csv out/grades.csv
    succeeds python3 "$generator" flags . out
    expect_contains "$(< out/attention.txt)" 'right for the exercise as it stands in the course'
    fails grep --recursive --extended-regexp --files-with-matches '777|awkward|copied|variant' out/feedback
}
