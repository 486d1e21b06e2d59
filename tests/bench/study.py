"""study.py [QUESTIONS]: examples/study at the published size, 14 models by 130 questions.

Everything outside our programs is scripted, over loopback. Each "model" makes 6 tool calls, three
at a time, and writes 40 cited sentences. They come from 4,000 pages of 25 kB on 40 hosts.

NO MODEL JUDGES THESE PAIRS. The judge is cite-judge --judge openai:, and the script that answers
it calls a claim supported when the excerpt has it word for word. So the time is that of our own
work, with no wait for a provider or the web. The script shares the processors, and so the
processor time of our programs is given too. A run of a tenth of the size shows how memory grows.

The embedded judge is timed apart, on pairs of the evaluation data where that is present, and the
cost of a million citations is worked out from the two rates. The whole takes a few minutes.
"""

import contextlib
import csv
import json
import os
import random
import resource
import shlex
import sys
import tempfile
from functools import cache
from itertools import islice
from pathlib import Path

from timing import DATA, ROOT, measure

sys.path.append(str(ROOT / "tests"))
from servers import Server  # noqa: E402

MODELS, DEPTH, SENTENCES, HOSTS, PAGES = 14, 6, 40, 40, 4000
WRONG = 0.3
JUDGED_APART = 100
SUBJECTS = ["harbour", "railway", "library", "foundry", "orchard", "reservoir", "market", "school"]


def fact(page, number, error=0):
    chance = random.Random(page * 1000 + number)
    town = "".join(chance.choices(["al", "bor", "cas", "dun", "el", "for", "gan", "hol"], k=4))
    return (
        f"The {chance.choice(SUBJECTS)} of {town.title()} employed"
        f" {chance.randint(20, 9000) + error} people in {chance.randint(1850, 2020)},"
        " by the count of its own yearly report"
    )


@cache
def page_text(page):
    return f"<title>Survey {page}</title>" + "".join(f"<p>{fact(page, n)}." for n in range(250))


class World:
    def __init__(self, stack):
        self.hosts = [stack.enter_context(Server(f"127.0.0.{n + 1}")) for n in range(HOSTS)]
        for host in self.hosts:
            host.on("*", lambda request: page_text(int(request.path[1:])))
            host.requests = Forgetful()
        self.url = self.hosts[0].url
        self.hosts[0].on("/search", self.search)
        self.hosts[0].on("/own/chat/completions", self.write)
        self.hosts[0].on("/v1/chat/completions", self.judge)

    def address(self, page):
        return f"{self.hosts[page % HOSTS].url}/{page}"

    def search(self, request):
        pages = random.Random(request.path).sample(range(PAGES), 10)
        return {"results": [{"url": self.address(p), "content": fact(p, 0)} for p in pages]}

    def write(self, request):
        asked = request.json
        question = asked["messages"][1]["content"]
        chance = random.Random(f"{asked['model']} {question} {len(asked['messages'])}")
        pages = chance.sample(range(PAGES), 10)
        if "tool_choice" in asked:
            cited = [(chance.choice(pages), chance.randrange(250)) for _ in range(SENTENCES)]
            lines = [
                f"{fact(page, number, chance.random() < WRONG)} ([Survey]({self.address(page)}))."
                for page, number in cited
            ]
            return completion(content="\n\n".join(lines))
        calls = [{"name": "search", "arguments": {"query": question}}]
        calls += [{"name": "read_page", "arguments": {"url": self.address(p)}} for p in pages[:2]]
        return completion(tool_calls=[{"function": call} for call in calls])

    @staticmethod
    def judge(request):
        asked = json.loads(request.json["messages"][1]["content"])

        def answer(claim):
            found = claim in asked["source"]["text"]
            reasons = {"relevant_reason": "Scripted.", "relevant": "yes", "reason": "Scripted."}
            return reasons | {
                "quotes": [claim] * found,
                "verdict": "supported" if found else "absent",
            }

        if "claim" in asked:
            return completion(content=json.dumps(answer(asked["claim"])))
        answers = {name: answer(one["claim"]) for name, one in asked.items() if "claim" in one}
        return completion(content=json.dumps(answers))


