#!/usr/bin/env bats
# The copies that make reset keeps, and git clean.

source tests/support/shell.sh

readonly answer=exercises/08-vector-add/scale_add.cu

# create_course FOLDER
create_course() {
    mkdir -p "$1/exercises"
    cp -R "$WARPWISE_ROOT/${answer%/*}" "$1/exercises"
}

# commit_all FOLDER
commit_all() {
    git init --quiet "$1"
    git -C "$1" add --all
    git -C "$1" -c user.name=Test -c user.email=test@localhost commit --quiet --message start
}

# in_course FOLDER COMMAND...
in_course() {
    succeeds env --unset WARPWISE_PROGRESS "WARPWISE_OPT_COURSE=$PWD/$1" "$WARPWISE_BUILD/bin/warpwise" "${@:2}"
}

# reset_answer FOLDER TEXT: sets `copy` to the path that it prints.
reset_answer() {
    echo "$2" > "$1/$answer"
    in_course "$1" reset 08
    copy=${output#*kept as } copy=${copy%%$'\n'*}
}

@test "copies outlive git clean in a clone, a worktree and a subfolder" {
    create_course clone
    create_course clone/week3
    commit_all clone
    git -C clone worktree add --quiet ../worktree
    local folder try
    local -A copies=()
    for try in first second; do
        for folder in clone worktree clone/week3; do
            reset_answer $folder "$try in $folder"
            copies["$try in $folder"]=$copy
            git -C $folder clean --quiet -xffd
        done
    done
    git -C clone worktree remove ../worktree
    for try in "${!copies[@]}"; do expect_equal "$(< "${copies[$try]}")" "$try"; done
}

@test "copies from before the repository outlive git clean" {
    create_course bundle
    reset_answer bundle mine
    expect_equal "$copy" "$PWD/bundle/.warpwise/kept/08-vector-add/scale_add.1.cu"
    mkdir -p "bundle/.warpwise/before-update-2026-01-01-abcd/${answer%/*}"
    echo older > "bundle/.warpwise/before-update-2026-01-01-abcd/$answer"
    echo /.warpwise/ > bundle/.gitignore
    commit_all bundle

    for _ in 1 2; do in_course bundle progress; done
    git -C bundle clean --quiet -xfd
    expect_equal "$(find bundle/.git/warpwise -type f -exec cat '{}' + | sort | xargs)" "mine older"
}
