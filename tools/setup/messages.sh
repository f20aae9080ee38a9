# shellcheck shell=bash
# Messages and locks. Standard output belongs to the student's program, so all of this goes to standard error.

say() {
    printf '%s\n' "$@" >&2
}

# die LINE...: what went wrong, then what to do about it.
die() {
    say "warpwise: $1" "${@:2}"
    exit 1
}

have() {
    command -v "$1" > /dev/null
}

# lock FILE: held until this shell and its children have ended, however they end.
lock() {
    local descriptor
    exec {descriptor}> "$1"
    flock --nonblock "$descriptor" && return
    have flock || die "flock was not found." "Warpwise runs on Linux or WSL, where it is part of util-linux."
    say "Waiting for another make in this folder..."
    flock "$descriptor"
}
