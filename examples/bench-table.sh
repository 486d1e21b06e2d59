#!/bin/bash
# The table of rates for a DeepResearch Bench output file.
#     bench-table.sh MODEL.jsonl [OPTION OF cite-fetch ...]
set -eu -o pipefail

cite-extract "$1" | cite-fetch "${@:2}" | cite-linkcheck | cite-judge | cite-summarize --format table
