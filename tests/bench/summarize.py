"""cite-summarize on a million judged records, beside jq computing one of its rates.

The records are made up from a seed: about 7,000 reports by five models, with every field that the
filters write. Their excerpts are cut to 300 characters, so that the file takes about 1 GB; a
second, shorter file has excerpts of the default 5,000, and a third is one report. jq streams with
`reduce`, in constant memory, and both programs must give the same count. Memory for each distinct
sentence and URL is the peak of the whole run, less that of a run on no input, over their number.
It needs jq and GNU time.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ROOT, compare, measure

sys.path.insert(0, str(ROOT / "tests"))
from audits import study  # noqa: E402

JQ = (
    "jq -nc 'reduce (inputs | .fact.score | select(. != null)) as $score"
    " ([0, 0]; [.[0] + $score, .[1] + 1])'"
)
PROSE = 'Ice, the page says, is "about 9% less dense" than water at 0 °C.\n' * 100


def write(path, count, excerpt):
    records = study(1, questions=count, models=[f"m{i}" for i in range(5)], sentences=90)
    with open(path, "w") as out:
        for record in itertools.islice(records, count):
            if record["type"] == "pair":
                record["context"] = PROSE[:80]
                record["source"] = record["link"] | {"title": "Ice", "text": PROSE[:excerpt]}
                record["fact"] |= {"p": 0.731, "evidence": [PROSE[:60]], "reason": PROSE[:50]}
            print(json.dumps(record, ensure_ascii=False, separators=(",", ":")), file=out)


def output(command):
    return json.loads(subprocess.run(command, shell=True, check=True, capture_output=True).stdout)


def peak_bytes(path, program="cite-summarize"):
    return measure(f"{program} {path} 2>/dev/null")[1] * 2**20


def race(title, path, rounds):
    ours = f"cite-summarize {path}"
    theirs = f"{JQ} {path}"
    commands = {
        "cite-summarize, every rate": ours,
        "  by model and depth": f"{ours} --by meta.model --by meta.depth",
        "  by host": f"{ours} --by host",
        "jq, Fact Check alone": f"{theirs} >{path}.jq",
    }
    compare(f"{title} ({path.stat().st_size / 1e6:.1f} MB)", commands, rounds)
    summary = output(ours)
    if output(f"cat {path}.jq") != [summary["fact_check"][count] for count in "kn"]:
        sys.exit("jq counts differently")
    return summary


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "records"
    write(path, 100, 5000)
    race("One report", path, rounds=21)
    write(path, 30_000, 5000)
    race("30,000 records with whole excerpts", path, rounds=3)
    write(path, 1_000_000, 300)
    summary = race("A million records", path, rounds=1)
    distinct = summary["sentences"] + summary["urls"]
    used = peak_bytes(path) - peak_bytes("/dev/null")
    print(f"  {used / distinct:.1f} bytes for each of {distinct:,} distinct sentences and URLs")
    print(f"  cite-report: {peak_bytes(path, program='cite-report') / 2**20:.0f} MB")
