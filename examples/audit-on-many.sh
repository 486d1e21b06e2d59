#!/bin/bash
# Fetches and judges on many machines, and gives the records that one would.
# After any failure or interruption, run it again: finished shards are kept.
#     cite-extract reports.jsonl >pairs.jsonl
#     audit-on-many.sh HOST,HOST,... pairs.jsonl [OPTION OF cite-fetch ...] >judged.jsonl
set -eu -o pipefail
machines=$1 pairs=$2 shards=${SHARDS:-64}
shift 2

# Named for its input, so that another run's results are never taken for ours.
work=shards-$({ echo "$shards" "$@" && cat "$pairs"; } | sha256sum | cut -c1-12)
mkdir -p "$work"

# A source's host decides its shard, and a shard runs in one process, so no
# host gets more requests at once than one cite-fetch would send it.
jq -rn --arg work "$work" --argjson shards "$shards" 'inputs | .url // "" | ascii_downcase
	| capture("^(?:[^/]*//)?(?:[^/?#@]*@)?(?<host>[^/?#:]*)").host // ""
	| reduce explode[] as $c (0; (. * 31 + $c) % 1000003)
	| "\($work)/\(. % $shards)"' <"$pairs" >"$work/index"
awk -v list="$work/index" 'NF { getline shard <list; print >(shard ".pairs") }' <"$pairs"

# shellcheck disable=SC2016 # The worker's shell expands these.
job='cite-fetch "${@:2}" "$1" | cite-linkcheck | cite-judge'
parallel --sshlogin "$machines" --jobs 1 --joblog "$work/joblog" --resume-failed \
	--transferfile {} --cleanup --results '{.}.judged' \
	--quote bash -o pipefail -c "$job" worker {} "$@" ::: "$work"/*.pairs >/dev/null ||
	{ echo "$0: some shards failed: see $work/joblog, and run this again" >&2 && exit 3; }

# A filter gives one record for each that it reads, so the index restores the order.
awk '(getline record <($1 ".judged")) <= 0 { exit 3 } { print record }' "$work/index"
