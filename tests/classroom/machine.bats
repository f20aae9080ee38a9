#!/usr/bin/env bats
# A mark must not depend on the machine: on its free disk, its memory or its speed.

source tests/support/shell.sh

solution=$WARPWISE_ROOT/solutions/08-vector-add/scale_add.cu

# send STUDENT EDIT: EDIT is a sed program for the solution.
send() {
    mkdir -p "sent/$1" assignments/lab
    printf 'format = 1\n[[exercises]]\nexercise = "08"\n' > assignments/lab/assignment.toml
    sed "$2" "$solution" > "sent/$1/scale_add.cu"
}

# grade_with [VARIABLE=VALUE...] [COMMAND...]: the program behind `make grade`, started by the command.
grade_with() {
    run --separate-stderr env WARPWISE_ASSIGNMENTS="$PWD/assignments" WARPWISE_OPT_NAME=lab WARPWISE_OPT_JOBS=1 \
        WARPWISE_OPT_SUBMISSIONS=sent WARPWISE_OPT_OUT=marks "$@" "$WARPWISE_BUILD/bin/warpwise-class" grade
}

total_of() {
    sed -n "s/^$1,.*,\\([^,\\r]*\\)\\r\\?\$/\\1/p" marks/grades.csv
}

# After a run on a machine in trouble, each mark is right or is not given, and then the run says so.
expect_no_wrong_mark() {
    local pair
    for pair; do
        [[ -f marks/grades.csv && $(total_of "${pair%=*}") == "${pair#*=}" ]] && continue
        ((status != 0)) || fail "It said that all is well:" "$output"
        [[ ! -f marks/grades.csv ]] || expect_equal "$(total_of "${pair%=*}")" 'not graded'
    done
}

expect_marks() {
    local pair
    for pair; do expect_equal "${pair%=*}=$(total_of "${pair%=*}")" "$pair"; done
}

send_a_small_class() {
    send right ''
    send heavy 's/^#include <cstdio>/#include <regex>\n&/' # It needs more of everything than the reference does.
    send typo 's/threadIdx\.x/threadidx.x/'
}

# Sets `small` to a folder to mount it on. The grader would pass over one with a space in its path.
prepare_a_small_disk() {
    unshare --map-root-user --mount true 2> /dev/null || skip 'It takes a user namespace to mount a small disk.'
    small=$BATS_TEST_TMPDIR/small
    mkdir "$small"
    send_a_small_class
}

@test "a nearly full disk gives no wrong mark" {
    prepare_a_small_disk
    local size
    for size in 1m 4m 5m 6m 7m 12m 40m 70m; do
        rm -rf marks
        # shellcheck disable=SC2016 # For the inner shell.
        grade_with WARPWISE_OPT_SANDBOX=none TMPDIR="$small" unshare --map-root-user --mount \
            sh -c 'mount -t tmpfs -o "size=$0" tmpfs "$TMPDIR" && exec "$1" "$2"' "$size"
        expect_no_wrong_mark right=10 heavy=10 typo=0
        [[ $size == 70m ]] || expect_contains "$output$stderr" 'too little room'
    done
    expect_marks right=10 heavy=10 typo=0
}

@test "a disk that fills up for a while gives no wrong mark" {
    prepare_a_small_disk
    cat > filling.sh << 'END'
free=$1
mount -t tmpfs -o size=100m tmpfs "$TMPDIR"
shift
"$@" > grading.log &
until grep --quiet ^Grading grading.log; do sleep 0.02; done
head --bytes=$(((100 - free) << 20)) /dev/zero > "$TMPDIR/filler"
sleep 3
rm "$TMPDIR/filler"
wait $!
END
    local free
    for free in 0 5 9; do
        rm -rf marks
        grade_with WARPWISE_OPT_SANDBOX=none TMPDIR="$small" unshare --map-root-user --mount bash filling.sh "$free"
        ((free > 0 || status != 0)) || fail 'A full disk went unnoticed.'
        expect_no_wrong_mark right=10 heavy=10 typo=0
    done
    grade_with
    expect_marks right=10 heavy=10 typo=0
}

@test "too little memory gives no wrong mark" {
    send_a_small_class
    local limit
    for limit in --data={40,100,160,250}000000 --as={300,600,3000}000000; do
        rm -rf marks
        grade_with WARPWISE_OPT_SANDBOX=none prlimit "$limit"
        expect_no_wrong_mark right=10 heavy=10 typo=0
    done
    grade_with
    expect_marks right=10 heavy=10 typo=0
}

@test "a program that is killed from outside is not graded" {
    send killed 's/^int main() {/#include <csignal>\n&\n    raise(SIGKILL);/'
    grade_with WARPWISE_OPT_SANDBOX=none
    expect_marks 'killed=not graded'
    expect_contains "$(< marks/attention.txt)" 'killed from outside'
}

@test "a time limit that an ordinary answer reaches lowers no mark" {
    send slow_host 's/^int main() {/#include <unistd.h>\n&\n    usleep(1500000);/'
    send slow_kernel 's/if (i < n) {/for (volatile int k = 0; i == 0 \&\& k < 3000000; k++) {}\n    &/'
    send slow_leak 's/^int main() {/#include <unistd.h>\n&\n    usleep(1500000);/; /cudaFree(d_b)/d'
    grade_with WARPWISE_OPT_TIMEOUT=0.1
    expect_marks slow_host=10 slow_kernel=10 slow_leak=9
}

@test "no failure is stored while the reference solution fails" {
    send leak '/cudaFree(d_b)/d'
    send right ''
    local part
    for part in lessons exercises solutions; do mkdir -p "course/$part" && cp -r "$WARPWISE_ROOT/$part/08-vector-add" "course/$part"; done
    echo "course = \"$PWD/course\"" >> assignments/lab/assignment.toml
    echo '#error' >> course/solutions/08-vector-add/scale_add.cu
    grade_with
    expect_marks 'leak=not graded' right=10
    expect_contains "$(< marks/attention.txt)" 'The reference solution does not pass on this machine'

    rm -r course/solutions
    grade_with
    expect_marks leak=9
}
