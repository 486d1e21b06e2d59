#!/bin/bash
# Audits every Markdown file under a folder, with a row of rates for each.
#     audit-folder.sh FOLDER [OPTION OF cite-fetch ...]
set -eu -o pipefail

# Only the extraction goes under xargs. One cite-fetch then asks for each page
# once and keeps each host's limit, and one judge loads its model once.
find "$1" -name '*.md' -type f -print0 | sort -z |
	xargs -0 --no-run-if-empty cite-extract -- |
	cite-fetch "${@:2}" | cite-linkcheck | cite-judge |
	cite-summarize --by report --format markdown
