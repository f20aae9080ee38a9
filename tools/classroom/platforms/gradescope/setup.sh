#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image that each submission is graded in.
set -euo pipefail
umask 022

root=${WARPWISE_AUTOGRADER:-/autograder}
cd "$root/source/course"

if ! hash make g++ curl zstd 2> /dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends make g++ curl ca-certificates zstd
fi

# The image is built on one machine and runs on others, so the simulator must suit any processor.
# A batch of sources would take nearly all of the default container's memory.
make classroom SIMD= UNITY=0
WARPWISE_ROOT=$PWD build/bin/warpwise-class prepare-judges

# Where the container allows no better, a student's program is confined only by being another user. That user needs
# the tools and the toolkit, and nothing else.
chmod o+x "$root" "$root/source"
chmod -R o+rX,o-w .
mkdir -p build/judges "$root/submission" "$root/results"
for private in solutions .variants variants.json; do
    if [[ -e $private ]]; then chmod go= "$private"; fi
done
chmod go= seed exercises build/judges "$root/submission" "$root/results"
