#!/usr/bin/env bash
# Takes the newest version of the course from the git remote. An exercise that the student has edited stays exactly
# as it is, committed or not; an untouched one gets the new skeleton. An answer follows its exercise to a new name.
set -euo pipefail
shopt -s nullglob
source tools/make/common.sh
source tools/make/git.sh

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
    # git clean -x deletes .warpwise/, and never looks here.
    local backup
    backup=$(git rev-parse --git-common-dir)/warpwise
    mkdir -p "$backup"
    cp -R -- "$kept" "$backup"
    say "Your answers are also kept in $backup/${kept##*/}."
    # However this script ends, they come back.
    trap 'cp -R -- "$kept/exercises" .' EXIT
    trap 'exit 1' HUP INT TERM
    git ls-tree -z --name-only HEAD -- "${answers[@]}" | xargs --null --no-run-if-empty git checkout --quiet HEAD --
}

# changed_upstream A|D: the exercises' files and skeletons that the update adds, or deletes.
changed_upstream() {
    git diff -z --name-only --no-renames "--diff-filter=$1" 'HEAD...@{upstream}' -- ':(glob)exercises/**/*.cu'
}

# An exercise's file and its skeleton start out alike, so git's guess at what became of each cannot be trusted. The
# update has its way with their names, and the answers come back from their copies.
take_new_names() {
    changed_upstream D | xargs --null --no-run-if-empty git --literal-pathspecs rm --quiet --force --ignore-unmatch -- &&
        changed_upstream A | xargs --null --no-run-if-empty git --literal-pathspecs checkout --quiet '@{upstream}' --
}

is_merging() {
    git rev-parse --quiet --verify MERGE_HEAD > /dev/null
}

merge() {
    # .gitattributes gives exercise files this driver, which leaves the student's side as it is.
    local options=(-c merge.keep-answer.driver=true -c merge.directoryRenames=false) output
    output=$(git_as_student "${options[@]}" merge --quiet --no-commit '@{upstream}' 2>&1) && ! is_merging && return
    if is_merging; then
        take_new_names && [[ -z $(git ls-files --unmerged) ]] && git_as_student commit --quiet --no-edit >&2 && return
        git merge --abort
    fi
    say "$output"
    die "The update clashes with your changes to the files named above, so nothing was changed."
}

# finish NEWS: the answers come back, and follow their exercises.
finish() {
    [[ -z $kept ]] || cp -R -- "$kept/exercises" .
    trap - EXIT
    if bash tools/make/carry_answers.sh --report; then
        say "$1"
    else
        say "You have the newest version, but some of your work has no place in it. The lines above say where it is."
    fi
}

main() {
    kept=''
    [[ -e .git ]] || die "This folder is not a git clone. Get the new version, and copy your exercise files into it."
    git rev-parse --quiet --verify '@{upstream}' &> /dev/null || die "This branch follows no remote, so there is nothing to update from."
    ! is_merging || die "Finish or abort the git merge that is under way first."
    git fetch --quiet || die "The course's remote did not answer, so nothing was changed."
    if git merge-base --is-ancestor '@{upstream}' HEAD; then
        finish "You have the newest version."
        return
    fi
    find_answers
    keep_answers
    merge
    finish "The course is up to date, and your answers are as you wrote them. make check grades them again."
}

# On one line, because the merge may replace this file while bash is reading it.
main; exit
