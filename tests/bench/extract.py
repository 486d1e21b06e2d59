"""cite-extract beside the cmark-gfm command, which only renders the same reports as HTML.

The reports are the 86 real ones of the evaluation data, in every dialect: once in one run, twenty
times over in one run, and each in a process of its own, where cat shows what starting costs.
cmark-gfm runs with no extension, which is its fastest. It needs Debian's cmark-gfm package.
"""

import shlex
import shutil
import sys

from timing import DATA, compare


def main():
    reports = sorted(DATA.glob("reports/*/*.md"))
    if not reports or not shutil.which("cmark-gfm"):
        sys.exit(f"needs the reports in {DATA}, and the cmark-gfm command")
    megabytes = sum(report.stat().st_size for report in reports) / 1e6
    enter = f"cd {shlex.quote(str(DATA / 'reports'))}; exec 2>/dev/null;"
    for title, times in ((f"{len(reports)} reports, {megabytes:.1f} MB", 1), ("20 times that", 20)):
        files = " */*.md" * times
        commands = {name: f"{enter} {name}{files}" for name in ("cite-extract", "cmark-gfm")}
        compare(title, commands, rounds=11)
    each = f"{enter} printf '%s\\0' */*.md | xargs -0 -n 1"
    commands = {name: f"{each} {name}" for name in ("cite-extract", "cmark-gfm", "cat")}
    compare("a process for each report", commands, rounds=11)


if __name__ == "__main__":
    main()
