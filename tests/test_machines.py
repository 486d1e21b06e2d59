"""The GNU parallel recipes, over three workers behind real sshd, with the embedded judge."""

import contextlib
import csv
import shutil
import threading

import pytest
from recipes import EXAMPLES, private_cache, recipe
from servers import Server
from sshd.cluster import Cluster
from support import environment, run

TOWNS = ["Ashby", "Birling", "Corran", "Dunmere", "Eastoft", "Farley"]


def built(town, year):
    return f"The bridge at {town} was opened in {year}"


class Sites:
    """A host for each town. `on_request` may step in before a page is served."""

    def __init__(self, cluster, stack):
        self.on_request = lambda worker: None
        self.servers, lines = [], []
        for number, town in enumerate(TOWNS, 1):
            server = cluster.on_hub(f"10.9.0.{number}", Server)
            self.servers.append(stack.enter_context(server))
            server.on("/bridge", lambda request, town=town: self.page(request, town))
            lines.append(f"{built(town, 1901 + number % 2)} ([a]({server.url}/bridge)).")
        lines += [f"It is gone ([b]({server.url}/gone))." for server in self.servers]
        reports = [{"id": n, "article": "\n\n".join(lines[n::2])} for n in range(2)]
        self.pairs = run("cite-extract", stdin=reports).stdout

    def page(self, request, town):
        self.on_request(request.handler.client_address[0])
        return f"<p>{built(town, 1901)}. It carries the old road over the river, on three arches."

    def clients(self):
        """Who has asked each host for anything since the last call."""
        found = [{r.handler.client_address[0] for r in server.requests} for server in self.servers]
        for server in self.servers:
            server.requests.clear()
        return found


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    running = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        running.set_up()
        for number in (1, 2, 3):
            kept = {k: v for k, v in environment().items() if k == "PATH" or "SAN_OPTIONS" in k}
            cache = private_cache(running.folder / f"cache{number}")
            running.add_worker(number, kept | {"XDG_CACHE_HOME": cache})
        yield running
    finally:
        running.tear_down()
        shutil.rmtree(running.folder)


@pytest.fixture(scope="module")
def sites(cluster):
    with contextlib.ExitStack() as stack:
        yield Sites(cluster, stack)


@pytest.fixture(scope="module")
def fetched(cluster, sites):
    command = cluster.command("cite-fetch", "--allow-private", "--cache", cluster.folder / "one")
    sourced = recipe(*command, stdin=sites.pairs, env={"no_proxy": "*"}).stdout
    return run(
        "cite-linkcheck", "--offline", "--cache", cluster.folder / "one", stdin=sourced
    ).stdout


@pytest.fixture(scope="module")
def one_process(cluster, fetched):
    """It also downloads the model, which the workers could not."""
    env = {"XDG_CACHE_HOME": private_cache(cluster.folder / "cache0")}
    records = run("cite-judge", stdin=fetched, env=env).records
    scores = [record["fact"]["score"] for record in records if "fact" in record]
    assert [scores.count(score) for score in (1, 0, None)] == [3, 3, 6]
    return records


def timeless(records):
    return [
        r | {"source": r["source"] | {"fetched_at": 0}} if "source" in r else r for r in records
    ]


def audit(cluster, folder, workers, status=0):
    script = cluster.command(
        EXAMPLES / "audit-on-many.sh", ",".join(workers), folder / "pairs.jsonl"
    )
    return recipe(
        *script, "--allow-private", "--max-age=0", env=cluster.env, status=status, cwd=folder
    )


def joblog(folder):
    (path,) = folder.glob("*/joblog")
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_three_workers_give_the_records_of_one_process(cluster, sites, one_process, tmp_path):
    (tmp_path / "pairs.jsonl").write_bytes(sites.pairs)
    sites.clients()
    done = audit(cluster, tmp_path, cluster.daemons)
    assert timeless(done.records) == timeless(one_process)
    assert {job["Host"] for job in joblog(tmp_path)} == set(cluster.daemons)
    assert [len(clients) for clients in sites.clients()] == [1] * len(TOWNS)


def test_a_run_is_resumed_after_a_worker_is_killed_midway(cluster, sites, one_process, tmp_path):
    (tmp_path / "pairs.jsonl").write_bytes(sites.pairs)
    first, killed = threading.Lock(), []

    def kill_the_first_to_ask(worker):
        if first.acquire(blocking=False):
            killed.append(worker)
            cluster.kill(worker)

    sites.on_request = kill_the_first_to_ask
    broken = audit(cluster, tmp_path, cluster.daemons, status=3)
    finished = [job["Seq"] for job in joblog(tmp_path) if job["Exitval"] == "0"]
    assert not broken.stdout and 0 < len(finished) < len(joblog(tmp_path))

    done = audit(cluster, tmp_path, set(cluster.daemons) - set(killed))
    cluster.boot(*killed)
    assert timeless(done.records) == timeless(one_process)
    assert [job["Seq"] for job in joblog(tmp_path) if job["Seq"] in finished] == finished


def test_judging_through_a_pipe(cluster, fetched, one_process):
    script = cluster.command(EXAMPLES / "judge-on-many.sh", ",".join(cluster.daemons), "--force")
    assert recipe(*script, stdin=fetched, env=cluster.env | {"BLOCK": "3k"}).records == one_process
