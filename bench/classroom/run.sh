#!/usr/bin/env bash
# Measures `make grade` on generated classes. WORK is a folder for the classes and their results.
#
#   run.sh WORK marks N        grades a mixed class of N: checks each mark, and gives the grader's own peak memory
#   run.sh WORK resume N       after that: grades it again, killed halfway and resumed, and compares the files
#   run.sh WORK slurm N        after that too: grades it on a one-node Slurm, and compares the files
#   run.sh WORK speed N 08|09  times an ordinary class of N against bare nvcc builds of the same files
#
# With "varied" after N, the first three take a class with variants, groups, hidden trials and copies, and check its flags.
#
# JOBS, SANDBOX and BUILD in the environment mean what they mean to make. Each command fails if it misses its target.
set -euo pipefail

here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
root=$(realpath "$here/../..")
work=$(realpath --canonicalize-missing "${1:?Usage: run.sh WORK marks|resume|slurm|speed N [08|09]}")
action=${2:?marks, resume, slurm or speed?}
students=${3:?How many students?}
mix=${4:-mixed}
cores=${JOBS:-$(nproc)}
cd "$root"
build=$(realpath --canonicalize-missing "${BUILD:-build}")

die() {
    echo "$1" >&2
    exit 1
}

milliseconds() {
    date +%s%3N
}

roster_of() {
    [[ ! -f $1/roster.csv ]] || echo "$1/roster.csv"
}

# start_grader CLASS OUT: sets `grader` to its process id. Not through make, so that this is the grader itself.
start_grader() {
    WARPWISE_ROOT=$root WARPWISE_ASSIGNMENTS=$1/assignments WARPWISE_OPT_NAME=bench WARPWISE_OPT_JOBS=$cores \
        WARPWISE_OPT_SUBMISSIONS=$1/submissions WARPWISE_OPT_OUT=$1/$2 WARPWISE_OPT_SANDBOX=${SANDBOX:-} \
        WARPWISE_OPT_ROSTER=$(roster_of "$1") \
        "$build/bin/warpwise-class" grade &
    grader=$!
    trap 'kill "$grader" 2> /dev/null || true' EXIT
}

# Waits for the grader, and sets `peak` to the last high-water mark of its resident memory, in KiB.
watch_memory() {
    local idle status
    exec {idle}<> <(:) # Reading it waits without starting a process.
    peak=0
    while mapfile status < "/proc/$grader/status" && [[ ${status[*]} =~ VmHWM:[[:space:]]*([0-9]+) ]]; do
        peak=${BASH_REMATCH[1]}
        read -r -t 0.05 -u "$idle" || true
    done 2> /dev/null
    wait "$grader"
}

check_marks() {
    diff --strip-trailing-cr "$1/expected.csv" "$1/$2/grades.csv" || die "Some marks are wrong (< expected, > given)."
}

new_class() {
    [[ ! -e $1 ]] || die "$1 exists, and a second run would grade nothing. Remove it, or name another WORK."
    if [[ $mix == varied ]]; then python3 "$here/varied_class.py" write "$@"; else bash "$here/generate.sh" "$@"; fi
}

measure_marks() {
    local class=$work/$mix-$students start
    new_class "$class" "$students"
    start=$(milliseconds)
    start_grader "$class" out
    watch_memory
    check_marks "$class" out
    echo "All $students marks are right, after $((($(milliseconds) - start) / 1000)) s with $cores at a time."
    [[ $mix != varied ]] || python3 "$here/varied_class.py" flags "$class" "$class/out"
    echo "The grader's own peak memory: $((peak * 1024 / 1000000)) MB."
    ((peak > 0 && peak * 1024 < 200000000)) || die "The target is under 200 MB."
}

count_records() {
    find "$1/.warpwise/records" -name '*.json' 2> /dev/null | wc -l
}

measure_resume() {
    local class=$work/$mix-$students
    [[ -f $class/out/grades.csv ]] || die "First: run.sh WORK marks $students"
    rm -rf "$class/resumed"
    start_grader "$class" resumed
    until (($(count_records "$class/resumed") >= $(count_records "$class/out") / 2)); do
        kill -0 "$grader" || die "The grader ended before it was halfway."
        sleep 0.2
    done
    kill -KILL "$grader"
    wait "$grader" 2> /dev/null || true
    [[ ! -e $class/resumed/grades.csv ]] || die "The grader had finished before it was killed."
    echo "Killed with $(count_records "$class/resumed") answers graded."
    start_grader "$class" resumed
    wait "$grader"
    diff --recursive --exclude=.warpwise "$class/out" "$class/resumed" || die "The files differ."
    echo "Killed and resumed, it gave the same files."
}

measure_slurm() {
    local class=$work/$mix-$students
    [[ -f $class/out/grades.csv ]] || die "First: run.sh WORK marks $students"
    rm -rf "$class/on-slurm" "$work/cluster"
    eval "$(bash tests/classroom/slurm_cluster.sh start "$work/cluster")"
    trap 'bash tests/classroom/slurm_cluster.sh stop "$work/cluster"' EXIT
    WARPWISE_ASSIGNMENTS=$class/assignments make grade NAME=bench "SUBMISSIONS=$class/submissions" \
        "ROSTER=$(roster_of "$class")" "OUT=$class/on-slurm" SLURM=1 "BUILD=${BUILD:-build}"
    diff --recursive --exclude=.warpwise "$class/out" "$class/on-slurm" || die "The files differ."
    echo "Slurm gave the same files."
}

toolchain() {
    sed -n "s/^ *\"$1\": \"\\(.*\\)\",\\?\$/\\1/p" "$build/toolchain.json"
}

measure_speed() {
    local class=$work/ordinary-$1-$students start bare graded built
    new_class "$class" "$students" ordinary "$1"
    cp -r "$class/submissions" "$class/bare"
    start=$(milliseconds)
    # Status 123 says that some did not compile, as those with a typo must not.
    find "$class/bare" -name '*.cu' -print0 | xargs -0 -P "$cores" -I {} "$(toolchain nvcc)" -ccbin "$(toolchain cxx)" \
        -Icommon "-L$(toolchain cuda_lib)" {} -o {}.program &> "$class/bare.log" || (($? == 123))
    bare=$(($(milliseconds) - start))
    built=$(find "$class/bare" -name '*.program' | wc -l)
    ((built == $(grep -c '^s[0-9]' "$class/expected.csv") - $(grep -c typo "$class/expected.csv"))) ||
        die "Some bare builds failed: see $class/bare.log."

    start=$(milliseconds)
    start_grader "$class" out
    wait "$grader"
    graded=$(($(milliseconds) - start))
    check_marks "$class" out
    printf 'Exercise %s, %d answers, %d at a time: bare nvcc %d ms, grading %d ms, ratio %d.%02d.\n' "$1" "$students" \
        "$cores" "$bare" "$graded" $((graded / bare)) $((100 * graded / bare % 100))
    ((2 * graded <= 3 * bare)) || die "The target is at most 1.5."
}

make classroom "BUILD=${BUILD:-build}"
case $action in
    marks) measure_marks ;;
    resume) measure_resume ;;
    slurm) measure_slurm ;;
    speed) measure_speed "${4:-08}" ;;
    *) die "The command is marks, resume, slurm or speed." ;;
esac
