#!/usr/bin/env bash
# test.sh FOLDER cpu|gpu: builds the tests, runs them on all cores, and closes with one line of totals.
# A suite is a folder of tests/. Its *.cpp files make one Catch2 program, and each test_*.sh is a shell test file.
set -euo pipefail
shopt -s nullglob
source tools/make/common.sh

choose_build_folder "$1"
hardware=$2
only=${WARPWISE_OPT_ONLY:-}
only=${only#tests/}
only=${only%/}
filter=${WARPWISE_OPT_FILTER:-}
[[ -d tests/$only ]] || die "There is no folder tests/$only."

# Catch2 reads a comma as "or", so the tag goes before each alternative.
catch2_spec() {
    local tag='~[gpu]'
    [[ $hardware == gpu ]] && tag='[gpu]'
    sed -E "s/^|([^\\\\],)/&$tag/g" <<< "$filter"
}

# Each job leaves its output in RESULT.log, and "passed failed skipped" in RESULT.counts.
run_catch2_shard() {
    local result=$1 program=$2 index=$3 count=$4 status=0 passed=0 failed=0 skipped=0
    # One shuffle for all shards, so that a file of slow tests is spread over them.
    "$program" "$(catch2_spec)" --order rand --rng-seed 1 --shard-index "$index" --shard-count "$count" \
        --allow-running-no-tests --reporter console --reporter "xml::out=$result.xml" &> "$result.log" || status=$?
    local totals='<OverallResultsCases successes="([0-9]+)" failures="([0-9]+)".* skips="([0-9]+)"'
    if [[ $(tail -n 3 "$result.xml" 2> /dev/null) =~ $totals ]]; then
        passed=${BASH_REMATCH[1]} failed=${BASH_REMATCH[2]} skipped=${BASH_REMATCH[3]}
    else
        status=$((status == 0 ? 1 : status))
    fi
    if ((status != 0 && failed == 0)); then
        echo "$program ended early, with status $status." >> "$result.log"
        failed=1
    fi
    echo "$passed $failed $skipped" > "$result.counts"
}

run_shell_test() {
    local result=$1 file=$2 name=$3 status=0
    local -r skipped=77
    # A run that was started in the background inherits a deafness to Ctrl-C, which some tests press.
    env --default-signal=INT timeout --foreground --verbose --kill-after 1m 20m \
        bash tools/make/shell_test.sh "$file" "$name" &> "$result.log" || status=$?
    if ((status == 0)); then
        echo "1 0 0" > "$result.counts"
    elif ((status == skipped)); then
        echo "  $name in $file" >> "$result.log"
        echo "0 0 1" > "$result.counts"
    else
        echo "FAILED: $name in $file" >> "$result.log"
        echo "0 1 0" > "$result.counts"
    fi
}

# start_job FUNCTION ARGUMENTS...: runs it in the background, once a core is free.
start_job() {
    while (($(jobs -rp | wc -l) >= slots)); do wait -n || true; done
    started=$((started + 1))
    "$1" "$results/$started" "${@:2}" < /dev/null &
}

start_suite() {
    local suite=$1 index file name
    local sources=("tests/$suite"/*.cpp)
    if ((${#sources[@]} > 0)); then
        # More shards than cores, so that one slow shard does not leave the other cores idle.
        for ((index = 0; index < 4 * slots; index++)); do
            start_job run_catch2_shard "$build/tests/$suite" "$index" $((4 * slots))
        done
    fi
    [[ $hardware == cpu ]] || return 0
    for file in "tests/$suite"/test_*.sh; do
        while read -r name; do
            if [[ $name == *"$filter"* ]]; then start_job run_shell_test "$file" "$name"; fi
        done < <(sed -n 's/^\(test_[a-z0-9_]*\)() {$/\1/p' "$file")
    done
}

report() {
    local job passed=0 failed=0 skipped=0 counts
    for ((job = 1; job <= started; job++)); do
        counts=(0 1 0)
        [[ -f $results/$job.counts ]] && read -ra counts < "$results/$job.counts"
        ((counts[1] + counts[2] == 0)) || cat "$results/$job.log"
        passed=$((passed + counts[0])) failed=$((failed + counts[1])) skipped=$((skipped + counts[2]))
    done
    ((skipped == 0)) || echo "$skipped skipped"
    ((passed + failed + skipped > 0)) || say "No test matched."
    echo "$passed passed, $failed failed"
    ((failed == 0 && passed > 0))
}

suites=() goals=(tools tests)
for folder in tests/*/; do
    suite=$(basename "$folder")
    [[ $suite != support && $suite == "${only:-$suite}" ]] || continue
    [[ $hardware == cpu ]] || grep --quiet --recursive --fixed-strings '[gpu]' "$folder" || continue
    suites+=("$suite")
    if [[ $suite == classroom ]]; then goals+=(classroom); fi
done
bash tools/make/build.sh "$build" "${goals[@]}" "SUITE=${suites[*]}"

WARPWISE_BUILD=$(realpath "$build")
export WARPWISE_BUILD
results=$(mktemp -d)
# Background jobs ignore Ctrl-C unless they have process groups of their own, which are then ours to end.
set -m
trap 'for job in $(jobs -p); do kill -- "-$job" 2> /dev/null || true; done; rm -rf "$results"' EXIT
slots=$(job_count)
started=0

for suite in "${suites[@]}"; do
    say "Testing $suite..."
    start_suite "$suite"
done
wait
report
