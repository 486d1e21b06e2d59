"""Every filter through every way of calling it: on one report, on a usual job, and on ten times it.

  file      one process, and one file for all the reports
  pipe      the same on standard input
  xargs     a process for each report, two at a time
  parallel  parallel --pipe with its defaults; summaries go through their partial form

The reports are real ones, drawn with a seed. The large job has each report of the usual one ten
times, under other names and URLs. Those lead to 400 loopback hosts, which answer at once with real
pages from a server that shares the machine. Each filter reads what the one before it wrote.

A "cold" run starts with an empty cache. The model is far slower than all else, so cold judging has
one pair for each report, and cached judging has those pairs over and over. The cached audit has
copies of one report. The last columns are the factors by which ten times the input multiplies the
time and the memory of the largest process. ONLY=WORD keeps the rows that have that word.
"""

import gzip
import itertools
import json
import os
import random
import subprocess
import tempfile
import zlib
from pathlib import Path

from loopback import HOSTS, serve
from timing import DATA, measure

SIZES = (1, 30, 300)
NET = "--allow-private --witness none --render never"
COLD = "--cache $cold"
WARM = "--cache ../cache"
DOORS = {
    "file": "{command} {stage}",
    "pipe": "cat {stage} | {command}",
    "xargs": "printf '%s\\n' {stage}.d/* | xargs -n 1 -P 2 {command}",
    "parallel": "parallel --will-cite --pipe {command} <{stage}",
}
WHOLE = ("file", "pipe", "xargs")
# The name of a row, its command, the stage that it reads, and its doors.
ROWS = [
    ("extract", "cite-extract", "reports", DOORS),
    ("fetch, cold", f"cite-fetch {NET} {COLD}", "pairs", DOORS),
    ("fetch, cached", f"cite-fetch {NET} {WARM}", "pairs", DOORS),
    ("linkcheck, cached", f"cite-linkcheck {NET} {WARM}", "pairs", DOORS),
    ("linkcheck, after fetch", f"cite-linkcheck {NET} {WARM}", "fetched", DOORS),
    ("judge, cold", f"cite-judge {COLD}", "few", DOORS),
    ("judge, cached", f"cite-judge {WARM}", "repeated", DOORS),
    ("summarize", "cite-summarize --by host", "judged", WHOLE),
    ("summarize", "cite-summarize --format partial | cite-summarize", "judged", ["parallel"]),
    ("report, text", "cite-report", "judged", WHOLE),
    ("report, html", "cite-report --format html", "judged", WHOLE),
    ("report, sarif", "cite-report --format sarif", "judged", WHOLE),
    ("calibrate", "cite-calibrate", "labelled", ["file", "pipe"]),
    ("calibrate, sample", "cite-calibrate --sample 50", "judged", ["file", "pipe"]),
    ("audit, cached", f"cite-audit --offline {WARM}", "copies", WHOLE),
]


def through(command, records):
    text = "".join(json.dumps(record) + "\n" for record in records).encode()
    done = subprocess.run(command, shell=True, input=text, stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def save(stage, records):
    """Writes them to one file, and to a file for each report."""
    Path(f"{stage}.d").mkdir()
    with open(stage, "w") as whole:
        for name, group in itertools.groupby(records, lambda r: r.get("report", r.get("id"))):
            text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in group)
            whole.write(text)
            Path(f"{stage}.d", name).write_text(text)
    return records


def draw_reports(count):
    paths = random.Random(1).sample(sorted(DATA.glob("reports/*/*.md")), SIZES[1])
    texts = itertools.cycle(path.read_text() for path in paths)
    return [{"id": f"r{n}", "article": next(texts)} for n in range(count)]


def on_loopback(record, hosts):
    if not record.get("url"):
        return record
    number = zlib.crc32((record["report"] + record["url"]).encode())
    return record | {"url": f"{hosts[number % HOSTS]}/{number}"}


def prepare(count, hosts):
    """Writes each stage's input to the current folder, and warms the cache."""
    reports = save("reports", draw_reports(count))
    extracted = through("cite-extract 2>/dev/null", reports)
    pairs = save("pairs", [on_loopback(r, hosts) for r in extracted])
    fetched = through(f"cite-fetch {NET} {WARM}", pairs)
    checked = through(f"cite-linkcheck {NET} {WARM}", save("fetched", fetched))
    readable = [r for r in checked if r.get("source", {}).get("text")]
    few = save("few", list({r["report"]: r for r in readable}.values()))
    for record, like in zip(readable, itertools.cycle(few[: SIZES[1]])):
        record.update({key: like.get(key) for key in ("claim", "context", "cell", "source")})
    judged = save("judged", through(f"cite-judge {WARM}", save("repeated", checked)))
    save("labelled", [r | {"human": {"fact": n % 2}} for n, r in enumerate(judged)])

    cited = [f"{r['claim']} ([source]({r['url']}))" for r in few[:1] + readable[:29]]
    save("copies", [{"id": r["id"], "article": "\n\n".join(cited)} for r in reports])
    measure(f"cite-audit --allow-private {WARM} copies.d/r0")
    print(f"  {count} reports: {len(pairs)} records, {len({r['url'] for r in readable})} pages")


def cost(command, size):
    """The best of a few runs, for jobs so short that a run is noisy."""
    runs = []
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < 1:
        with tempfile.TemporaryDirectory(dir=".") as cold:
            setting = f"cold={os.path.abspath(cold)}; cd {size}; exec 2>/dev/null"
            runs.append(measure(f"{setting}; {command}"))
    return min(runs)


def main():
    pages = [gzip.decompress(f.read_bytes()) for f in sorted(DATA.glob("pages/articles/*.gz"))]
    hosts = serve(lambda path: pages[zlib.crc32(path) % len(pages)])
    for size in SIZES:
        os.mkdir(str(size))
        os.chdir(str(size))
        prepare(size, hosts)
        os.chdir("..")
    print(f"  {'':32}{''.join(f'{size:>17}' for size in SIZES)}     time  memory")
    for name, command, stage, doors in ROWS:
        first, _, last = command.partition(" | ")
        for door in doors:
            if os.environ.get("ONLY", "") not in f"{name} {door}":
                continue
            line = DOORS[door].format(command=first, stage=stage) + (last and f" | {last}")
            costs = [cost(line, size) for size in SIZES]
            cells = "".join(f"{seconds:8.3f} s {peak:3.0f} MB" for seconds, peak in costs)
            factors = "".join(f"{b / a:8.1f}" for a, b in zip(*costs[1:], strict=True))
            print(f"  {name:23}{door:9}{cells} {factors}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
