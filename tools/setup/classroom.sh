#!/usr/bin/env bash
# classroom.sh FOLDER: the rest of set-up, which only the instructor's programs need. It finds or fetches their
# libraries, and writes FOLDER/classroom.mk.
set -euo pipefail
source tools/setup/messages.sh
source tools/setup/fetch.sh
source tools/setup/libraries.sh

build=$1
cxx=${CXX:-g++}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
includes=''

# Under lib/, which a confined program can reach, but not in it, where a student's program would load them as its own.
readonly libraries_folder=lib/classroom
# The older kind of search path, which a cluster's LD_LIBRARY_PATH does not override.
readonly search_path="-L\$(BUILD)/$libraries_folder -Wl,--disable-new-dtags '-Wl,-rpath,\$\$ORIGIN/../$libraries_folder'"

# take_pinned NAME PACKAGE LIBRARY...
take_pinned() {
    local name=$1 libraries=("${@:3}")
    fetch_x86_64 "$name" "Install the package $2, then run make again."
    copy_libraries "$build/$libraries_folder" "${libraries[@]/#/.deps/$name/lib/lib}"
}

# take_pinned_with_headers NAME PACKAGE LIBRARY...
take_pinned_with_headers() {
    take_pinned "$@"
    includes+=" -isystem .deps/$1/include"
}

# prefers_pinned HEADER LIBRARY: what reads a class's files decides marks, so every machine that can run the pinned
# version uses it.
prefers_pinned() {
    [[ $(uname -m) == x86_64 ]] || ! is_installed "$1" 1 "$2"
}

# A student's set-up has fetched miniz, unless this machine cannot run the pinned one.
if needs_pinned miniz miniz/miniz.h 1 -lminiz; then
    fetch_x86_64 miniz "Install the package libminiz-dev, then run make again."
fi
if needs_pinned libseccomp seccomp.h 1 -lseccomp; then
    take_pinned_with_headers libseccomp libseccomp-dev seccomp
fi
if prefers_pinned unicode/ucal.h -licui18n; then
    # An ICU with recent time zones needs a newer libstdc++ than Ubuntu 22.04 and Debian 12 have.
    take_pinned_with_headers icu libicu-dev icuuc icui18n icudata stdc++
fi
if prefers_pinned archive.h -larchive; then
    take_pinned_with_headers libarchive libarchive-dev archive
    # What libarchive loads. Their headers stay out of sight, since one of them would hide the system's iconv.h.
    take_pinned libarchive-rt libarchive-dev bz2 crypto iconv lz4 lzma xml2 z zstd
fi
# It is only headers, so it suits any processor.
fetch inja
includes+=" -isystem .deps/inja/include"
# It reads rosters and gradebooks.
mkdir -p "$build/$libraries_folder"
if [[ $(uname -m) == x86_64 ]] || ! have csvtk; then
    fetch_x86_64 csvtk "Install the program csvtk, then run make again."
    # Through a rename, since a grader may start it at any moment.
    cp .deps/csvtk/bin/csvtk "$build/$libraries_folder/csvtk.tmp"
    mv -f "$build/$libraries_folder/csvtk"{.tmp,}
else
    ln --symbolic --force "$(command -v csvtk)" "$build/$libraries_folder"
fi
# Landlock stands in where there is no bubblewrap to be had.
if ! have bwrap && [[ $(uname -m) == x86_64 ]]; then fetch bubblewrap; fi

cat > "$build/classroom.mk.tmp" <<END
# Written by tools/setup/classroom.sh.
CLASSROOM_INCLUDES :=$includes
CLASSROOM_LIBS := $search_path -larchive -licui18n -licuuc -licudata
SECCOMP_LIBS := $search_path -lseccomp
END
mv -f "$build/classroom.mk.tmp" "$build/classroom.mk"
