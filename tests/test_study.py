"""examples/study, against one scripted server for every provider."""

import contextlib
import csv
import json
import os
import re
import signal
import subprocess

import pytest
from agents import OpenAITools, search
from providers import Anthropic, OpenAI
from servers import Reply
from support import ROOT, environment
from test_questions import CANARY, encoded, table

MAKEFILE = ROOT / "examples/study/Makefile"
TRUE, FALSE = "Ice is less dense than water", "Ice sinks in water"


class Study:
    """Three models, of which `own:` cites nothing. At depth 3, one sentence in two is false."""

    def __init__(self, server, folder):
        self.server, self.folder, self.out = server, folder, folder / "results"
        questions = [json.dumps({"id": n, "prompt": f"Open question {n}?"}) for n in range(5)]
        rows = [(encoded(f"Hidden question {n}?"), encoded("x"), "Art", CANARY) for n in range(5)]
        header = ("problem", "answer", "problem_topic", "canary")
        (folder / "query.jsonl").write_text("\n".join(questions))
        (folder / "browse_comp_test_set.csv").write_text(table([header, *rows]))
        page = server.on("/ice", f"<p>{TRUE}, and so it floats on lakes and on the sea.")
        self.link = f"([Ice]({page}))"
        server.on("/search", {"results": [{"url": page}]})
        server.on("/v1/responses", self.respond)
        server.on("/gemini/chat/completions", self.chat)
        server.on("/own/chat/completions", OpenAI.reply("I know nothing."))
        server.on(OpenAI.path, self.judge)
        self.variables = {
            "MODELS": "openai:big gemini:pro-1.5 own:lab/tiny:8b",
            "DEPTH": 1,
            "DEPTHS": "1 3",
            "DRAW": 2,
            "SEED": 7,
            "PROTOCOL": "paper",
            "SEARXNG": server.url,
            "FETCH_OPTIONS": "--allow-private --witness=none",
            "RESEARCH_OPTIONS": "--call-retries=0",
        } | {f"{name}.url": f"{server.url}/{name}" for name in ("gemini", "openrouter", "own")}

    def report(self, depth):
        return f"{TRUE} {self.link}.\n\n" + f"{FALSE} {self.link}." * (depth > 1)

    def respond(self, request):
        depth = request.json["max_tool_calls"]
        text = {"type": "message", "content": [{"type": "output_text", "text": self.report(depth)}]}
        calls = [{"type": "web_search_call", "status": "completed"}] * depth
        return {"object": "response", "status": "completed", "output": [*calls, text]}

    def chat(self, request):
        if "tool_choice" in request.json:
            return OpenAI.reply(self.report(len(OpenAITools.results(request))))
        return OpenAITools.calling(search("ice"))

    @staticmethod
    def judge(request):
        wrong = FALSE.encode() in request.body and "# Support" in OpenAI.system(request)
        return OpenAI.reply({"explanation": "So it says.", "score": "0" if wrong else "1"})

    def start(self, *targets, **changes):
        variables = [f"{name}={value}" for name, value in (self.variables | changes).items()]
        keys = Anthropic.env(self.server.url) | {"OPENAI_API_KEY": "key-of-openai"}
        return subprocess.Popen(
            ["make", "-s", "-j4", "-f", MAKEFILE, *targets, *variables],
            cwd=self.folder,
            env=environment(**keys, GEMINI_API_KEY="key-of-gemini", MAKEFLAGS=None, MAKELEVEL=None),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def make(self, *targets, status=0, **changes):
        process = self.start(*targets, **changes)
        said = process.communicate(timeout=600)[0]
        assert process.returncode == status, said
        return said

    def paid(self):
        return [r for r in self.server.requests if r.method == "POST"]


def rows_of(markdown):
    """Each row's cells, without their intervals."""
    lines = [line for line in markdown.splitlines() if line.startswith("|")][2:]
    return [[cell.split()[0] for cell in line.split("|")[1:-1]] for line in lines]


@pytest.fixture
def study(server, tmp_path):
    return Study(server, tmp_path)


BY_DEPTH = [
    ["gemini:pro-1.5", "searxng", "1", "100.0", "1.0", "4", "100.0", "100.0", "100.0", "100.0"],
    ["gemini:pro-1.5", "searxng", "3", "100.0", "3.0", "8", "100.0", "100.0", "50.0", "100.0"],
    ["openai:big", "native", "1", "100.0", "1.0", "4", "100.0", "100.0", "100.0", "100.0"],
    ["openai:big", "native", "3", "100.0", "3.0", "8", "100.0", "100.0", "50.0", "100.0"],
]


def test_one_make_gives_the_tables_and_the_chart(study):
    study.make()
    by_model, by_depth = ((study.out / f"by-{by}.md").read_text() for by in ("model", "depth"))
    mute = ["own:lab/tiny:8b", "searxng", "1", "0.0", "0.0", "0", "-", "-", "-", "-"]
    assert rows_of(by_model) == [BY_DEPTH[0], BY_DEPTH[2], mute]
    assert rows_of(by_depth) == BY_DEPTH

    pair = json.loads((study.out / "3/openai_big.judged.jsonl").read_text().splitlines()[0])
    assert pair["source"]["protocol"] == pair["protocol"] == "paper"
    for words in ("Protocol: paper", pair["meta"]["prompt_hash"], "Questions: 4 ", "seed 7"):
        assert words in by_model and words in by_depth
    with (study.out / "by-depth.csv").open() as file:
        assert [row["fact_check.k"] for row in csv.DictReader(file)] == ["4"] * 4
    assert "gemini:pro-1.5" in (study.out / "by-depth.html").read_text()

    assert sum(b"Hidden question" in r.body for r in study.paid() if "/own/" in r.path) == 2
    keys = {(r.path.split("/")[1], r.headers["Authorization"]) for r in study.paid()}
    assert keys == {
        ("v1", "Bearer key-of-openai"),
        ("gemini", "Bearer key-of-gemini"),
        ("own", None),
    }


def test_only_what_a_change_touches_is_made_again(study):
    def ages():
        return {path: path.stat().st_mtime_ns for path in study.out.rglob("*") if path.is_file()}

    study.make(DEPTHS="")
    before, paid = ages(), len(study.paid())
    study.make(DEPTHS="")
    assert (ages(), len(study.paid())) == (before, paid)

    assert len(rows_of(study.make(DEPTHS="", MODELS="openai:big"))) == 1
    assert "Questions: 6 " in study.make(DEPTHS="", MODELS="openai:big", DRAW=3)
    assert len(study.paid()) == paid + 2


def test_the_cache_alone_gives_the_tables_again(study):
    study.make()
    asked = len(study.server.requests)
    study.make(OUT="again", FETCH_OPTIONS="--allow-private --offline")
    assert (study.folder / "again/by-depth.md").read_text() == (
        study.out / "by-depth.md"
    ).read_text()
    assert len(study.server.requests) == asked


def test_the_plan_bounds_the_calls_and_makes_none(study):
    def total(plan):
        return [int(n) for n in re.search(r"^all +(.*)", plan, re.MULTILINE)[1].split()]

    reports, least, most, _ = total(study.make("plan"))
    assert (reports, least, most) == (20, 20, 8 + 4 * (3 + 5 + 3)) and not study.server.requests
    study.make("sources")
    written = len(study.paid())
    assert least <= written <= most

    plan = study.make("plan")
    assert total(plan) == [0, 0, 0, 0] and len(study.paid()) == written
    study.make()
    assert 0 < len(study.paid()) - written <= int(re.search(r"would use (\d+) calls", plan)[1])


@pytest.mark.parametrize("path", ["/gemini/chat/completions", "/ice", OpenAI.path])
def test_a_killed_study_leaves_no_half_written_target_and_resumes(study, path):
    def kill(_):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    (usual,) = study.server.scripts[path]
    study.server.on(path, kill, usual)
    process = study.start()
    process.communicate()
    assert process.returncode == -signal.SIGKILL and list(study.out.rglob("*.part"))
    left = {path: path.read_bytes() for path in study.out.rglob("*.jsonl")}

    study.make()
    assert rows_of((study.out / "by-depth.md").read_text()) == BY_DEPTH
    assert all(path.read_bytes() == content for path, content in left.items())
    assert not list(study.out.rglob("*.part"))


def test_a_providers_failure_stops_the_tables_until_it_is_accepted(study):
    def flaky(request):
        return Reply("", 500) if b"Hidden" in request.body else study.respond(request)

    study.server.on("/v1/responses", flaky)
    study.variables |= {"MODELS": "openai:big", "DEPTHS": ""}
    assert "answered 500" in study.make(status=2) and not (study.out / "by-model.md").exists()

    accepted = study.make(INCOMPLETE="accept")
    assert "no fault of the model's: 2 reports" in accepted
    assert rows_of(accepted)[0][3:6] == ["100.0", "1.0", "2"]

    study.server.on("/v1/responses", study.respond)
    assert rows_of(study.make()) == [BY_DEPTH[2]]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"QUESTIONS": "lost.csv"}, "no file lost.csv"),
        ({"JUDGE": "local"}, "needs an LLM"),
        ({"PROTOCOL": "Paper"}, "default or paper"),
        ({"MODELS": "nobody:m"}, "unknown model"),
    ],
)
def test_mistakes_are_named_before_any_call(study, change, words):
    assert words in study.make(status=2, **change) and not study.server.requests


def test_the_demonstration_needs_no_key_and_says_that_it_is_scripted(study):
    study.variables = {}
    by_model, by_depth = study.make("demo").split("## By ")[1:]
    assert "SCRIPTED" in by_model and "SCRIPTED" in by_depth and not study.server.requests
    assert [row[3] for row in rows_of(by_model)] == ["100.0", "100.0", "16.7"]
    hasty = [float(row[8]) for row in rows_of(by_depth)[3:]]
    assert hasty == [75.0, 54.5, 16.7]
    assert (study.folder / "demo-results/by-depth.html").exists()
