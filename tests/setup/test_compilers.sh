# shellcheck shell=bash
# shellcheck disable=SC2154 # shell_test.sh sets out and err.
# How set-up chooses compilers, and what it says when none will do.

source tests/setup/checkout.sh

# fake_nvcc FOLDER VERSION COMMAND: a toolkit whose nvcc runs COMMAND in place of compiling.
fake_nvcc() {
    write "$1/include/cuda_runtime_api.h" < /dev/null
    write "$1/bin/nvcc" <<END
#!/bin/sh
case "\$*" in
    --version) echo "Cuda compilation tools, release 0, V$2" ;;
    *--dryrun*) echo '#$ INCLUDES="-I$PWD/$1/include"' ;;
    *) $3 ;;
esac
END
    chmod +x "$1/bin/nvcc"
}

test_a_named_nvcc_is_recorded_with_its_headers() {
    create_checkout
    fake_nvcc toolkit 12.4.131 true
    succeeds make setup NVCC=toolkit/bin/nvcc
    local json
    json=$(< build/toolchain.json)
    expect_contains "$json" "\"nvcc\": \"$(pwd -P)/toolkit/bin/nvcc\""
    expect_contains "$json" '"nvcc_version": "12.4.131"'
    expect_contains "$json" "\"cuda_include\": \"$(pwd -P)/toolkit/include\""
}

test_another_toolkit_rebuilds_the_simulator() {
    create_checkout
    fake_nvcc ../'old kit' 12.4.131 true
    fake_nvcc ../'new kit' 13.0.88 true
    write tools/simulator/engine/entry.cpp <<< '#include <cuda_runtime_api.h>'
    succeeds make sim 'NVCC=../old kit/bin/nvcc'
    expect_compiles 'answer.o runtime.o' make sim 'NVCC=../new kit/bin/nvcc'
}

test_an_unsuitable_installed_nvcc_gives_way_to_the_pinned_one() {
    create_checkout
    fake_nvcc installed 11.5.119 true
    rm -f .deps/cuda
    fake_nvcc .deps/cuda 13.0.88 true
    awk '$1 == "cuda" { print $2, $3 }' tools/setup/pins.txt > .deps/cuda/.pins
    succeeds env -u NVCC "PATH=$PWD/installed/bin:$PATH" "CUDA_HOME=$PWD/installed" make setup
    expect_contains "$err" 'it is version 11.5.119'
    expect_contains "$(< build/toolchain.json)" .deps/cuda/bin/nvcc
}

test_a_named_nvcc_that_cannot_work_is_explained() {
    create_checkout
    fails make setup NVCC=absent/nvcc
    expect_contains "$err" 'NVCC=absent/nvcc was not found'

    fake_nvcc toolkit 12.0.76 'echo "error: unsupported GNU version"; exit 1'
    fails make setup NVCC=toolkit/bin/nvcc
    expect_contains "$err" 'unsupported GNU version'
    expect_contains "$err" 'install an older one'
}

test_a_missing_or_old_compiler_is_explained() {
    create_checkout
    fails make setup CXX=absent++
    expect_contains "$err" 'absent++ was not found'
    fails make setup CXX=false
    expect_contains "$err" 'needs g++ 11 or later'
}
