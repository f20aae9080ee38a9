#!/usr/bin/env bash
# book.sh FOLDER: builds the course as a static site. It reads OUT=, COURSE= and SOLUTIONS=.
set -euo pipefail
source tools/make/common.sh
source tools/setup/javascript.sh

# A shell leaves the ~ of NAME=~/folder alone when that is an argument of make.
expand_home() {
    echo "${1/#\~\//$HOME/}"
}

choose_build_folder "$1"
[[ -d tools/web/book ]] || die "The book is built from the whole course, and an assignment's bundle is only a part of it."
out=$(expand_home "${WARPWISE_OPT_OUT:-$build/book}")
course=$(expand_home "${WARPWISE_OPT_COURSE:-.}")
# Only this repository's own solutions are public already.
is_public=0
[[ ! $course -ef . ]] || is_public=1
# This one option is read from the environment too: ignoring it there would publish the answers.
solutions=${WARPWISE_OPT_SOLUTIONS-${SOLUTIONS-$is_public}}
[[ $solutions == [01] ]] || die "SOLUTIONS= is '$solutions', but must be 0 (leave them out) or 1."
[[ -d $course/lessons ]] || die "COURSE= must name a folder that has lessons/ in it."
[[ ! -e $out || -d $out ]] || die "OUT= must name a folder, and '$out' is a file."

bash tools/make/build.sh "$build" tools
fetch_book_tool mdbook
fetch_book_tool esbuild
find_node
lock "$build/records/book.lock"
say "Building the book..."
"$node" tools/web/book/main.js "$build" "$out" "$course" "$solutions" "$(job_count)"
[[ $solutions == 1 || -v WARPWISE_OPT_SOLUTIONS || -v SOLUTIONS ]] ||
    say "The solutions of a course in another folder are private. SOLUTIONS=1 puts them into the book."
say "The book is ready$([[ $solutions == 1 ]] || echo ', without solutions'). Open $out/index.html in a browser."
