"""Files that release 0.1.0 wrote, which every later one must read. Never write them anew.

summary.jsonl is of judged.jsonl, and partial.jsonl of its odd lines, both with the options below.
The review page saved labels.jsonl, and labels.csv is a sample's sheet with the same labels.
"""

import json

import pytest
from support import ROOT, run

STORED = ROOT / "tests" / "stored"
JUDGED = STORED / "judged.jsonl"


def summaries(records, labels="labels.jsonl"):
    options = ["--by=meta.model", "--labels", STORED / labels, "--baseline", JUDGED]
    return run("cite-summarize", *options, stdin=records).records


def assert_as_released(found):
    released = map(json.loads, (STORED / "summary.jsonl").read_text().splitlines())
    for now, then in zip(found, released, strict=True):
        assert {name: now[name] for name in then} == then


@pytest.mark.parametrize("labels", ["labels.jsonl", "labels.csv"])
def test_records_and_labels_give_the_same_summary(labels):
    assert_as_released(summaries(JUDGED.read_bytes(), labels))


def test_a_partial_summary_merges_with_the_rest_of_its_records():
    rest = b"".join(JUDGED.read_bytes().splitlines(keepends=True)[1::2])
    assert_as_released(summaries((STORED / "partial.jsonl").read_bytes() + rest))
