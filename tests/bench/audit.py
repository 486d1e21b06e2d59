"""A whole audit, as a reader runs it: 100 cited sentences and 30 real pages on loopback.

The claims are sentences of those pages. The model is already downloaded and packed. The first run
has an empty cache, and the others find the pages and the model's answers there.
"""

import gzip
import json
import random
import re
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from timing import DATA, ROOT, measure

sys.path.insert(0, str(ROOT / "tests"))
from servers import Server  # noqa: E402

SENTENCES, SOURCES = 100, 30


def sentences_of(page):
    return re.findall(
        r"(?:^|(?<=\. ))[A-Z][^.\n\"“”\[\]]{70,220}\.(?= [A-Z]|$)", page["text"], re.M
    )


def write_report(path, stack):
    folder = DATA / "pages" / "articles"
    pages = [json.loads(line) for line in (folder / "truth.jsonl").read_bytes().splitlines()]
    pages = random.Random(1).sample([p for p in pages if len(sentences_of(p)) >= 4], SOURCES)
    lines = ["# A report"]
    for n in range(SENTENCES):
        lines.append(f"{sentences_of(pages[n % SOURCES])[n // SOURCES][:-1]} [{n % SOURCES + 1}].")
    lines.append("## Sources")
    for n, page in enumerate(pages, 1):
        server = stack.enter_context(Server(f"127.0.0.{n}"))
        body = gzip.decompress((folder / page["file"]).read_bytes())
        lines.append(f"[{n}] {server.on('/article', body)}")
    path.write_text("\n\n".join(lines))


def main():
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        report = Path(scratch) / "report.md"
        write_report(report, stack)
        pair = json.dumps({"claim": "Ice floats.", "source": {"text": "Ice floats on water."}})
        one = f"echo '{pair}' | cite-judge --cache {scratch}/one"
        measure(one + "-first")
        print("cite-audit")
        print("  one pair through cite-judge {:6.2f} s {:5.0f} MB".format(*measure(one)))
        audit = f"no_proxy='*' cite-audit --allow-private --cache {scratch}/cache {report}"
        print("  with an empty cache         {:6.2f} s {:5.0f} MB".format(*measure(audit)))
        again = sorted(measure(audit) for _ in range(5))[2]
        print("  again                       {:6.2f} s {:5.0f} MB".format(*again))


if __name__ == "__main__":
    main()
