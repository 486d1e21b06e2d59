"""The pairs to fit on, measured by the same code that cite-judge runs."""

import json
import os
import random
import subprocess
from pathlib import Path

import numpy as np
from damage import damage

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("CITE_BUILD", "build")
SEED = 2027
WIDTH = 768
HEADER_BYTES = 64 + 3 * 4

# How much each set counts: less where it is small, or its labels are known to be noisy.
SETS = {
    "wice": 1,
    "lfqa": 1,
    "gensearch": 1,
    "factcheck": 1,
    "expertqa": 0.6,
    "prose": 0.6,
    "citint": 0.3,
    "attreval": 0.2,
}
IDEOGRAPH_SET = "citecheck"
# These have many pairs on each topic, and long or model-labelled sources.
NOT_VARIED = ("prose", "citint")


def drive(name, records, *options):
    done = subprocess.run(
        [BUILD / "unit" / name, *options],
        input="".join(json.dumps(record) + "\n" for record in records).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def measure(pairs, *options):
    asked = ({key: pair.get(key) for key in ("claim", "context", "source")} for pair in pairs)
    measured = drive("features", asked, "--states", BUILD / "states", *options)
    return [pair | more for pair, more in zip(pairs, measured, strict=True)]


def states(pair):
    """A row for each token of the statement."""
    return np.fromfile(pair["states"], np.float32, offset=HEADER_BYTES).reshape(-1, WIDTH)


def model_digest(pair):
    return Path(pair["states"]).read_bytes()[:64].decode()


def mark_details(pairs):
    """Sets `detail` to the tokens where the statement differs from its twin."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "cite-tools"
    tokenizer = next(cache.glob("models/hub/*/DeBERTa-v3-base-mnli-fever-anli/*/tokenizer.json"))
    texts = ({"hypothesis": pair[key]} for pair in pairs for key in ("statement", "twin"))
    ids = [record["ids"][2:-1] for record in drive("tokenize", texts, "--tokenizer", tokenizer)]
    for pair, ours, theirs in zip(pairs, ids[::2], ids[1::2], strict=True):
        start = len(os.path.commonprefix([ours, theirs]))
        shared_end = len(os.path.commonprefix([ours[start:][::-1], theirs[start:][::-1]]))
        pair["detail"] = slice(start, min(max(len(ours) - shared_end, start + 1), start + 3))


def topic_of(pair):
    """The question or article that a pair comes from, or else its source's title."""
    return (pair.get("context") or pair["source"]["text"]).split("\n")[0]


def shuffled(pairs, count, rng):
    """Claims with the source of another question in their set."""

    for pair in rng.sample(pairs, count):
        others = [p for p in pairs if p["set"] == pair["set"] and p["topic"] != pair["topic"]]
        yield pair | {"source": rng.choice(others)["source"]}


class Corpus:
    def __init__(self, folder):
        def load(name):
            lines = (folder / f"{name}.jsonl").read_bytes().splitlines()
            return [
                pair | {"set": name, "topic": topic_of(pair)} for pair in map(json.loads, lines)
            ]

        self.natural = measure([pair for name in SETS for pair in load(name)])
        varied = [pair for pair in self.natural if pair["set"] not in NOT_VARIED]
        supported = [pair for pair in varied if pair["human"]["fact"]]
        self.damaged = measure(list(damage(supported, random.Random(SEED))))
        mark_details(self.damaged)
        # Papers of one field share many words, so they show how much of that is chance.
        papers = [pair for pair in self.natural if pair["set"] == "citint"]
        rng = random.Random(SEED)
        self.strangers = measure([*shuffled(varied, 200, rng), *shuffled(papers, 60, rng)])
        self.ideographs = measure(load(IDEOGRAPH_SET), "--multilingual")
