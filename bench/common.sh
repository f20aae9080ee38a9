# shellcheck shell=bash
# What the benchmarks share. Tables go to standard output, and progress to standard error.

source tools/make/common.sh

# Numbers are written and read with a point.
export LC_ALL=C

choose_build_folder "${1:-build}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

toolchain() {
    sed -n "s/^ *\"$1\": \"\\(.*\\)\",\\?\$/\\1/p" "$build/toolchain.json"
}

# print_hardware CORES
print_hardware() {
    local processor
    processor=$(sed -n '/^model name/ { s/.*: //p; q }' /proc/cpuinfo)
    echo "Measured on $1 cores of ${processor:-$(uname -m)}, with nvcc $(toolchain nvcc_version)" \
        "and g++ $("$(toolchain cxx)" -dumpfullversion)."
}

# row CELL...: one line of a Markdown table.
row() {
    printf '| %s ' "$@"
    echo '|'
}

heading_row() {
    row "$@"
    printf '|---%.0s' "$@"
    echo '|'
}

# figure EXPRESSION: its value, to about three digits.
figure() {
    awk "BEGIN { x = $1; printf x < 10 ? \"%.2f\" : x < 100 ? \"%.1f\" : \"%.0f\", x }"
}

# against EXPRESSION LIMIT: the figure, marked if it is over the limit.
against() {
    figure "$1"
    awk "BEGIN { if (($1) > ($2)) printf \" **missed**\" }"
}

median() {
    printf '%s\n' "$@" | sort --general-numeric-sort |
        awk '{ x[NR] = $1 } END { print (x[int((NR + 1) / 2)] + x[int(NR / 2) + 1]) / 2 }'
}

# must COMMAND...: leaves what it prints in $work/out and $work/err. A failure has no speed, so it ends the benchmark.
must() {
    "$@" > "$work/out" 2> "$work/err" < /dev/null && return
    cat "$work/out" "$work/err" >&2
    die "This failed: $*"
}

# time_into ARRAY COMMAND...: appends its seconds on the wall clock.
time_into() {
    local -n times=$1
    local start=${EPOCHREALTIME/./} microseconds
    must "${@:2}"
    microseconds=$((${EPOCHREALTIME/./} - start))
    times+=("${microseconds}e-6")
}

# Sets `bare_nvcc` to the yardstick's command, less its file: only the flags without which a lesson does not build.
choose_bare_nvcc() {
    # shellcheck disable=SC2034 # The scripts that source this one read it.
    bare_nvcc=("$(toolchain nvcc)" -ccbin "$(toolchain cxx)" -Icommon "-L$(toolchain cuda_lib)" -o "$work/a.out")
}
