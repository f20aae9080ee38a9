# shellcheck shell=bash
# shellcheck disable=SC2154 # shell_test.sh sets out and err.
# Downloading and unpacking. sample.conda is a package whose one file, include/sample.h, holds "// sample".

source tests/setup/checkout.sh

create_mirror() {
    copy_build_system
    export WARPWISE_CONDA_MIRROR=$PWD/mirror
    write mirror/noarch/sample.conda < "$WARPWISE_ROOT/tests/setup/sample.conda"
    pin_sample noarch/sample.conda
}

pin_sample() {
    echo "sample $(sha256sum < "mirror/$1" | cut -d ' ' -f 1) $1" > tools/setup/pins.txt
}

# fetch_sample [PROGRAM...]: as on a machine that lacks those programs.
fetch_sample() {
    bash -s "$*" <<'END'
set -euo pipefail
source tools/setup/messages.sh
source tools/setup/fetch.sh
hidden=" $1 "
have() { [[ $hidden != *" ${1##*/} "* ]] && command -v "$1" > /dev/null; }
fetch sample
END
}

expect_sample_is_whole() {
    expect_equal "$(< .deps/sample/include/sample.h)" '// sample'
}

test_a_package_is_fetched_once() {
    create_mirror
    succeeds fetch_sample
    expect_sample_is_whole
    expect_equal "$out" ''
    rm -r mirror
    succeeds fetch_sample
    expect_equal "$err" ''
}

test_a_new_pin_replaces_the_old_files() {
    create_mirror
    succeeds fetch_sample
    touch .deps/sample/include/old.h
    mv mirror/noarch/sample.conda mirror/noarch/sample-2.conda
    pin_sample noarch/sample-2.conda
    succeeds fetch_sample
    expect_sample_is_whole
    [[ ! -e .deps/sample/include/old.h ]]
}

test_a_file_with_the_wrong_checksum_is_refused() {
    create_mirror
    echo '<html>Please log in</html>' > mirror/noarch/sample.conda
    fails fetch_sample
    expect_contains "$err" 'does not have the pinned checksum'
    [[ ! -e .deps/sample ]]
}

test_a_failed_download_says_what_to_do() {
    create_mirror
    rm -r mirror
    fails fetch_sample
    expect_contains "$err" 'Check the network'
    [[ ! -e .deps/sample ]]
}

test_an_interrupted_run_leaves_no_trace_in_the_next() {
    create_mirror
    head -c 100 mirror/noarch/sample.conda | write .deps/.partial/sample/sample.conda
    write .deps/.partial/sample/unpacked/include/half.h < /dev/null
    succeeds fetch_sample
    expect_sample_is_whole
    expect_equal "$(ls .deps/sample/include)" sample.h
}

test_missing_programs_are_named() {
    create_mirror
    fails fetch_sample zstd apt-helper
    expect_contains "$err" 'needs zstd'
    expect_lacks "$err" 'disk full'

    rm -r .deps
    WARPWISE_CONDA_MIRROR=file:///no-mirror fails fetch_sample curl wget apt-helper
    expect_contains "$err" 'needs curl or wget'
}
