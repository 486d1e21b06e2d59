# Completion for fish, installed under the name of each program. The options
# come from that program's --help.

set -l program (status basename | string replace .fish '')
set -l help ($program --help 2>/dev/null | string collect)

# A description may be wrapped, or begin on the next line.
for row in (string replace -ra '\n {3,}' '  ' -- "$help")
    set -l part (string match -r -- '^  --([a-z-]+) ?(\S*) +(.*)' $row); or continue
    set -l takes
    switch $part[3]
        case ''
        case FILE
            set takes -rF
        case DIR
            set takes -xa '(__fish_complete_directories)'
        case '*'
            set -l words (string split '|' $part[3] | string match -rv '[A-Z]')
            set takes -xa "$words"
    end
    complete -c $program -l $part[2] -d (string replace -ra ' +' ' ' -- $part[4]) $takes
end
