#!/usr/bin/env bats
# From a download to marks, for an answer of several files in UTF-16. sent_answers_test.cpp has the many other forms.

source tests/support/shell.sh

@test "grade compiles what an answer includes and doubts what canvas may hold back" {
    local solution=$WARPWISE_ROOT/solutions/08-vector-add/scale_add.cu
    mkdir -p assignments/lab download work/parts
    printf 'format = 1\n[[exercises]]\nexercise = "08"\n' > assignments/lab/assignment.toml
    sed '/^__global__/,/^}/c #include "parts/kernel.cu"' "$solution" | iconv -t UTF-16 > work/final.cu
    sed -n '/^__global__/,/^}/ {s/^__global__/#include "..\/two.h"\n&/; s/= 2 \*/= two */; p}' "$solution" \
        > work/parts/kernel.cu
    printf 'constexpr int two = 2;\r\n' | iconv -t UTF-16BE > work/two.h
    tar --create --gzip --file download/ann_401_9001_work.tar.gz work
    cp work/final.cu download/bo_402_9002_scale_add-1.cu

    fails env WARPWISE_ASSIGNMENTS="$PWD/assignments" WARPWISE_OPT_NAME=lab \
        WARPWISE_OPT_SUBMISSIONS=download WARPWISE_OPT_OUT=marks "$WARPWISE_BUILD/bin/warpwise-class" grade
    expect_contains "$(< marks/grades.csv)" "ann_401,10,10"
    expect_contains "$(< marks/grades.csv)" "bo_402,not graded,not graded"
    expect_contains "$(< marks/attention.txt)" "It includes parts/kernel.cu, which was not found. Canvas gives only"
    expect_contains "$(< marks/feedback/bo_402.txt)" "parts/kernel.cu: No such file"
    expect_lacks "$(< marks/feedback/bo_402.txt)" "0 of 10"
}
