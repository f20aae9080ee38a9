#!/usr/bin/env bash
# Finds answers that an update has left under a name that is no exercise's any more, and carries them to the new name.
# It runs before each of a student's commands too, since git pull and older versions of make update carry nothing.
# With --report, the status is 1 if some answer found no new place.
set -euo pipefail
shopt -s nullglob extglob
source tools/make/common.sh
source tools/make/git.sh

readonly all_skeletons=':(glob)exercises/*/.skeleton/*.cu'

is_exercise() {
    local skeletons=("$1"/.skeleton/*.cu)
    ((${#skeletons[@]} > 0))
}

# commit_that_removed PATH: prints nothing if the course never had it, as with a student's own draft.
commit_that_removed() {
    git log -1 --format=%H --no-renames --diff-filter=D -- ":(literal)$1" 2> /dev/null || true
}

# The course's newest commit that has been merged, which has none of the student's work in it.
course_commit() {
    git merge-base HEAD '@{upstream}' 2> /dev/null || echo HEAD
}

# skeletons_added_since COMMIT
skeletons_added_since() {
    git diff -z --name-only --no-renames --diff-filter=A "$1" "$(course_commit)" -- "$all_skeletons"
}

# skeleton_much_like OLD COMMIT: skeletons share a good deal of boilerplate, so git's usual 50% would be a guess.
skeleton_much_like() {
    local from to
    git diff -z --name-status --find-renames=80% --diff-filter=R "$2" "$(course_commit)" -- "$all_skeletons" |
        while IFS= read -rd '' _ && IFS= read -rd '' from && IFS= read -rd '' to; do
            if [[ $from == "$1" ]]; then echo "$to"; fi
        done
}

# successor_of SKELETON COMMIT: the skeleton that has taken its place since. Prints nothing unless there is just one.
successor_of() {
    local old=$1 folder=${1%/.skeleton/*} added new pattern matches
    mapfile -td '' added < <(skeletons_added_since "$2")
    # The same folder, then the same title under any number, then the same name of file.
    for pattern in "$folder/.skeleton/*" "exercises/+([0-9])-${folder#*-}/.skeleton/*" "*/${old##*/}"; do
        matches=()
        for new in "${added[@]}"; do
            # shellcheck disable=SC2053 # It is a pattern.
            if [[ $new == $pattern ]]; then matches+=("$new"); fi
        done
        if ((${#matches[@]} == 1)); then echo "${matches[0]}"; fi
        ((${#matches[@]} == 0)) || return 0
    done
    skeleton_much_like "$old" "$2"
}

# is_free NEW OLD: nothing would be lost by writing over NEW. git itself may have carried a committed version there.
is_free() {
    [[ ! -e $1 ]] || cmp --silent "$1" "$2" || cmp --silent "$1" "${1%/*}/.skeleton/${1##*/}" ||
        [[ -n $(git log -1 --format=%H --full-history "--find-object=$(git hash-object -- "$1")" -- ":(literal)$2") ]]
}

# mend_skeleton SKELETON: a plain merge can take a committed answer for the skeleton that it began as, and move it there.
mend_skeleton() {
    local course
    course=$(course_commit)
    [[ $(git diff --name-status "$course" HEAD -- "$1") == M* ]] && git diff --quiet HEAD -- "$1" || return 0
    git checkout --quiet "$course" -- "$1"
    git_as_student commit --quiet --message "Restore the skeleton of ${1%/.skeleton/*}" -- "$1"
}

# carry_file OLD NEW
carry_file() {
    if is_free "$2" "$1"; then
        mv --force --no-target-directory -- "$1" "$2" || return
        say "An update renamed your exercise, so $1 is now $2."
    else
        say "An update renamed your exercise, but $2 has changes too, so $1 was not carried over."
        return 1
    fi
}

# carry_answer FILE: sets `new_folder`. Fails if the file stays.
carry_answer() {
    local file=$1 skeleton=${1%/*}/.skeleton/${1##*/} commit new
    commit=$(commit_that_removed "$skeleton")
    [[ -n $commit ]] || return 0
    new=$(successor_of "$skeleton" "$commit^")
    if [[ -z $new ]]; then
        say "An update removed the exercise of $file, or changed it too much to tell where your answer belongs."
        return 1
    fi
    mend_skeleton "$new"
    carry_file "$file" "${new/\/.skeleton/}" && new_folder=${new%/.skeleton/*}
}

# carry_the_rest FOLDER NEW_FOLDER: the student's own headers, drafts and notes.
carry_the_rest() {
    local file files new
    mapfile -td '' files < <(find "$1" ! -type d -print0)
    for file in "${files[@]}"; do
        new=$2/${file#"$1"/}
        [[ ! -e $new ]] || cmp --silent "$file" "$new" || continue
        mkdir -p "${new%/*}"
        mv --force --no-target-directory -- "$file" "$new"
        say "$file is now $new."
    done
}

# set_aside FOLDER: what is left in exercises/ would pass for an exercise, and might hide one of the same number.
set_aside() {
    find "$1" -type d -empty -delete
    [[ -e $1 ]] || return 0
    local place=earlier-answers/${1##*/} number=1
    while [[ -e $place ]]; do place=earlier-answers/${1##*/}.$((number++)); done
    mkdir -p earlier-answers
    mv --no-target-directory -- "$1" "$place"
    say "What you had in $1 and was not carried over is now in $place:" "$(find "$place" ! -type d -printf '  %p\n')"
    is_stranded=true
}

# tidy_folder FOLDER
tidy_folder() {
    local folder=$1 file new_folder='' commit old new
    for file in "$folder"/*.cu; do
        [[ -e $folder/.skeleton/${file##*/} ]] || carry_answer "$file" || {
            is_stranded=true
            if is_exercise "$folder"; then say "It is still $file, where nothing grades it. Copy what you need, then delete it."; fi
        }
    done
    ! is_exercise "$folder" || return 0
    commit=$(commit_that_removed "$folder/.skeleton")
    [[ -n $commit ]] || return 0
    # A header may be all that the student has written so far.
    if [[ -z $new_folder ]]; then
        old=$(git ls-tree --name-only "$commit^" -- "$folder/.skeleton/" | head -n 1)
        new=$(successor_of "$old" "$commit^")
        [[ -e ${old/\/.skeleton/} ]] || new_folder=${new%/.skeleton/*}
    fi
    [[ -z $new_folder ]] || carry_the_rest "$folder" "$new_folder"
    set_aside "$folder"
}

# Starts no process, since it is all that most commands need.
looks_left_behind() {
    local file
    is_exercise "$1" || return 0
    for file in "$1"/*.cu; do [[ -e $1/.skeleton/${file##*/} ]] || return 0; done
    return 1
}

[[ -e .git ]] || exit 0
is_stranded=false
for folder in exercises/*/; do
    if looks_left_behind "${folder%/}"; then tidy_folder "${folder%/}"; fi
done
[[ ${1:-} != --report || $is_stranded == false ]]
