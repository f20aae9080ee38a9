#!/usr/bin/env bash
# first_build.sh [BUILD]: the first `make check-08` of a fresh copy, on two cores, against a bare nvcc.
set -euo pipefail
source bench/common.sh

readonly solution=solutions/08-vector-add/scale_add.cu
readonly limit=60

# The first two of the cores that this process may use, as taskset writes a list.
two_cores() {
    local ranges range
    IFS=, read -ra ranges < <(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)
    for range in "${ranges[@]}"; do seq "${range%-*}" "${range#*-}"; done | sed -n 1,2p | paste --serial --delimiters ,
}

copy_checkout() {
    mkdir -p "$work/clone/.deps"
    git ls-files -z | tar --create --null --files-from - | tar --extract --directory "$work/clone"
    find "$PWD" -maxdepth 2 -path '*/.deps/[a-z]*' -exec ln -s '{}' "$work/clone/.deps" ';'
}

time_bare_builds() {
    for _ in 1 2 3; do time_into bare "${bare_nvcc[@]}" "$solution"; done
}

git ls-files --error-unmatch Makefile &> /dev/null || die "A fresh copy is made from git's files, and this is no clone."
bash tools/make/build.sh "$build" setup
choose_bare_nvcc
copy_checkout
must taskset --cpu-list --pid "$(two_cores)" $$

say "Building a fresh copy..."
bare=() first=()
time_bare_builds
TIMEFORMAT='%U + %S'
# `time` writes to standard error, which a failure needs too.
{ time time_into first make --directory "$work/clone" check-08 "FILE=$solution" BACKEND=sim 2>&3; } 3>&2 2> "$work/cpu"
time_bare_builds
yardstick=$(median "${bare[@]}")

heading_row "" "Times a bare nvcc" "Check / nvcc, in s" "Processor time, in s"
row "The first \`make check-08\` of a fresh clone" "$(against "${first[0]} / $yardstick" "$limit")" \
    "$(figure "${first[0]}") / $(figure "$yardstick")" "$(figure "$(< "$work/cpu")")"
echo
print_hardware "$(nproc)"
