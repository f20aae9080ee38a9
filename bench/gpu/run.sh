#!/usr/bin/env bash
# Runs the lessons' ladders on a GPU, and prints a Markdown table of each last rung beside its yardstick. All the rungs
# go to standard error. It fails if a result is wrong, or a share is below the one required of an H100.
#
# It needs 4 GiB of GPU memory, 8 GiB on the host, and a toolkit with cuBLAS. It compiles with the course's own
# set-up, from the folder BUILD, or with the nvcc on the PATH if there is none. NVCC names another.
set -euo pipefail
export LC_ALL=C

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
toolchain=${BUILD:-build}/toolchain.json

# Lesson | kernel | required percentage of the yardstick | what to link
readonly ladders=(
    "30-speed-of-light|vector add|98|"
    "22-reduction|sum|95|"
    "23-dot-product|dot product|95|"
    "26-transpose|transpose|85|"
    "31-softmax|softmax, rows of 4096|85|"
    "21-histogram|byte histogram|80|"
    "28-matmul|float matmul, 4096|70|-lcublas"
)

die() {
    echo "$1" >&2
    exit 1
}

setting() {
    sed -n "s/^ *\"$1\": \"\\(.*\\)\",\\?\$/\\1/p" "$toolchain"
}

choose_compiler() {
    nvcc=("${NVCC:-nvcc}")
    if [[ -z ${NVCC:-} && -f $toolchain ]]; then
        # The loader may not know this toolkit's folder, and would then miss its cuBLAS.
        nvcc=("$(setting nvcc)" -ccbin "$(setting cxx)" "-L$(setting cuda_lib)" -Xlinker "-rpath=$(setting cuda_lib)")
    fi
    command -v "${nvcc[0]}" > /dev/null || die "There is no ${nvcc[0]}. Name a CUDA toolkit's compiler in NVCC."
}

# A ladder that gives an exercise away lies with the solution.
source_of() {
    local file=lessons/$1/ladder.cu
    [[ -f $file ]] || file=solutions/$1/ladder/ladder.cu
    echo "$file"
}

# All are built before any is timed, so that no compiler competes with a measurement.
build_all() {
    local ladder lesson library
    for ladder in "${ladders[@]}"; do
        IFS='|' read -r lesson _ _ library <<< "$ladder"
        "${nvcc[@]}" -O3 -arch=native -Icommon -DLIBRARY "$(source_of "$lesson")" ${library:+"$library"} \
            -o "$work/$lesson" >&2 &
    done
    wait
}

# row KERNEL REQUIRED LOG: fails below the requirement. A ladder's first timed line is its yardstick's, and a timed line
# reads: NAME right TIME ms RATE UNIT
row() {
    awk -v kernel="$1" -v required="$2" '
        $2 == "right" && $4 == "ms" {
            if (!timed++) { yardstick = $1; yardstickRate = $5 }
            rung = $1; rate = $5; unit = $6
        }
        END {
            if (timed < 2) exit 1
            share = 100 * rate / yardstickRate
            figure = unit == "GB/s" ? "%.0f %s" : "%.1f %s"
            printf "| %s (`%s`) | " figure " | `%s`, " figure " | %.1f%% |\n",
                kernel, rung, rate, unit, yardstick, yardstickRate, unit, share
            exit share < required
        }' "$3"
}

nvidia-smi --list-gpus &> /dev/null || die "This benchmark needs a GPU, and nvidia-smi finds none."
choose_compiler
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "Building the ladders..." >&2
build_all

problems=()
for ladder in "${ladders[@]}"; do
    IFS='|' read -r lesson kernel required library <<< "$ladder"
    log=$work/$lesson.log
    printf '\n%s\n' "$(source_of "$lesson")" >&2
    if [[ ! -x $work/$lesson ]]; then
        problems+=("$lesson did not build.${library:+ It needs $library: NVCC can name a toolkit that has it.}")
    elif ! "$work/$lesson" | tee "$log" >&2; then
        problems+=("$lesson failed.")
    elif ! row "$kernel" "$required" "$log" >> "$work/rows"; then
        problems+=("$lesson is below its required share.")
    fi
done
echo >&2

if [[ -s $work/rows ]]; then
    device=$(sed -n 's/^device: //p' "$work"/*.log | uniq)
    echo "$device, CUDA $("${nvcc[0]}" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')"
    echo
    echo "| Kernel | Measured | Yardstick | Share |"
    echo "|---|--:|--:|--:|"
    cat "$work/rows"
fi
((${#problems[@]} == 0)) || die "$(printf '%s\n' "${problems[@]}")"
