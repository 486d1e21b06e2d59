#!/bin/bash
# Spreads the judging of fetched records over machines, and keeps their order.
#     cite-extract ... | cite-fetch | judge-on-many.sh HOST,HOST,... >judged.jsonl
set -eu

# One job on each machine, since a judge uses all its cores. No page is asked
# for here, so the stream may be cut anywhere.
parallel --pipe --block "${BLOCK:-2M}" --keep-order --sshlogin "$1" --jobs 1 \
	--quote cite-judge "${@:2}"