class Forgetful(list):
    def append(self, _):
        pass


def completion(**message):
    return {"choices": [{"message": message, "finish_reason": "stop"}]}


def cost(command):
    """Seconds, processor seconds, and the peak megabytes of its largest process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds, megabytes = measure(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, sum(after[:2]) - sum(before[:2]), megabytes


def run_study(world, folder, questions):
    """Prints its costs, and returns processor seconds and bytes for each pair."""
    folder.mkdir()
    (folder / "questions").write_text("".join(f"What of survey {n}?\n" for n in range(questions)))
    variables = {
        "MODELS": " ".join(f"own:scripted-{n}" for n in range(MODELS)),
        "DEPTH": DEPTH,
        "DEPTHS": DEPTH,
        "QUESTIONS": "questions",
        "DRAW": questions,
        "JUDGE": "openai:scripted",
        "SEARXNG": world.url,
        "own.url": f"{world.url}/own",
        "FETCH_OPTIONS": "--allow-private --witness=none",
    }
    make = [
        "make",
        "-s",
        f"-j{os.cpu_count()}",
        "-C",
        folder,
        "-f",
        ROOT / "examples/study/Makefile",
    ]
    make += [f"{name}={value}" for name, value in variables.items()]
    seconds, processor, peak = cost(f"{shlex.join(map(str, make))} 2>{folder}/log")

    with (folder / "results/by-model.csv").open() as file:
        rows = list(csv.DictReader(file))
    pairs, supported = (sum(int(row[k]) for row in rows) for k in ("fact_check.n", "fact_check.k"))
    assert pairs == MODELS * questions * SENTENCES and abs(1 - supported / pairs - WRONG) < 0.05
    size = sum(path.stat().st_blocks * 512 for path in folder.rglob("*"))
    print(
        f"{MODELS} x {questions} reports, {pairs} pairs, scripted judge: {seconds:.1f} s,"
        f" {processor:.1f} s of processor, largest process {peak:.0f} MB,"
        f" {size / 1e6:.0f} MB on disk",
        flush=True,
    )
    return processor / pairs, size / pairs


def embedded_judge(folder, fallback):
    """Seconds and processor seconds for each pair, less those of starting."""
    real = DATA / "labelled/wice.jsonl"
    with (real if real.exists() else fallback).open() as file:
        lines = list(islice((line for line in file if '"source"' in line), JUDGED_APART + 1))
    costs = []
    for run, count in enumerate((1, 1, len(lines))):
        (folder / "pairs").write_text("".join(lines[:count]))
        costs.append(cost(f"cite-judge --cache {folder}/verdicts{run} {folder}/pairs"))
    seconds, processor = ((costs[2][n] - costs[1][n]) / (len(lines) - 1) for n in (0, 1))
    print(
        f"embedded judge, {len(lines) - 1} {'WiCE' if real.exists() else 'synthetic'} pairs:"
        f" {seconds:.3f} s and {processor:.3f} s of processor each, {costs[2][2]:.0f} MB"
    )
    return seconds, processor


def main(questions=130):
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        world = World(stack)
        for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OWN_API_KEY"):
            os.environ.pop(variable, None)
        os.environ.update(
            OPENAI_BASE_URL=f"{world.url}/v1", ANTHROPIC_BASE_URL=world.url, no_proxy="*"
        )
        run_study(world, folder / "tenth", max(questions // 10, 1))
        rest, size = run_study(world, folder / "whole", questions)
        seconds, judging = embedded_judge(
            folder, next(folder.glob("whole/results/*/*.sources.jsonl"))
        )
    hours = 1e6 / 3600
    print(
        f"a million citations, derived: {rest * hours:.2f} processor hours without the model,"
        f" {(rest + judging) * hours:.1f} with the embedded judge, whose part takes"
        f" {seconds * hours:.1f} hours on {os.cpu_count()} cores; {size / 1e3:.0f} GB on disk"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
