#!/bin/bash
# Judges an old audit again, and lists the verdicts that changed. Each record
# carries its excerpt, so the pages need not exist any more.
#     rejudge.sh OLD.jsonl NEW.jsonl [OPTION OF cite-judge ...]
set -eu -o pipefail
old=$1 new=$2

jq -c 'if .fact then .was = .fact.verdict else . end' "$old" |
	cite-judge --force "${@:3}" >"$new.part"
mv "$new.part" "$new"
jq -r 'select(.was and .was != .fact.verdict)
	| "\(.report):\(.line): \(.was), now \(.fact.verdict)"' "$new"
