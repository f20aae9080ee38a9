# shellcheck shell=bash
# Everything that set-up's choices depend on, cheap enough to compute for every make. Set-up runs when it changes.

# Code built with -march=native can crash on a processor that lacks one of these features.
print_processor_features() {
    local line
    while IFS= read -r line; do
        if [[ $line == flags* || $line == Features* ]]; then
            echo "$line"
            return
        fi
    done < /proc/cpuinfo
}

fingerprint() {
    local programs
    mapfile -t programs < <(command -v "${CXX:-g++}" "${NVCC:-nvcc}")
    echo "$PWD CXX=${CXX:-} NVCC=${NVCC:-} SIMD=${SIMD-native} CUDA_HOME=${CUDA_HOME:-}"
    print_processor_features
    stat --dereference --format '%n %s %Y' "${programs[@]}" /usr/local/cuda/bin/nvcc tools/setup/* .deps/*/.pins \
        2> /dev/null || true
}
