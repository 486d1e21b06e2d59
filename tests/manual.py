"""Reading what the programs say of themselves: their --help and their manual pages."""

import functools
import re

from support import ROOT, run

NAMES = sorted(source.stem for source in ROOT.glob("cmd/*"))
PAGES = sorted(page.name for page in ROOT.glob("man/*"))


@functools.cache
def options(name):
    """{option: its argument, or ""}, from --help."""
    return dict(re.findall(r"^  (--[a-z-]+) ?(\S*)", run(name, "--help").text, re.M))


def choices(argument):
    """The words of a choice, as in json|table or HOST|none."""
    return [word for word in argument.split("|") if word.islower()]


def source(page):
    return (ROOT / "man" / page).read_text()


def flags(text):
    return {f"-{flag}" for flag in re.findall(r"\bFl (-[a-z][a-z-]*)", text)}


def examples(page):
    """The shell scripts under EXAMPLES."""
    section = source(page).partition(".Sh EXAMPLES\n")[2].partition("\n.Sh ")[0]
    blocks = re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed$", section, re.M | re.S)
    return [block.replace("\\&", "").replace("\\e", "\\") for block in blocks]
