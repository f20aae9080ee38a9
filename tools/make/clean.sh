#!/usr/bin/env bash
# clean.sh FOLDER: deletes a build folder. Downloads stay in .deps/.
set -euo pipefail
source tools/make/common.sh

choose_build_folder "$1"
[[ -e $build ]] || exit 0
[[ $build == build || -f $build/toolchain.mk ]] || die "'$build' is not a build folder, so it was left alone."

mkdir -p "$build/records"
lock "$build/records/build.lock"
rm -rf -- "$build"
