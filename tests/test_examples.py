"""The short recipes of examples/."""

import json
import re
import shutil

import pytest
from agents import Desk, OpenAITools, read_page
from providers import OpenAI
from recipes import EXAMPLES, private_cache, recipe
from servers import Server
from support import SHARED, ndjson, needs_shared, run

PAGE = """<title>The Ellery lighthouse</title>
<p>The lighthouse at Port Ellery was first lit in 1872.
<p>It stands on the northern breakwater, and its lamp is still tended by the harbour office."""
TRUE = "The lighthouse at Port Ellery was first lit in 1872"
FALSE = "The lighthouse at Port Ellery was first lit in 1926"


@pytest.fixture(scope="module")
def site():
    with Server() as server:
        server.on("/light", PAGE)
        yield server.url


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return {"XDG_CACHE_HOME": private_cache(tmp_path_factory.mktemp("cache"))}


@pytest.fixture(scope="module")
def good(site):
    return f"{TRUE} ([Light]({site}/light)).\n"


@pytest.fixture(scope="module")
def bad(site):
    lines = [
        f"{FALSE} ([Light]({site}/light)).",
        f"It is red ([Gone]({site}/gone)).",
        "It is 31 m tall.",
    ]
    return "\n\n".join(lines)


@pytest.fixture(scope="module")
def judged(site, env, bad, tmp_path_factory):
    written = [{"id": "r.md", "article": bad, "urls_seen": [f"{site}/light"]}]
    pipeline = "cite-extract | cite-fetch --allow-private | cite-linkcheck | cite-judge"
    path = tmp_path_factory.mktemp("audit") / "judged.jsonl"
    path.write_bytes(recipe("bash", "-c", pipeline, stdin=ndjson(written), env=env).stdout)
    return path


def test_the_index_lists_every_example():
    listed = set(re.findall(r"\]\(([^)/]+)/?\)", (EXAMPLES / "README.md").read_text()))
    assert listed == {path.name for path in EXAMPLES.iterdir()} - {"README.md"}


def test_queries(site, judged):
    answers = {
        "dead_links": [f"r.md:3 {site}/gone"],
        "contradictions": [f"r.md:1 {FALSE}.", f"  > {TRUE}."],
        "never_seen": [f"r.md:3 {site}/gone"],
        "uncited_figures": ["r.md:5 It is 31 m tall."],
        "worst_sources": [f"1 {site}/light"],
    }
    for query, lines in answers.items():
        flags = "-rn" if query == "worst_sources" else "-r"
        done = recipe("jq", flags, "-L", EXAMPLES, f'include "queries"; {query}', judged)
        assert done.text.splitlines() == lines


def test_audit_folder(env, good, bad, tmp_path):
    (tmp_path / "a folder").mkdir()
    (tmp_path / "a folder/it's good.md").write_text(good)
    (tmp_path / "bad.md").write_text(bad)
    done = recipe(EXAMPLES / "audit-folder.sh", ".", "--allow-private", env=env, cwd=tmp_path)
    header, _, *rows = (
        [cell.strip() for cell in line.split("|")]
        for line in done.text.split("\n\n")[1].splitlines()
    )
    verified = {row[1]: row[header.index("Verified")].split()[0] for row in rows}
    assert verified == {"./a folder/it's good.md": "100.0", "./bad.md": "0.0"}


def test_bench_table(env, good, bad, tmp_path):
    reports = [{"id": n, "prompt": "Why?", "article": text} for n, text in enumerate([good, bad])]
    (tmp_path / "model.jsonl").write_bytes(ndjson(reports))
    done = recipe(EXAMPLES / "bench-table.sh", tmp_path / "model.jsonl", "--allow-private", env=env)
    assert re.search(r"Link works +66\.7%", done.text) and re.search(
        r"Fact check +50\.0%", done.text
    )


@needs_shared
def test_bench_table_of_a_real_file_with_no_pages(env):
    path = SHARED / "data/reports/bench/claude-3-7-sonnet.jsonl"
    done = recipe(EXAMPLES / "bench-table.sh", path, "--offline", env=env, status=3)
    assert "10 reports" in done.text and re.search(r"Coverage +0\.0%", done.text)


def test_ci_gate(env, good, bad, tmp_path):
    for text, status, errors in ((good, 0, 0), (bad, 1, 2)):
        (tmp_path / "r.md").write_text(text)
        recipe(
            EXAMPLES / "ci-gate.sh", "--allow-private", "r.md", env=env, cwd=tmp_path, status=status
        )
        results = json.loads((tmp_path / "citations.sarif").read_text())["runs"][0]["results"]
        assert [result["level"] for result in results].count("error") == errors


@pytest.mark.skipif(not shutil.which("parallel"), reason="no GNU parallel")
def test_this_machine_can_be_a_worker(env, good, tmp_path):
    (tmp_path / "my pairs").write_bytes(run("cite-extract", stdin=good).stdout)
    script = [EXAMPLES / "audit-on-many.sh", ":", "my pairs", "--allow-private"]
    pair, report = recipe(*script, env=env | {"PARALLEL_HOME": tmp_path}, cwd=tmp_path).records
    assert (pair["fact"]["verdict"], report["type"]) == ("supported", "report")


def test_rejudge(env, judged, server, tmp_path):
    answer = {
        "relevant_reason": "r",
        "relevant": "yes",
        "quotes": [],
        "reason": "r",
        "verdict": "absent",
    }
    server.on(OpenAI.path, OpenAI.reply(answer))
    new = tmp_path / "new.jsonl"
    env = env | OpenAI.env(server.url)
    done = recipe(EXAMPLES / "rejudge.sh", judged, new, "--judge=openai:m", env=env)
    assert done.text == "r.md:1: contradicted, now absent\n"
    assert json.loads(new.read_text().splitlines()[0])["judge"] == "openai:m"


def test_repair(site, judged, good, bad, server, tmp_path):
    desk = Desk(OpenAITools, server, tmp_path)
    desk.script([read_page(f"{site}/light")], good.strip())
    done = recipe(EXAMPLES / "repair.sh", judged, *desk.arguments(), env=desk.env)
    assert done.text == good
    task = json.loads(OpenAI.turns(desk.requests()[0])[0]["content"])
    assert task["report"] == bad and "r.md:1:" in task["findings"] and TRUE in task["findings"]
    assert "mended report" in OpenAI.system(desk.requests()[0])
    assert len(run("cite-extract", stdin=done.stdout).records) == 2
