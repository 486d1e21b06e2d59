#!/bin/bash
# Hands a report's findings to an agent, and prints the report as it mends it.
#     cite-audit --records judged.jsonl report.md
#     repair.sh judged.jsonl --model MODEL [OPTION OF cite-research ...] >mended.md
set -eu -o pipefail
judged=$1

findings() { cite-report --level doubtful --width 0 "$judged"; }

# The task is JSON, so that no words of a page can pose as ours.
jq -c --rawfile findings <(findings) 'select(.type == "report")
	| {id: .report, prompt: {report: .markdown, $findings} | tojson}' "$judged" |
	cite-research --prompt "$(dirname "$0")/repair-prompt.txt" "${@:2}" |
	jq -r '.article // empty'
