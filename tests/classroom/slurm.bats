#!/usr/bin/env bats
# shellcheck disable=SC2016 # Text that must stay unexpanded is a subject.
# `make grade SLURM=1`, on a real Slurm of one node. Its partition `closed` holds jobs until a test opens it.

source tests/support/shell.sh
source tests/classroom/platform_support.sh

readonly cluster=$WARPWISE_ROOT/tests/classroom/slurm_cluster.sh

teardown() {
    bash "$cluster" stop "$BATS_TEST_TMPDIR/cluster"
}

start_cluster() {
    run --separate-stderr env "$@" bash "$cluster" start "$BATS_TEST_TMPDIR/cluster"
    ((status != 77)) || skip "$stderr"
    ((status == 0)) || fail "The cluster did not start:" "$stderr"
    eval "$output"
}

# create_class STUDENT=FILE...: the files are in exercise 08's solution folder.
create_class() {
    local student
    succeeds in_course assign NAME=lab EXERCISES=08
    download="$PWD/it's \"the\" \$class"
    for student; do
        mkdir -p "$download/${student%%=*}"
        copy_answer "${student#*=}" "$download/${student%%=*}/scale_add.cu"
    done
    marks="$PWD/100%j of 'the' \"marks\""
}

grade_on_slurm() {
    in_course grade NAME=lab "SUBMISSIONS=$download" "OUT=$marks" SLURM=1 "$@"
}

# Presses Ctrl-C once the jobs are queued, and leaves what make said in `output`.
grade_and_interrupt() {
    set -m
    grade_on_slurm "$@" &> interrupted.log &
    local -r job=$!
    set +m
    until grep --quiet --no-messages Pending interrupted.log; do
        kill -0 "$job" || fail "make ended early:" "$(< interrupted.log)"
        sleep 0.2
    done
    kill -INT -- "-$job"
    wait "$job" || true
    while pgrep --pgroup "$job" > /dev/null; do sleep 0.1; done
    output=$(< interrupted.log)
    rm interrupted.log
}

@test "slurm survives interruptions and gives the files of a local run" {
    start_cluster MAX_ARRAY_SIZE=2
    create_class ann=scale_add.cu bob=wrong/leak.patch cy=wrong/no_guard.patch
    export INSTRUCTORS_TOKEN=canary-in-the-environment

    grade_and_interrupt JOBS=50 'SBATCH=--partition=closed --comment="two words"'
    expect_contains "$output" 'Submitted 3 answers as 2 Slurm tasks'
    expect_contains "$output" 'The jobs go on'
    local -r queue=$(squeue --noheader --array --sort i --format '%i %k')
    expect_equal "$(grep -c 'two words' <<< "$queue")" 3
    succeeds grep --recursive WARPWISE_OPT_SUBMISSIONS "$BATS_TEST_TMPDIR/cluster/state"
    fails grep --recursive "$INSTRUCTORS_TOKEN" "$BATS_TEST_TMPDIR/cluster/state"

    grade_and_interrupt
    expect_contains "$output" 'still in the queue'
    expect_equal "$(squeue --noheader --array --sort i --format '%i %k')" "$queue"

    # With one task gone, the collector still writes the other's marks, although nobody is waiting for it.
    scancel "$(grep --only-matching '^[0-9]*_1' <<< "$queue")"
    scontrol update PartitionName=closed State=UP
    while [[ -n $(squeue --noheader) ]]; do sleep 0.5; done
    expect_equal "$(grep -c 'not graded' "$marks/grades.csv")" 1

    succeeds grade_on_slurm
    expect_contains "$output" 'Submitted 1 answer as 1 Slurm task'
    expect_contains "$output" '3 of 3 students graded'
    succeeds grade_on_slurm
    expect_lacks "$output" Submitted

    succeeds in_course grade NAME=lab "SUBMISSIONS=$download" "OUT=$PWD/local"
    succeeds diff --recursive --exclude .warpwise local "$marks"
}

@test "slurm node without the build's instructions grades nothing" {
    [[ $(uname -m) == x86_64 ]] || skip "This test names instruction sets of x86-64."
    start_cluster MAX_ARRAY_SIZE=0
    create_class ann=scale_add.cu
    fails grade_on_slurm SBATCH=--partition=absent
    expect_contains "$stderr" 'sbatch failed'
    expect_contains "$stderr" 'partition'

    # No processor has both.
    copy_build "$BATS_TEST_TMPDIR/build"
    sed -i 's/^SIMD :=.*/SIMD := -mxop -mavx512f/' "$BATS_TEST_TMPDIR/build/toolchain.mk"
    fails grade_on_slurm "BUILD=$BATS_TEST_TMPDIR/build"
    expect_contains "$output" '1 of 1 Slurm task did not finish'
    expect_contains "$output" 'Add SIMD= to the make command'
    expect_contains "$(< "$marks/grades.csv")" 'not graded'
}

@test "slurm that is not installed is named" {
    create_class ann=scale_add.cu
    mkdir without-slurm
    ln -s "$(command -v sha256sum)" without-slurm
    PATH=$PWD/without-slurm grade_on_slurm 2> err.log && fail "It should have failed."
    expect_contains "$(< err.log)" "needs Slurm's command sbatch"
}
