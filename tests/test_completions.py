"""Each shell completes what --help lists."""

import contextlib
import os
import pty
import shlex
import shutil
import subprocess

import pytest
from manual import NAMES, choices, options
from recipes import recipe
from support import ROOT, environment

COMPLETIONS = ROOT / "completions"
END = "END-OF-MATCHES"

# Tab puts every match on the line, and ^T moves its arguments to $MATCHES.
BASH = f"""
source {shlex.quote(str(COMPLETIONS))}/cite-tools.bash
bind 'TAB: insert-completions'
bind -x '"\\C-t": printf "%s\\n" ${{READLINE_LINE#* }} {END} >>"$MATCHES"; READLINE_LINE='
"""

ZSH = f"""
fpath=($PWD/../functions $fpath)
autoload compinit && compinit -u -D
bindkey -e
zstyle ':completion:*' completer _all_matches _complete
zstyle ':completion:*' insert true
show() {{ print -l -- ${{(Q)${{(z)BUFFER#* }}}} {END} >>$MATCHES; BUFFER= }}
zle -N show && bindkey '^t' show
"""

FISH = f"""
set fish_complete_path (realpath ..)
for line in $argv
    string split ' ' -- $line | sed '1d; $d'
    complete -C $line | cut -f 1
    echo {END}
end
"""


def type_into(command, keys, folder):
    """What a shell on a terminal wrote to $MATCHES as the keys were typed."""
    matches = folder.parent / "matches"
    env = environment(MATCHES=matches, TERM="xterm", HOME=folder.parent, ZDOTDIR=None)
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **streams):
        os.close(theirs)
        with open(ours, "r+b", buffering=0) as terminal:
            # Keys that come before the prompt would be cooked by the terminal.
            shown = b""
            while b"ready>" not in shown:
                shown += terminal.read(4096)
            terminal.write(f"{keys}exit\n".encode())
            # Reading fails once the shell has closed its end.
            with contextlib.suppress(OSError):
                while terminal.read(4096):
                    pass
    return matches.read_text()


def bash(lines, folder):
    (folder.parent / "rc").write_text(BASH + "PS1='ready>'\n")
    keys = "".join(f"{line}\t\x14" for line in lines)
    return type_into(["bash", "--rcfile", folder.parent / "rc", "-i"], keys, folder)


def zsh(lines, folder):
    (folder.parent / "functions").mkdir()
    shutil.copy(COMPLETIONS / "cite-tools.zsh", folder.parent / "functions/_cite-tools")
    (folder.parent / ".zshrc").write_text(ZSH + "PS1='ready>'\n")
    return type_into(["zsh", "-d", "-i"], "".join(f"{line}\t\x14" for line in lines), folder)


def fish(lines, folder):
    for name in NAMES:
        shutil.copy(COMPLETIONS / "cite-tools.fish", folder.parent / f"{name}.fish")
    env = {"HOME": folder.parent}
    return recipe("fish", "--no-config", "-c", FISH, *lines, cwd=folder, env=env).text


@pytest.fixture(params=[bash, zsh, fish])
def complete(request, tmp_path):
    """{line: the words that its last word is completed to}, in a folder with two entries."""
    if not shutil.which(request.param.__name__):
        pytest.skip(f"no {request.param.__name__}")
    folder = tmp_path / "work"
    (folder / "pages").mkdir(parents=True)
    (folder / "report.md").touch()

    def completed(lines):
        found = request.param(lines, folder).split(f"{END}\n")[:-1]
        return {
            line: {word.rstrip("=/") for word in words.split()[len(line.split(" ")) - 2 :]}
            for line, words in zip(lines, found, strict=True)
        }

    return completed


def test_every_option_and_every_choice_is_offered(complete):
    expected = {f"{name} --": set(options(name)) for name in NAMES}
    for name in NAMES:
        for option, argument in options(name).items():
            if "|" in argument:
                expected[f"{name} {option} "] = set(choices(argument))
    assert complete(expected) == expected


def test_files_and_folders_are_offered_only_where_they_fit(complete):
    expected = {
        "cite-audit ": {"pages", "report.md"},
        "cite-audit --offline r": {"report.md"},
        "cite-audit --labels ": {"pages", "report.md"},
        "cite-audit --labels a --lab": {"--labels"},
        "cite-fetch --cache ": {"pages"},
        "cite-fetch --retries ": set(),
        "cite-report --format=h": {"--format=html"},
    }
    assert complete(expected) == expected
