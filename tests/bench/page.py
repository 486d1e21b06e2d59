"""Saved pages to main text, beside trafilatura and resiliparse.

The 331 content pages of the evaluation data are unpacked into files and each is listed ten times.
cite-fetch reads them through --sources and writes all their text. Each peer reads the same files in
a pool of one process a core and writes its text as NDJSON: trafilatura with its defaults, and
resiliparse with main_content. resiliparse is spared its slow detection of the encoding, and assumes
UTF-8. Start-up is included. trafilatura, which is far slower, runs once on one listing of each
page, beside cite-fetch on the same.
"""

import gzip
import json
import tempfile
from pathlib import Path

from timing import DATA, compare, peer_python

SETS = ("articles", "wcxb", "snippets", "readability")
REPEATS = 10

PEER = """
import json, multiprocessing, os, sys
{setup}

def read(line):
    row = json.loads(line)
    with open(row["file"], "rb") as file:
        body = file.read()
    return json.dumps({{"url": row["url"], "text": {text}}}, ensure_ascii=False)

with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
    for record in pool.imap(read, sys.stdin, 16):
        print(record)
"""
PEERS = {
    "trafilatura": PEER.format(setup="import trafilatura", text="trafilatura.extract(body)"),
    "resiliparse": PEER.format(
        setup="from resiliparse.extract.html2text import extract_plain_text\n"
        "from resiliparse.parse.html import HTMLTree",
        text="extract_plain_text(HTMLTree.parse_from_bytes(body), main_content=True)",
    ),
}


def unpack(folder):
    for name in SETS:
        for packed in sorted((DATA / "pages" / name).glob("*.html.gz")):
            file = folder / packed.stem
            file.write_bytes(gzip.decompress(packed.read_bytes()))
            yield file


def race(folder, files, peer, rounds):
    sources, urls, script = folder / "sources", folder / "urls", folder / f"run_{peer}.py"
    rows = [{"url": f"https://example.org/page/{n}", "file": str(f)} for n, f in enumerate(files)]
    sources.write_text("".join(json.dumps(row) + "\n" for row in rows))
    urls.write_text("".join(json.dumps({"url": row["url"]}) + "\n" for row in rows))
    script.write_text(PEERS[peer])
    python = peer_python("trafilatura", "lxml_html_clean", "resiliparse")
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    ours = f"cite-fetch --offline --cache {folder}/cache --max-chars 0 --sources {sources} {urls}"
    commands = {"cite-fetch": ours, peer: f"{python} {script} <{sources}"}
    compare(f"{len(files)} pages, {megabytes:.0f} MB", commands, rounds)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = list(unpack(folder))
        race(folder, files, "trafilatura", rounds=1)
        race(folder, files * REPEATS, "resiliparse", rounds=3)


if __name__ == "__main__":
    main()
