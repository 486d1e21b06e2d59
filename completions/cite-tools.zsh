#compdef cite-audit cite-calibrate cite-extract cite-fetch cite-judge cite-linkcheck cite-report cite-research cite-summarize
# Completion for zsh. The options come from each program's --help.

local help row name argument action
local -a specs choices match mbegin mend

help=$(_call_program options ${words[1]} --help 2>/dev/null) || return

# A description may be wrapped, or begin on the next line.
for row in ${(f)${help//$'\n   ' ##/  }}; do
	[[ $row = (#b)'  '(--[a-z-]##)( [^ ]##|)' '##(*) ]] || continue
	name=$match[1] argument=${match[2]# }
	row=${${match[3]// ##/ }//(#b)([][\\])/\\$match[1]}
	case $argument in
	'') specs+=("${name}[$row]"); continue ;;
	FILE) action=_files ;;
	DIR) action=_directories ;;
	*'|'*) choices=(${${(s:|:)argument}:#*[A-Z]*}) action="($choices)" ;;
	*) action=' ' ;;
	esac
	specs+=("*$name=[$row]:${argument//:/\\:}:$action")
done

_arguments -S $specs '*:file:_files'
