"""cite-linkcheck beside lychee, on 2,000 links.

They lie on 400 loopback hosts, each of which answers after 300 ms with a page of 30 kB. Both
programs run with their defaults and must find every link alive; ours starts with an empty cache,
and reads, parses and keeps every page. The server shares the machine. lychee comes from PATH, or
else from conda-forge through micromamba.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from loopback import HOSTS, serve
from timing import BUILD, compare

LINKS, DELAY = 2000, 0.3
MENU = "".join(f"<li><a href=/section/{n}>Section {n}</a></li>" for n in range(150))
STORY = "".join(
    f"<p>Core {n} came from <b>{n * 7} metres</b> down, where the ice is old enough to hold air"
    " that no one has breathed, and it was cut into lengths that two people could carry.</p>"
    for n in range(130)
)
PAGE = f"<title>Cores</title><nav><ul>{MENU}</ul></nav><article>{STORY}</article>".encode()


def lychee():
    installed = BUILD / "lychee" / "bin" / "lychee"
    if not shutil.which("lychee") and not installed.exists():
        command = "micromamba create --quiet --yes --channel conda-forge lychee --prefix"
        subprocess.run([*command.split(), BUILD / "lychee"], check=True)
    return shutil.which("lychee") or installed


def main():
    hosts = serve(lambda _: PAGE, DELAY)
    urls = [f"{hosts[n % HOSTS]}/page/{n}" for n in range(LINKS)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "links.txt").write_text("\n".join(urls))
        Path(folder, "links.jsonl").write_text("\n".join(json.dumps({"url": url}) for url in urls))
        ours = f"cite-linkcheck --allow-private --cache $(mktemp -dp {folder}) {folder}/links.jsonl"
        theirs = f"{lychee()} --no-progress --format json {folder}/links.txt"
        compare(
            f"{LINKS} links on {HOSTS} hosts that answer in {DELAY * 1000:.0f} ms",
            {
                "cite-linkcheck": f"{ours} | grep -c '\"works\":true' | grep -x {LINKS}",
                "lychee": f"{theirs} | grep '\"successful\": {LINKS},'",
            },
            rounds=3,
        )


if __name__ == "__main__":
    main()
