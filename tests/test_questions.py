"""The files that cite-research takes its questions from."""

import base64
import csv
import hashlib
import io
import itertools
import json
import random

import pytest
from support import SHARED, needs_shared, run

PROMPTS = ["Which is best: prompt, query, or question?", 'Is "冰" ice; or not?', "Why?"]
CANARY = "A CANARY FOR THESE TESTS"


def listed(*args, **options):
    return run("cite-research", "--list", *args, **options)


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def encoded(text, canary=CANARY):
    key = itertools.cycle(hashlib.sha256(canary.encode()).digest())
    return base64.b64encode(bytes(byte ^ next(key) for byte in text.encode())).decode()


NUMBERED = list(enumerate(PROMPTS, 1))
FORMS = {
    "lines": "\n".join(PROMPTS),
    "lines from Windows": "\ufeff\r\n" + " \r\n\r\n".join(PROMPTS) + "\r\n",
    "lines from an old Mac": "\r".join(["# Our questions", *PROMPTS]),
    "lines under a heading": "\n".join(["Questions", *PROMPTS]),
    "records": "\n".join(json.dumps({"prompt": prompt}) for prompt in PROMPTS),
    "another name": "\n".join(json.dumps({"question": p, "type": "hard"}) for p in PROMPTS),
    "an array": json.dumps([{"prompt": prompt} for prompt in PROMPTS], indent=2),
    "an array of strings": json.dumps(PROMPTS),
    "CSV": table([("id", "prompt"), *NUMBERED]),
    "one column": table([["Question"], *zip(PROMPTS)]),
    "semicolons": table(
        [["Our study", ""], [], ("ID", " Question "), *NUMBERED, ["", ""]], delimiter=";"
    ),
    "tabs": table([("Item no.", "Query"), *NUMBERED], delimiter="\t"),
    "joined files": table([("id", "prompt"), NUMBERED[0], ("id", "prompt"), *NUMBERED[1:]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_questions(form):
    records = listed(stdin=FORMS[form]).records
    assert [record["prompt"] for record in records] == PROMPTS
    assert len({record["id"] for record in records}) == 3


def test_a_line_like_a_heading_hides_no_question_above_it():
    assert len(listed(stdin="Why?\nQuery\nHow?\n").records) == 3


def test_a_remark_above_records_is_not_asked():
    done = listed(stdin="// exported today\n" + FORMS["records"], status=3)
    assert [record["prompt"] for record in done.records] == PROMPTS


def test_ids_are_kept_or_made_from_the_question():
    rows = table([("id", "prompt"), (7.0, "A?"), ("007", "B?"), ("", "C?")])
    made = hashlib.sha256(b"C?").hexdigest()[:16]
    assert [record["id"] for record in listed(stdin=rows).records] == [7, "007", made]
    assert listed(stdin="C?").records == [{"id": made, "prompt": "C?"}]


def test_browsecomp_is_decoded_and_its_answers_are_not():
    prompts = [*PROMPTS, "A long one,\nover two lines. " * 9]
    rows = [(encoded(prompt), encoded("The secret"), "Art", CANARY) for prompt in prompts]
    done = listed(stdin=table([("problem", "answer", "problem_topic", "canary"), *rows]))
    assert [record["prompt"] for record in done.records] == prompts
    assert all(set(record) == {"id", "prompt", "topic", "canary"} for record in done.records)


@needs_shared
def test_deepresearch_bench():
    path = SHARED / "data/reports/bench/queries.jsonl"
    assert listed(path).records == list(map(json.loads, path.read_text().splitlines()))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("q.csv", b"id,text\n1,Why?\n", "a column named 'prompt'"),
        ("q.csv", b"id,prompt\n1,\n", "q.csv:2: a row without a question"),
        ("q.csv", b'id,prompt\n1,"Why?\n2,How?\n', "never closed"),
        ("q.csv", f"problem,canary\n{encoded(PROMPTS[0])},other\n".encode(), "does not decode"),
        ("q.csv", b"problem,canary\nNot encoded?,c\n", "does not decode"),
        ("q.txt", "Où?\n".encode("latin-1"), "q.txt:1: not UTF-8"),
        ("q.txt", "Why?\n".encode("utf-16"), "UTF-16"),
        ("q.xlsx", b"PK\3\4 words\nmore words", "save it as CSV"),
        ("q.jsonl", b'{"prompt": "Why?\n', "q.jsonl:1: malformed JSON"),
        ("q.json", b'[{"prompt": "Why?"', "malformed JSON"),
    ],
)
def test_what_cannot_be_read_is_named_and_never_asked(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    done = listed(tmp_path / name, status=3)
    assert words in done.stderr and not done.records


def test_records_that_ask_nothing_pass_through():
    records = [{"id": 1, "prompt": 7}, {"type": "summary"}, {"id": 2, "prompt": "x" * 5_000_000}]
    env = {"OPENAI_BASE_URL": "none", "ANTHROPIC_BASE_URL": "none"}
    done = run(
        "cite-research", "--model=openai:m", "--search=native", stdin=records, env=env, status=3
    )
    assert done.records == records
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == ["-:1", "-:3"]


def test_a_draw_depends_on_the_seed_alone_and_holds_the_smaller_ones():
    def drawn(count, seed, lines):
        records = listed("--draw", count, "--seed", seed, stdin="\n".join(lines)).records
        assert {record["seed"] for record in records} == {seed}
        return [record["prompt"] for record in records]

    lines = [f"Question {number}?" for number in range(200)]
    twenty = drawn(20, 1, lines)
    assert len(twenty) == 20 and twenty == [line for line in lines if line in twenty]
    assert set(drawn(20, 1, random.Random(1).sample(lines, 200))) == set(twenty)
    assert set(drawn(5, 1, lines)) < set(twenty)
    assert len(set(drawn(20, 2, lines)) & set(twenty)) < 8
    assert drawn(999, 1, lines) == lines
