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
		  --max-age DAYS            fetch again what is older (default: 7)
		  --max-calls N             make at most this many calls to an LLM
		  --max-tokens N            stop calling it after this many tokens
		  --offline                 fetch no page: use the cache and --sources
		  --records FILE            also keep the judged records
		  --render auto|never|always
		                            run pages' scripts in Chromium
		  --sources FILE            pages to use in place of fetching them
		  --timeout SECONDS         for one link (default: 30)
		  --version                 show the version
		  --witness HOST|none       whom to ask whether the network is down

		See cite-audit(1).
	END
}

usage() {
	printf "cite-audit: %s\nTry 'cite-audit --help'.\n" "$1" >&2
	exit 2
}

say() {
	printf 'cite-audit: %s\n' "$1" >&2
}

# Sets $scratch to a new file. It has no name, so not even kill -9 leaves it.
new_scratch() {
	local path descriptor
	path=$(mktemp) || exit 3
	if ! { exec {descriptor}<>"$path"; } 2>/dev/null; then
		rm -- "$path"
		say 'cannot open a temporary file: Too many open files'
		exit 3
	fi
	rm -- "$path"
	scratch=/dev/fd/$descriptor
}

files=() inputs=() baselines=() net=() fetch=() judge=() review=() text=() gates=()
html='' records=''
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
	-?*) value=${1-}; shift; [[ $value = --* ]] && value='' ;;
	*) files+=("$option"); continue ;;
	esac
	case $option in
	--cache) net+=("$option=$value") judge+=("$option=$value") ;;
	--max-age | --render | --timeout | --witness) net+=("$option=$value") ;;
	--sources) fetch+=("$option=$value") inputs+=("$value") ;;
	--judge | --max-calls | --max-tokens) judge+=("$option=$value") ;;
	--baseline | --labels)
		# Several programs read it, and a pipe can be read only once.
		if [[ -p $value ]]; then
			new_scratch
			cat -- "$value" >"$scratch" || exit 3
			value=$scratch
		fi
		[[ $option = --labels ]] && inputs+=("$value") || baselines+=("$value")
		review+=("$option=$value") ;;
	--level) text+=("$option=$value") ;;
	--fail-over | --fail-under) gates+=("$option=$value") ;;
	--html) html=$value ;;
	--records) records=$value ;;
	--allow-private | --archive | --brief | --cascade | --offline)
		usage "$option takes no argument" ;;
	*) usage "unknown option '$option'" ;;
	esac
	[[ $value ]] || usage "missing argument for $option"
done
[[ ${#files[@]} = 0 && -t 0 ]] && usage 'no report given'

is_among() {
	for each in "${@:2}"; do
		[[ $1 -ef $each ]] && return
	done
	false
}

# usage: check_output FILE PATTERN, which the first line of our own output has.
# A forgotten argument makes the first report of a glob the file to write.
check_output() {
	[[ $1 = - ]] && usage "standard output has the findings: name a file, not '-'"
	if [[ ${1,,} = *.md ]] || is_among "$1" "${files[@]}"; then
		usage "will not overwrite the report '$1'"
	elif is_among "$1" "${inputs[@]}"; then
		usage "will not overwrite the input '$1'"
	elif [[ -f $1 && -s $1 && $1 != /dev/@(fd/*|std*) ]] && ! grep -qE "$2" < <(head -n 1 -- "$1"); then
		usage "will not overwrite '$1', which is not from an earlier audit"
	elif [[ -d $1 || ! (-w $1 || (! -e $1 && -w $(dirname -- "$1")/)) ]]; then
		say "cannot write '$1': no such folder, or no file that you may write"
		exit 3
	fi
}
[[ $html && $records && $(realpath -m -- "$html") = "$(realpath -m -- "$records")" ]] &&
	usage '--html and --records name one file'
[[ $html ]] && check_output "$html" '^<!doctype html>$'
[[ $records ]] && check_output "$records" '"report_key":'

# usage: write FILE COMMAND ...
# What the file held is given up only once all of the new has been written.
write() {
	if [[ ! -s $1 || -L $1 || ! -w $(dirname -- "$1") ]]; then
		"${@:2}" >"$1"
	elif ! { "${@:2}" >"$1.part" && chmod --reference="$1" -- "$1.part" && mv -- "$1.part" "$1"; }; then
		rm -f -- "$1.part"
		false
	fi
}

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
	local said
	said=$("$bin/$1" "${@:2}" </dev/null 2>&1 >/dev/null)
	local ended=$?
	((ended < 2)) || { printf '%s\n' "$said" >&2; exit $((ended == 2 ? 2 : 3)); }
}
new_scratch
judged=$scratch
rehearse cite-judge "${judge[@]}"
rehearse cite-report "${review[@]}" "${text[@]}"
rehearse cite-summarize "${review[@]}" "${gates[@]}"

# The filters end with this script, even where it alone is killed.
tied=(setpriv --pdeathsig TERM --)
"${tied[@]}" "$bin/cite-extract" -- "${files[@]}" |
	"${tied[@]}" "$bin/cite-fetch" "${net[@]}" "${fetch[@]}" |
	"${tied[@]}" "$bin/cite-linkcheck" "${net[@]}" |
	"${tied[@]}" "$bin/cite-judge" --joint "${judge[@]}" >"$judged"
note "${PIPESTATUS[@]}"
[[ -s $judged ]] || exit $((status ? 3 : 0))

"$bin/cite-report" "${review[@]}" "${text[@]}" "$judged" || note 3
echo 2>/dev/null
"$bin/cite-summarize" --format table "${review[@]}" "${gates[@]}" "$judged" || note $?
if [[ $html ]]; then
	write "$html" "$bin/cite-report" --format html "${review[@]}" "$judged" || note 3
fi
# Last, since it may replace the baseline, which a failed audit has not earned.
if ((status)) && is_among "$records" "${baselines[@]}"; then
	say "the baseline '$records' stays as it was, since this audit did not pass"
elif [[ $records ]]; then
	write "$records" cat "$judged" || note 3
fi
exit "$status"
