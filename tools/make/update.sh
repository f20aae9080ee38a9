#!/usr/bin/env bash
# Takes the newest version of the course from the git remote. An exercise that the student has edited stays exactly
# as it is, committed or not; an untouched one gets the new skeleton.
set -euo pipefail
shopt -s nullglob
source tools/make/common.sh

find_answers() {
    local file
    answers=()
    for file in exercises/*/*.cu; do
        cmp --silent "$file" "${file%/*}/.skeleton/${file##*/}" || answers+=("$file")
    done
}

keep_answers() {
    ((${#answers[@]} > 0)) || return 0
    mkdir -p .warpwise
    kept=$(mktemp -d ".warpwise/before-update-$(date +%F)-XXXX")
    cp --parents -- "${answers[@]}" "$kept"
    say "Your answers are also kept in $kept."
    # However this script ends, they come back.
    trap 'cp -R -- "$kept/exercises" .' EXIT
    trap 'exit 1' HUP INT TERM
    git ls-tree -z --name-only HEAD -- "${answers[@]}" | xargs --null --no-run-if-empty git checkout --quiet HEAD --
}

merge() {
    # .gitattributes gives exercise files this driver, which leaves the student's side as it is.
    local options=(-c merge.keep-answer.driver=true)
    git config user.email > /dev/null || options+=(-c user.name=Student -c user.email=student@localhost)
    git "${options[@]}" merge --quiet --no-edit '@{upstream}' >&2 && return
    if git rev-parse --quiet --verify MERGE_HEAD > /dev/null; then git merge --abort; fi
    die "The update clashes with your changes to the files named above, so nothing was changed."
}

main() {
    [[ -e .git ]] || die "This folder is not a git clone. Get the new version, and copy your exercise files into it."
    git rev-parse --quiet --verify '@{upstream}' &> /dev/null || die "This branch follows no remote, so there is nothing to update from."
    ! git rev-parse --quiet --verify MERGE_HEAD > /dev/null || die "Finish or abort the git merge that is under way first."
    git fetch --quiet || die "The course's remote did not answer, so nothing was changed."
    if git merge-base --is-ancestor '@{upstream}' HEAD; then
        say "You have the newest version."
        return
    fi
    find_answers
    keep_answers
    merge
    say "The course is up to date, and your answers are as you left them. make check grades them again."
}

# On one line, because the merge may replace this file while bash is reading it.
main; exit
