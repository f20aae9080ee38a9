#!/usr/bin/env bash
# Prints docs/glossary.md, gathered from the "New terms" table of each lesson. The first lesson to define a term wins.
set -euo pipefail
export LC_ALL=C

cat <<'END'
# Glossary

<!-- Made from the lessons' pages: bash tools/make/glossary.sh > docs/glossary.md -->

| Term | Meaning | Lesson |
|---|---|---|
END
awk '
    /^## / { inTerms = ($0 == "## New terms") }
    inTerms && /^\| / && !/^\| Term \|/ {
        split($0, cells, " \\| ")
        key = tolower(cells[1])
        gsub(/[^a-z0-9]/, "", key)
        split(FILENAME, path, "/")
        if (!seen[key]++) printf "%s\t%s [%s](../%s) |\n", key, $0, substr(path[2], 1, 2), FILENAME
    }' lessons/*/README.md | sort | cut -f 2-
