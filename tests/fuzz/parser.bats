#!/usr/bin/env bats

source tests/support/shell.sh

tool() {
    sed -E "s/.*\"$1\": *\"([^\"]*)\".*/\1/p;d" "$WARPWISE_BUILD/toolchain.json"
}

@test "the parser survives damaged ptx under the sanitizers" {
    local source
    for source in "$WARPWISE_ROOT"/tools/simulator/ptx/*.cpp "$WARPWISE_ROOT"/tests/fuzz/target/*.cpp; do
        printf '#include "%s"\n' "$source"
    done > all.cpp
    succeeds "$(tool cxx)" -std=c++20 -fsanitize=address,undefined -fno-sanitize-recover=all -I"$WARPWISE_ROOT/tools" all.cpp -o fuzz
    cp "$WARPWISE_ROOT/tests/simulator/programs/basic--symbols.cu" sample.cu
    succeeds "$(tool nvcc)" -ccbin "$(tool cxx)" -arch=compute_75 -G -ptx sample.cu
    # The leak checker needs ptrace, which containers often forbid.
    ASAN_OPTIONS=detect_leaks=0 succeeds ./fuzz < sample.ptx
    expect_contains "$output" "of 1500 parsed"
}
