#!/usr/bin/env bash
# submit.sh FOLDER: runs make submit. Set-up has fetched all that it needs, unless this is the very first command.
set -euo pipefail
source tools/make/common.sh

choose_build_folder "$1"
bash tools/make/build.sh "$build" submitter ||
    die "No zip was made, but you can hand in your answers without one." \
        "Upload the files that you edited under exercises/, with any headers of your own. They are graded just the same."
bash tools/make/carry_answers.sh
exec "$build/bin/warpwise-submit"
