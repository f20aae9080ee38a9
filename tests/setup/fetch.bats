#!/usr/bin/env bats
# Downloading and unpacking. sample.conda is a package whose one file, include/sample.h, holds "// sample".

source tests/support/shell.sh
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

@test "a package is fetched once" {
    create_mirror
    succeeds fetch_sample
    expect_sample_is_whole
    expect_equal "$output" ''
    rm -r mirror
    succeeds fetch_sample
    expect_equal "$stderr" ''
}

@test "a new pin replaces the old files" {
    create_mirror
    succeeds fetch_sample
    touch .deps/sample/include/old.h
    mv mirror/noarch/sample.conda mirror/noarch/sample-2.conda
    pin_sample noarch/sample-2.conda
    succeeds fetch_sample
    expect_sample_is_whole
    [[ ! -e .deps/sample/include/old.h ]]
}

@test "a file with the wrong checksum is refused" {
    create_mirror
    echo '<html>Please log in</html>' > mirror/noarch/sample.conda
    fails fetch_sample
    expect_contains "$stderr" 'does not have the pinned checksum'
    [[ ! -e .deps/sample ]]
}

@test "a failed download says what to do" {
    create_mirror
    rm -r mirror
    fails fetch_sample
    expect_contains "$stderr" 'Check the network'
    [[ ! -e .deps/sample ]]
}

@test "an interrupted run leaves no trace in the next" {
    create_mirror
    head -c 100 mirror/noarch/sample.conda | write .deps/.partial/sample/sample.conda
    write .deps/.partial/sample/unpacked/include/half.h < /dev/null
    succeeds fetch_sample
    expect_sample_is_whole
    expect_equal "$(ls .deps/sample/include)" sample.h
}

@test "missing programs are named" {
    create_mirror
    fails fetch_sample zstd apt-helper
    expect_contains "$stderr" 'needs zstd'
    expect_lacks "$stderr" 'disk full'

    rm -r .deps
    WARPWISE_CONDA_MIRROR=file:///no-mirror fails fetch_sample curl wget apt-helper
    expect_contains "$stderr" 'needs curl or wget'
}
