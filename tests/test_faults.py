"""The whole pipeline under faults: a right result or a clear message, and nothing left behind."""

import json
import os
import random
import resource
import signal
import threading
from pathlib import Path

import pytest
from retrieval import PROSE, article, wait_until
from support import SANITIZED, Result, start

SENTENCES = {
    "/ice": "Ice is less dense than liquid water",
    "/lakes": "Lakes freeze from the bottom up",
    "/gone": "Steam is lighter than air",
}


class Pipeline:
    """Runs of cite-audit on one report, each in a process group of its own."""

    def __init__(self, folder, server):
        self.folder, self.server, self.started = folder, server, []
        self.cache, self.temporary = folder / "cache", folder / "tmp"
        self.temporary.mkdir()
        server.on("/ice", article())
        server.on("/lakes", article(f"{PROSE} So do ponds."))
        cited = [f"{text} ([source]({server.url}{path})).\n\n" for path, text in SENTENCES.items()]
        (folder / "report.md").write_text("".join(cited))

    def start(self, cache=None, records="kept", more=(), **options):
        arguments = ["--allow-private", "--cache", cache or self.cache, "--records", records]
        options |= {"env": {"TMPDIR": self.temporary}, "cwd": self.folder, "process_group": 0}
        self.started.append(start("cite-audit", *arguments, *more, "report.md", **options))
        return self.started[-1]

    def finish(self, process):
        stdout, stderr = process.communicate(timeout=600)
        wait_until(lambda: not members(process))
        return Result(process.returncode, stdout, stderr.decode())

    def records(self, name="kept"):
        records = [json.loads(line) for line in (self.folder / name).read_text().splitlines()]
        for record in records:
            record.get("source", {}).pop("fetched_at", None)
        return records

    def audit(self, **options):
        done = self.finish(self.start(**options))
        assert done.status == 0, done.stderr
        return self.records()

    def stall(self, path):
        """Starts a run, and holds it at its request for this page until the event is set."""
        asked, release = threading.Event(), threading.Event()
        usual = self.server.scripts[path]
        self.server.on(path, lambda _: asked.set() or (release.wait(600) and usual[0]), *usual)
        process = self.start(preexec_fn=heed_signals)
        assert asked.wait(60)
        return process, release


def heed_signals():
    """Tests that run in the background or under nohup would hand on ignoring these."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def members(process):
    """{name: id} of the living processes in its group."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            name, _, rest = stat.read_text().partition("(")[2].rpartition(") ")
        except OSError:
            continue
        state, _, group = rest.split()[:3]
        if int(group) == process.pid and state != "Z":
            found[name] = int(stat.parent.name)
    return found


@pytest.fixture
def pipeline(tmp_path, server):
    made = Pipeline(tmp_path, server)
    made.expected = made.audit(cache=tmp_path / "first-cache")
    server.requests.clear()
    yield made
    for process in made.started:
        if members(process):
            os.killpg(process.pid, signal.SIGKILL)


def test_the_undisturbed_run_judges_each_sentence(pipeline):
    ice, lakes, gone, _ = pipeline.expected
    assert (ice["fact"]["score"], lakes["fact"]["score"], gone["link"]["class"]) == (1, 0, "dead")


@pytest.mark.parametrize(
    ("kill", "sent"),
    [
        (os.killpg, signal.SIGINT),
        (os.killpg, signal.SIGHUP),
        (os.killpg, signal.SIGKILL),
        (os.kill, signal.SIGTERM),
        (os.kill, signal.SIGKILL),
    ],
)
def test_a_signal_leaves_nothing_and_spares_the_earlier_records(pipeline, kill, sent):
    process, release = pipeline.stall("/lakes")
    kill(process.pid, sent)
    wait_until(lambda: not members(process))
    assert pipeline.finish(process).status == -sent
    release.set()
    assert pipeline.records() == pipeline.expected
    assert not list(pipeline.temporary.iterdir())
    assert pipeline.audit() == pipeline.expected


@pytest.mark.parametrize("name", ["cite-fetch", "cite-linkcheck", "cite-judge"])
def test_a_killed_filter_is_named_and_the_next_run_finishes(pipeline, name):
    process, release = pipeline.stall("/lakes")
    wait_until(lambda: name in members(process))
    os.kill(members(process)[name], signal.SIGKILL)
    release.set()
    done = pipeline.finish(process)
    assert done.status == 3
    assert name in done.stderr
    assert not list(pipeline.temporary.iterdir())
    assert pipeline.audit() == pipeline.expected


def test_a_cut_connection_is_not_a_dead_link_and_the_next_run_finishes(pipeline, server):
    def cut(request):
        request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n<p>Ice is")

    usual = server.scripts["/ice"]
    server.on("/ice", cut)
    done = pipeline.finish(pipeline.start(more=["--timeout", "1"]))
    assert "report.md:1: unchecked" in done.text
    server.on("/ice", *usual)
    assert pipeline.audit() == pipeline.expected


def test_damage_anywhere_in_the_cache_changes_no_record(pipeline):
    chance = random.Random(1)

    def flip(data):
        at = chance.randrange(len(data))
        return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]

    pipeline.audit()
    for damage in (flip, lambda data: data[: len(data) // 2], lambda data: bytes(len(data))):
        entries = sorted(pipeline.cache.glob("*/??/*"))
        assert len({entry.parent.parent for entry in entries}) > 1
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert pipeline.audit() == pipeline.expected


def test_a_cache_that_cannot_be_written_changes_no_record(pipeline):
    done = pipeline.finish(pipeline.start(cache="report.md/cache"))
    assert done.status == 0
    assert "cannot write to the cache" in done.stderr
    assert pipeline.records() == pipeline.expected


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need files of their own")
@pytest.mark.parametrize(
    ("limit", "values"),
    [
        (resource.RLIMIT_NOFILE, [5, 6, 10, 11, 12, 13, 16, 24, 64]),
        (resource.RLIMIT_FSIZE, [0, 600, 10**6]),
    ],
    ids=["descriptors", "disk"],
)
def test_a_shortage_is_named_and_never_blamed_on_a_citation(pipeline, limit, values):
    statuses = []
    for value in values:
        cache = pipeline.folder / f"cache-{value}"
        process = pipeline.start(
            cache, preexec_fn=lambda n=value: resource.setrlimit(limit, (n, n))
        )
        done = pipeline.finish(process)
        statuses.append(done.status)
        assert "report.md:1: wrong" not in done.text
        if done.status:
            assert done.status == 3, done.stderr
            assert "Too many open files" in done.stderr or "File too large" in done.stderr
        else:
            assert pipeline.records() == pipeline.expected, value
        assert not list(pipeline.temporary.iterdir())
        assert pipeline.audit(cache=cache) == pipeline.expected
    assert statuses[0] and not statuses[-1]


def test_sixteen_audits_share_a_cache_and_ask_for_each_page_once(pipeline, server):
    processes = {f"kept-{n}": pipeline.start(records=f"kept-{n}") for n in range(16)}
    for name, process in processes.items():
        done = pipeline.finish(process)
        assert (done.status, done.stderr) == (0, "")
        assert pipeline.records(name) == pipeline.expected
    assert [server.count(path) for path in ("/ice", "/lakes")] == [1, 1]
