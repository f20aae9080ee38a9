# shellcheck shell=bash
# What the scripts behind the make targets share. They run in the repository's root.

source tools/setup/messages.sh

# One name for the checkout, whichever link it was entered by.
cd -P . || exit

# The make that started us must not lend its flags or its job slots to the ones that we start.
unset MAKEFLAGS MFLAGS MAKELEVEL

# Sets `build` to a name that make can use: relative inside the checkout, whose own path may have spaces.
choose_build_folder() {
    build=$1
    if [[ ! $build =~ ^[[:alnum:]_-]+$ ]]; then
        [[ -n $build ]] || die "BUILD= is empty. Name a folder, or leave it out."
        build=$(realpath --canonicalize-missing --relative-base=. -- "$build")
    fi
    [[ $build =~ ^[[:alnum:]_./+-]+$ && $build != -* ]] ||
        die "make cannot build in '$build'. Choose a BUILD= folder with no spaces or punctuation in its name."
    [[ ! -e $build/Makefile && ! -e $build/.git ]] || die "'$build' holds sources. Give BUILD= a folder of its own."
}

# memory_limits MEMBERSHIPS MOUNT: the limits, in bytes, of a process's control groups and of those above them. A
# container sees the whole machine's memory in /proc/meminfo.
memory_limits() {
    local controllers group file
    while IFS=: read -r _ controllers group; do
        [[ -z $controllers || $controllers == memory ]] || continue
        while true; do
            for file in "$2/$controllers$group"/memory.{max,limit_in_bytes}; do
                if [[ -r $file ]]; then grep '^[0-9]' "$file" || true; fi
            done
            [[ $group == /* ]] || break
            group=${group%/*}
        done
    done < "$1"
}

# One job a core, unless memory runs out first, as it can in a virtual machine with many cores.
job_count() {
    local -r kilobytes_per_job=900000
    local cores kilobytes limit affordable
    cores=$(nproc)
    kilobytes=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo)
    for limit in $(memory_limits /proc/self/cgroup /sys/fs/cgroup 2> /dev/null); do
        if ((limit / 1024 < kilobytes)); then kilobytes=$((limit / 1024)); fi
    done
    affordable=$((kilobytes / kilobytes_per_job))
    echo $((affordable < 1 ? 1 : affordable < cores ? affordable : cores))
}

# Reads make's output. A terminal gets one line that is redrawn, and a log gets every tenth step.
show_progress() {
    local total=$1 started=0 line
    while IFS= read -r line; do
        if [[ $line != 'step: '* ]]; then
            [[ -t 2 ]] && printf '\r\033[K' >&2
            say "$line"
            continue
        fi
        started=$((started + 1))
        if [[ -t 2 ]]; then
            printf '\r\033[K  [%d/%d] %.60s' "$started" "$total" "${line#step: }" >&2
        elif ((started % 10 == 0)); then
            say "  [$started/$total] ${line#step: }"
        fi
    done
    if [[ -t 2 ]]; then printf '\r\033[K' >&2; fi
}

# run_make TITLE MAKEFILE ARGUMENTS...: silent when all is up to date, and otherwise parallel, with progress.
run_make() {
    local title=$1 total
    local make=(make --no-builtin-rules --silent --file "$2" "BUILD=$build" "${@:3}")
    "${make[@]}" --question 2> /dev/null && return
    total=$("${make[@]}" --dry-run 2> /dev/null | grep -c "^echo 'step: ") || true
    say "$title"
    "${make[@]}" --jobs "$(job_count)" 2>&1 | show_progress "$total"
}
