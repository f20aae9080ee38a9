# shellcheck shell=bash

# git_as_student ARGUMENTS...: for a command that commits, since many students have never told git their name.
git_as_student() {
    local name=()
    git config user.email > /dev/null || name=(-c user.name=Student -c user.email=student@localhost)
    git "${name[@]}" "$@"
}
