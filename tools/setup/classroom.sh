#!/usr/bin/env bash
# classroom.sh FOLDER classroom|submitter: the rest of set-up, for the instructor's programs or only for make submit.
# It finds or fetches their libraries, and writes FOLDER/classroom.mk or FOLDER/submitter.mk.
set -euo pipefail
source tools/setup/messages.sh
source tools/setup/fetch.sh
source tools/setup/libraries.sh

build=$1
part=${2:-classroom}
cxx=${CXX:-g++}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
includes=''

# choose_shared_library VARIABLE NAME HEADER LIBRARY PACKAGE: prints the line that links it. A fetched library is
# copied beside our own, where a confined program can reach it.
choose_shared_library() {
    local variable=$1 name=$2 header=$3 library=$4 package=$5
    if ! needs_pinned "$name" "$header" 1 "-l$library"; then
        echo "$variable := -l$library"
        return
    fi
    fetch_x86_64 "$name" "Install the package $package, then run make again."
    mkdir -p "$build/lib"
    cp --no-dereference --remove-destination ".deps/$name/lib/lib$library.so"* "$build/lib"
    includes+=" -isystem .deps/$name/include"
    echo "$variable := -L\$(BUILD)/lib -l$library '-Wl,-rpath,\$\$ORIGIN/../lib'"
}

{
    echo "# Written by tools/setup/classroom.sh."
    choose_shared_library MINIZ_LIBS miniz miniz/miniz.h miniz libminiz-dev
    [[ $part == submitter ]] || choose_shared_library SECCOMP_LIBS libseccomp seccomp.h seccomp libseccomp-dev
    echo "CLASSROOM_INCLUDES :=$includes"
} > "$build/$part.mk.tmp"
# Landlock stands in where there is no bubblewrap to be had.
if ! have bwrap && [[ $part == classroom && $(uname -m) == x86_64 ]]; then fetch bubblewrap; fi
mv -f "$build/$part.mk.tmp" "$build/$part.mk"
