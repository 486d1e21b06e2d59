#!/bin/bash
# Pipes the filters together; see cite-audit(1).
set -u -o pipefail
# A reader that stops early, as head does, must not cost the page or the records.
trap '' PIPE

bin=$(dirname -- "$(readlink -f -- "$0")")

help() {
	cat <<-'END'
		usage: cite-audit [OPTION ...] [FILE ...]
		Checks the citations of Markdown reports, and shows the findings and the rates.

		  --allow-private           fetch from private and loopback addresses too
		  --archive                 look for dead pages in the Wayback Machine
		  --baseline FILE           earlier records, to tell which findings are new
		  --brief                   one line for each finding
		  --cache DIR               where pages and verdicts are kept
		  --cascade                 ask the LLM only where the embedded model is unsure
		  --fail-over COUNT=N       exit 1 above this count, as in dead=0
		  --fail-under RATE=VALUE   exit 1 below this rate, as in verified=0.6
		  --help                    show this help
		  --html FILE               also write the review page
		  --judge JUDGE             local[:MODEL], openai:MODEL or anthropic:MODEL
		  --labels FILE             let these labels overrule the judge
		  --level wrong|doubtful|unchecked|uncited
		                            list only the findings down to this level
		  --max-calls N             make at most this many calls to an LLM
		  --max-tokens N            stop calling it after this many tokens
		  --offline                 fetch no page: use the cache and --sources
		  --records FILE            also keep the judged records
		  --sources FILE            pages to use in place of fetching them
		  --version                 show the version

		See cite-audit(1).
	END
}

usage() {
	printf "cite-audit: %s\nTry 'cite-audit --help'.\n" "$1" >&2
	exit 2
}

work=$(mktemp -d) || exit 3
trap 'rm -rf -- "$work"' EXIT

files=() inputs=() net=() fetch=() judge=() review=() text=() gates=() html='' records=''
while (($#)); do
	option=$1
	shift
	case $option in
	-h | --help) help || exit 3; exit ;;
	--version) "$bin/cite-report" --version | sed 's/^cite-report/cite-audit/'; exit ;;
	--allow-private | --archive | --offline) net+=("$option"); continue ;;
	--cascade) judge+=("$option"); continue ;;
	--brief) text+=("$option"); continue ;;
	--) files+=("$@"); break ;;
	--*=*) value=${option#*=} option=${option%%=*} ;;
	-?*) value=${1-}; shift ;;
	*) files+=("$option"); continue ;;
	esac
	case $option in
	--cache) net+=("$option=$value") judge+=("$option=$value") ;;
	--sources) fetch+=("$option=$value") inputs+=("$value") ;;
	--judge | --max-calls | --max-tokens) judge+=("$option=$value") ;;
	--baseline | --labels)
		# Several programs read it, and a pipe can be read only once.
		if [[ -p $value ]]; then
			cat -- "$value" >"$work/pipe-$#" || exit 3
			value=$work/pipe-$#
		fi
		[[ $option = --labels ]] && inputs+=("$value")
		review+=("$option=$value") ;;
	--level) text+=("$option=$value") ;;
	--fail-over | --fail-under) gates+=("$option=$value") ;;
	--html) html=$value ;;
	--records) records=$value ;;
	*) usage "unknown option '$option'" ;;
	esac
	[[ $value ]] || usage "missing argument for $option"
done
[[ ${#files[@]} = 0 && -t 0 ]] && usage 'no report given'

# A forgotten argument would make the report itself the file to write.
for output in "$html" "$records"; do
	[[ ${output,,} = *.md ]] && usage "will not overwrite the report '$output'"
	for file in "${files[@]}"; do
		[[ $output -ef $file ]] && usage "will not overwrite the report '$output'"
	done
	for file in "${inputs[@]}"; do
		[[ $output -ef $file ]] && usage "will not overwrite the input '$output'"
	done
done
[[ $html && $html = "$records" ]] && usage '--html and --records name one file'

# Wrong usage ends the audit, and otherwise the worst status counts.
status=0
note() {
	for each; do
		((each == 2)) && exit 2
		((each > status)) && status=$((each > 3 ? 3 : each))
	done
}

# A mistyped option for the last steps should not cost a whole run.
rehearse() {
	"$bin/$1" "${@:2}" </dev/null >/dev/null 2>"$work/said"
	local ended=$?
	((ended < 2)) || { cat "$work/said" >&2; exit $((ended == 2 ? 2 : 3)); }
}
rehearse cite-judge "${judge[@]}"
rehearse cite-report "${review[@]}" "${text[@]}"
rehearse cite-summarize "${review[@]}" "${gates[@]}"

"$bin/cite-extract" -- "${files[@]}" |
	"$bin/cite-fetch" "${net[@]}" "${fetch[@]}" |
	"$bin/cite-linkcheck" "${net[@]}" |
	"$bin/cite-judge" --joint "${judge[@]}" >"$work/records"
note "${PIPESTATUS[@]}"
[[ -s $work/records ]] || exit $((status ? 3 : 0))

"$bin/cite-report" "${review[@]}" "${text[@]}" "$work/records" || note 3
echo 2>/dev/null
"$bin/cite-summarize" --format table "${review[@]}" "${gates[@]}" "$work/records" || note $?
if [[ $html ]]; then
	"$bin/cite-report" --format html "${review[@]}" "$work/records" >"$html" || note 3
fi
# Last, since it may replace the baseline.
if [[ $records ]]; then
	cat "$work/records" >"$records" || note 3
fi
exit "$status"
