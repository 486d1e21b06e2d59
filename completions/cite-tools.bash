# shellcheck shell=bash
# Completion for bash. The options come from each program's --help.

_cite_tools() {
	local program=${1/#\~\//$HOME/} word=$2 option=$3 help argument
	help=$("$program" --help 2>/dev/null) || return

	# Bash breaks --format=csv into three words.
	[[ $option = = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
	[[ $help =~ $'\n  '"$option "([^[:space:]]+) ]] && argument=${BASH_REMATCH[1]}

	COMPREPLY=()
	case ${argument-}:$word in
	:-*) mapfile -t COMPREPLY < <(compgen -W \
		"$(sed -nE 's/^  (--[a-z-]+).*/\1/p' <<<"$help")" -- "$word") ;;
	:* | FILE:*) compopt -o default ;;
	DIR:*) compopt -o dirnames ;;
	*) mapfile -t COMPREPLY < <(compgen -X '*[[:upper:]]*' -W \
		"${argument//|/ }" -- "$word") ;;
	esac
}

complete -F _cite_tools \
	cite-{audit,calibrate,extract,fetch,judge,linkcheck,report,research,summarize}
