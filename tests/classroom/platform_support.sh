# shellcheck shell=bash
# shellcheck disable=SC2034 # The files that source this one use its variables.
# What the tests of the platforms and of Slurm share. None of them builds the tools again.

real_make=$(command -v make)
readonly real_make solutions=$WARPWISE_ROOT/solutions

# in_course TARGET VARIABLE...: make, in the checkout under test, with its assignments in the test's folder.
in_course() {
    WARPWISE_ASSIGNMENTS=$PWD/assignments "$real_make" --directory "$WARPWISE_ROOT" --no-print-directory \
        --old-file classroom "BUILD=$WARPWISE_BUILD" "$@"
}

# copy_answer ANSWER FILE: ANSWER is in exercise 08's solution folder, and may be a patch to the solution.
copy_answer() {
    local -r folder=$solutions/08-vector-add
    if [[ $1 == *.patch ]]; then patch --silent --output=- "$folder/scale_add.cu" "$folder/$1"; else cat "$folder/$1"; fi > "$2"
}

# copy_build FOLDER: all that grading needs of the build under test.
copy_build() {
    mkdir -p "$1"
    cp --archive "$WARPWISE_BUILD"/{bin,lib,toolchain.json,toolchain.mk} "$1"
}

# From here on, make copies the build under test where it would compile, and notes its arguments in ./make.log.
stand_in_for_the_build() {
    mkdir stand-ins
    cat > stand-ins/make <<END
#!/usr/bin/env bash
$(declare -f copy_build)
echo "\$*" >> ${PWD@Q}/make.log
if [[ ! -d build/bin ]]; then
    copy_build build
    ln -s ${WARPWISE_ROOT@Q}/.deps .deps
fi
exec ${real_make@Q} --old-file classroom "\$@"
END
    printf '#!/bin/sh\n' > stand-ins/apt-get
    chmod +x stand-ins/*
    PATH=$PWD/stand-ins:$PATH
}

needs_python() {
    command -v python3 > /dev/null || skip "This test needs python3."
}

# unpack ZIP FOLDER
unpack() {
    needs_python
    python3 -m zipfile --extract "$1" "$2"
}

# json FILE EXPRESSION: Python's, about the file's content, which is `it`.
json() {
    python3 -c 'import json, sys; it = json.load(open(sys.argv[1])); print(eval(sys.argv[2]))' "$@"
}
