# shellcheck shell=bash disable=SC2154 # The test runner sets `out`, `err` and `status`.
# From a download to marks, for an answer of several files in UTF-16. sent_answers_test.cpp has the many other forms.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

test_grade_compiles_what_an_answer_includes_and_doubts_what_canvas_may_hold_back() {
    local solution=$root/solutions/08-vector-add/scale_add.cu
    mkdir -p assignments/lab download work/parts
    printf 'format = 1\n[[exercises]]\nexercise = "08"\n' > assignments/lab/assignment.toml
    sed '/^__global__/,/^}/c #include "parts/kernel.cu"' "$solution" | iconv -t UTF-16 > work/final.cu
    sed -n '/^__global__/,/^}/ {s/^__global__/#include "..\/two.h"\n&/; s/= 2 \*/= two */; p}' "$solution" \
        > work/parts/kernel.cu
    printf 'constexpr int two = 2;\r\n' | iconv -t UTF-16BE > work/two.h
    tar --create --gzip --file download/ann_401_9001_work.tar.gz work
    cp work/final.cu download/bo_402_9002_scale_add-1.cu

    fails env WARPWISE_ROOT="$root" WARPWISE_ASSIGNMENTS="$PWD/assignments" WARPWISE_OPT_NAME=lab \
        WARPWISE_OPT_SUBMISSIONS=download WARPWISE_OPT_OUT=marks "$WARPWISE_BUILD/bin/warpwise-class" grade
    expect_contains "$(< marks/grades.csv)" "ann_401,10,10"
    expect_contains "$(< marks/grades.csv)" "bo_402,not graded,not graded"
    expect_contains "$(< marks/attention.txt)" "It includes parts/kernel.cu, which was not found. Canvas gives only"
    expect_contains "$(< marks/feedback/bo_402.txt)" "parts/kernel.cu: No such file"
    expect_lacks "$(< marks/feedback/bo_402.txt)" "0 of 10"
}
