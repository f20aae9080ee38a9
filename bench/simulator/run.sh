#!/usr/bin/env bash
# run.sh [BUILD]: the simulator's time and memory on four kernels, as `make run` has it, and Oclgrind's time.
set -euo pipefail
source bench/common.sh

readonly jobs=(vector_add matmul reduction tensor_cores)
readonly sizes=(1048576 256 1048576 512)
readonly limits=(25 25 100 10)
readonly growth_limit=12
readonly peer_fraction=16

# Reads the line that measure.h prints, from the command that `must` ran last.
read_figures() {
    read -r kernel first loop peak device < "$work/out"
}

simulate() {
    say "Simulating $1 at size $2..."
    must make run "FILE=bench/simulator/$1.cu" "ARGS=$2" NVCCFLAGS=-O2 BACKEND=sim TIMEOUT=600 "BUILD=$build"
    read_figures
}

memory_cell() {
    local allowed="(6 * $device + 50e6) / 1e6"
    echo "$(against "$peak / 1e6" "$allowed") of $(figure "$allowed")"
}

measure_simulator() {
    local job small_kernel small_peak
    for job in "${!jobs[@]}"; do
        simulate "${jobs[job]}" "${sizes[job]}"
        ratios+=("$(against "$kernel / $loop" "${limits[job]}")")
        first_ratios+=("$(figure "$first / $loop")")
        milliseconds+=("$(figure "$kernel * 1000") / $(figure "$loop * 1000")")
        memory+=("$(memory_cell)")
        small_kernel=$kernel small_peak=$peak

        simulate "${jobs[job]}" $((10 * sizes[job]))
        large_memory+=("$(memory_cell)")
        time_growth+=("$(against "$kernel / $small_kernel" "$growth_limit")")
        memory_growth+=("$(against "$peak / $small_peak" "$growth_limit")")
    done
}

measure_image() {
    say "Simulating image..."
    must make run FILE=bench/simulator/image.cu NVCCFLAGS=-O2 BACKEND=sim TIMEOUT=600 "BUILD=$build"
    read -r peak device < "$work/out"
    image_memory=$(memory_cell)
}

has_peer() {
    have oclgrind && "$(toolchain cxx)" -E -include CL/cl.h -x c++ /dev/null &> /dev/null
}

measure_peer() {
    local job
    must "$(toolchain cxx)" -std=c++20 -O2 bench/simulator/peer.cpp -o "$work/peer" -lOpenCL
    for job in "${!jobs[@]}"; do
        if [[ ${jobs[job]} == tensor_cores ]]; then
            peer_ratios+=("It has none")
            continue
        fi
        say "Running ${jobs[job]} on Oclgrind..."
        must oclgrind --data-races --uninitialized "$work/peer" bench/simulator/peer.cl "${jobs[job]}" \
            $((sizes[job] / peer_fraction))
        [[ ! -s $work/err ]] || die "Oclgrind reported a mistake, and its time would include the report:" \
            "$(head "$work/err")"
        read_figures
        peer_ratios+=("$(figure "$kernel / $loop")")
    done
}

bash tools/make/build.sh "$build" tools
measure_simulator
measure_image
if has_peer; then measure_peer; fi

heading_row "" "Vector add, 2^20" "Tiled matmul, 256" "Tree reduction, 2^20" "Tensor cores, 512"
row "**Kernel's time, as a multiple of the scalar loop's**" "${ratios[@]}"
row "The first launch alone" "${first_ratios[@]}"
if has_peer; then
    row "$(oclgrind --version | grep --max-count 1 Oclgrind), at 1/$peer_fraction of the size" "${peer_ratios[@]}"
fi
row "Kernel / loop, in ms" "${milliseconds[@]}"
row "Peak memory, of the MB allowed" "${memory[@]}"
row "The same at ten times the size" "${large_memory[@]}"
row "Growth of time at ten times the size, at most $growth_limit" "${time_growth[@]}"
row "Growth of memory, at most $growth_limit" "${memory_growth[@]}"
echo
echo "Peak memory in MB, for a stride loop that changes the bytes of a 4K colour image in place: $image_memory."
echo
print_hardware "$(nproc)"
has_peer || echo "Skipped the peer, which needs the packages oclgrind and ocl-icd-opencl-dev."
