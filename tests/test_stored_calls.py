"""What version 0.1.0 paid a provider for is still found in its cache.

stored/paid is such a cache, and never changes. Its server's address is part of each key, so these
are dry runs, which send nothing.
"""

import shutil

import pytest
from providers import OpenAI
from scripted_judge import QUOTE, SOURCE, pair
from support import ROOT, run

SERVER = "http://127.0.0.1:38453"
PAIR = pair(context="Ice [AB] <b> é", reference="Ref", source={"text": SOURCE, "title": "Ice"})


@pytest.fixture
def dry_run(tmp_path):
    cache = shutil.copytree(ROOT / "tests/stored/paid", tmp_path / "cache")

    def call(name, *args, stdin):
        options = ["--dry-run", "--cache", cache, *args]
        return run(name, *options, stdin=stdin, env=OpenAI.env(SERVER)).records[0]

    return call


def test_an_answer(dry_run):
    fact = dry_run("cite-judge", "--judge=openai:m", stdin=[PAIR])["fact"]
    assert (fact["verdict"], fact["evidence"]) == ("supported", [QUOTE])


def test_both_answers_of_the_paper_protocol(dry_run):
    options = ["--judge=anthropic:m", "--protocol=paper", "--effort=low"]
    judged = dry_run("cite-judge", *options, stdin=[PAIR])
    assert (judged["relevance"]["score"], judged["fact"]["score"]) == (1, 1)


def test_a_finished_report(dry_run):
    plan = dry_run("cite-research", "--model=anthropic:m", "--search=native", stdin="Why?\n")
    assert plan["finished"] == 1


def test_an_unfinished_report(dry_run):
    plan = dry_run("cite-research", "--model=openai:m", f"--search=searxng:{SERVER}", stdin="Why?")
    assert (plan["finished"], plan["max_tool_calls"]) == (0, 9)
