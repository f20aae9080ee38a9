#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # Each test is meant to have variables of its own.

source tests/support/shell.sh

commit() {
    git add --all
    git -c user.name=Test -c user.email=test@localhost commit --quiet --message change
}

set_skeletons() {
    local name
    for name in committed edited untouched; do
        mkdir -p "exercises/$name/.skeleton"
        echo "$1" | tee "exercises/$name/a.cu" > "exercises/$name/.skeleton/a.cu"
    done
    echo "$1" > page.md
    commit
}

create_course() {
    git init --quiet course
    mkdir course/tools
    cp -R "$WARPWISE_ROOT"/tools/{build.mk,make,setup} course/tools
    cp "$WARPWISE_ROOT"/{Makefile,.gitattributes,.gitignore} course
}

# Leaves the current folder a student's clone, with work in it, of a course that has since moved on.
fall_behind() {
    create_course
    (cd course && set_skeletons old)
    git clone --quiet course student
    (cd course && set_skeletons new)
    cd student || exit
    echo mine > exercises/committed/a.cu
    commit
    echo "mine too" > exercises/edited/a.cu
}

@test "update keeps answers and renews the rest" {
    fall_behind
    succeeds make update
    expect_equal "$(cat exercises/{committed,edited,untouched}/a.cu page.md)" $'mine\nmine too\nnew\nnew'
    expect_equal "$(cat exercises/edited/.skeleton/a.cu .warpwise/*/exercises/edited/a.cu)" $'new\nmine too'
    succeeds make update
    expect_contains "$stderr" "newest version"
}

@test "update changes nothing when it clashes" {
    fall_behind
    echo "my notes" > page.md
    fails make update
    expect_contains "$stderr" "page.md"
    expect_equal "$(cat exercises/{committed,edited,untouched}/a.cu page.md)" $'mine\nmine too\nold\nmy notes'
}

@test "update keeps its copies out of reach of git clean" {
    fall_behind
    succeeds make update
    git clean --quiet -xffd
    local kept=${stderr#*kept in }
    expect_equal "$(< "${kept%%.$'\n'*}/exercises/edited/a.cu")" "mine too"
}

# add_exercise FOLDER FILE: its skeleton is like no other.
add_exercise() {
    mkdir -p "exercises/$1/.skeleton"
    seq --format "$1 %g" 20 | tee "exercises/$1/$2" > "exercises/$1/.skeleton/$2"
}

# rename_exercise FOLDER/FILE FOLDER/FILE
rename_exercise() {
    [[ ${1%/*} == "${2%/*}" ]] || mv "exercises/${1%/*}" "exercises/${2%/*}"
    [[ ${1#*/} != "${2#*/}" ]] || return 0
    mv "exercises/${2%/*}/${1#*/}" "exercises/$2"
    mv "exercises/${2%/*}/.skeleton/"{"${1#*/}","${2#*/}"}
}

# Leaves the current folder a clone with an answer to each exercise, of a course that has since renamed them.
fall_behind_renames() {
    create_course
    local name
    (cd course && for name in 01-file 02-folder 03-both 04-number; do add_exercise $name "${name#*-}.cu"; done && commit)
    git clone --quiet course student
    cd course || exit
    rename_exercise 01-file/file.cu 01-file/renamed.cu
    rename_exercise 02-folder/folder.cu 02-other/folder.cu
    rename_exercise 03-both/both.cu 03-all/all.cu
    rename_exercise 04-number/number.cu 05-number/number.cu
    add_exercise 04-new new.cu
    commit
    cd ../student || exit
    for name in exercises/*/*.cu; do echo "my ${name##*/}" > "$name"; done
    echo "my header" > exercises/02-folder/mine.cuh
    echo "my draft" > exercises/01-file/draft.cu
}

expect_answers_carried() {
    expect_equal "$(cd exercises && grep --recursive my . | sort)" "./01-file/draft.cu:my draft
./01-file/renamed.cu:my file.cu
./02-other/folder.cu:my folder.cu
./02-other/mine.cuh:my header
./03-all/all.cu:my both.cu
./05-number/number.cu:my number.cu"
    expect_equal "$(echo exercises/*)" "$(echo exercises/{01-file,02-other,03-all,04-new,05-number})"
    expect_contains "$stderr" "exercises/01-file/file.cu is now exercises/01-file/renamed.cu"
}

@test "update carries answers to their new names" {
    fall_behind_renames
    succeeds make update
    expect_answers_carried
    expect_contains "$stderr" "up to date"
}

@test "update carries committed answers too" {
    fall_behind_renames
    commit
    succeeds make update
    expect_answers_carried
    git merge-base --is-ancestor '@{upstream}' HEAD
}

@test "the next command carries what an older update left behind" {
    fall_behind_renames
    # As the older one did: set the answers aside, merge, and put them back.
    cp -R exercises ../answers
    git checkout --quiet .
    git pull --quiet
    (cd ../answers && cp --parents -- */*.cu ../student/exercises)
    succeeds make --old-file tools course
    expect_answers_carried
    succeeds make --old-file tools course
    expect_equal "$stderr" ''
}

@test "the next command mends a skeleton that a plain merge put an answer into" {
    fall_behind_renames
    rm exercises/02-folder/mine.cuh
    commit
    cp -R exercises ../answers
    git -c merge.keep-answer.driver=true -c user.name=Test -c user.email=test@localhost pull --quiet --no-rebase --no-edit
    (cd ../answers && cp --parents -- */*.cu ../student/exercises)
    succeeds make --old-file tools course
    expect_equal "$(cat exercises/{02-other/folder,03-all/all}.cu)" $'my folder.cu\nmy both.cu'
    expect_equal "$(git diff --name-only '@{upstream}' HEAD -- '*/.skeleton/*')" ''
    fails grep --recursive my exercises/*/.skeleton
}

@test "update overwrites nothing and says where a stranded answer is" {
    fall_behind_renames
    (cd ../course && rm -r exercises/05-number && echo theirs > exercises/02-other/mine.cuh && commit)
    echo "my other try" > exercises/01-file/renamed.cu
    commit
    succeeds make update
    expect_lacks "$stderr" "up to date"
    expect_equal "$(cat exercises/01-file/{file,renamed}.cu)" $'my file.cu\nmy other try'
    expect_contains "$stderr" "It is still exercises/01-file/file.cu"
    expect_contains "$stderr" earlier-answers/04-number/number.cu
    expect_equal "$(cat earlier-answers/{04-number/number.cu,02-folder/mine.cuh} exercises/02-other/mine.cuh)" \
        $'my number.cu\nmy header\ntheirs'
    cmp exercises/04-new/{,.skeleton/}new.cu
}
