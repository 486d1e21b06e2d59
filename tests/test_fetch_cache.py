"""The cache of pages."""

import hashlib
import json
import shutil
import threading
import time

import pytest
from retrieval import PROSE, Filters, article, redirect, wait_until
from servers import Reply
from support import ndjson


def entry_path(filters, url):
    name = hashlib.sha256(url.encode()).hexdigest()
    return filters.cache / "pages" / name[:2] / name[2:]


def plant(filters, url, text="", **head):
    """Writes an entry as cite-fetch(1) describes it."""
    value = f"{json.dumps(head)}\n{text}".encode()
    path = entry_path(filters, url)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"cite-tools 1 {hashlib.sha256(value).hexdigest()}\n".encode() + value)


def test_each_distinct_address_is_fetched_once_in_a_run_even_if_it_fails(filters, server):
    urls = [server.on("/a", article()), server.on("/b", Reply("", 500))]
    states = filters.states(urls * 5000, "--max-age", 0)
    assert states == ["ok", "server_error"] * 5000 and len(server.requests) == 2


def test_a_page_that_left_memory_is_not_fetched_again(filters, server):
    server.on("*", Reply(f"{PROSE}\n" * 12_000, headers={"Content-Type": "text/plain"}))
    with filters.start("--max-age", 0, "--max-chars", 10) as child:
        for n in [*range(8), 0]:
            child.stdin.write(ndjson([{"url": f"{server.url}/{n}"}]))
            child.stdin.flush()
            assert json.loads(child.stdout.readline())["source"]["state"] == "ok"
    assert len(server.requests) == 8


def test_verdicts_are_kept_with_their_time_and_passing_failures_are_not(filters, server):
    server.on("/b", article())
    urls = [server.on("/a", redirect("/b"))]
    urls += [server.on(f"/{status}", Reply("", status)) for status in (404, 403, 500, 429)]
    first = filters.sources(urls)
    assert filters.sources(urls)[:3] == first[:3]
    assert [server.count(url.removeprefix(server.url)) for url in urls] == [1, 1, 1, 2, 2]


def test_a_copy_of_the_cache_replays_offline(filters, server, tmp_path):
    url = server.on("/a", article())
    first = filters.source(url)
    replay = Filters(shutil.copytree(filters.cache, tmp_path / "copy"))
    done = replay.run([url, url + "?new"], "--offline", "--max-age", 0, status=3)
    kept, missing = (record["source"] for record in done.records)
    assert (kept, missing["state"], len(server.requests)) == (first, "not_cached", 1)
    assert "1 record left without" in done.stderr


@pytest.mark.parametrize(
    ("state", "days", "options", "used"),
    [
        ("ok", 6, [], True),
        ("ok", 8, [], False),
        ("ok", 8, ["--max-age", 9], True),
        ("ok", 900, ["--offline"], True),
        ("not_found", 0.5, [], True),
        ("not_found", 2, [], False),
    ],
)
def test_age_limit(filters, server, state, days, options, used):
    url = server.on("/a", article())
    plant(filters, url, "Old.", state=state, time=int(time.time() - days * 86400), later={})
    assert filters.source(url, *options)["text"] == ("Old." if used else PROSE)


def test_a_damaged_entry_is_fetched_again(filters, server):
    url = server.on("/a", article())
    filters.run([url])
    path = entry_path(filters, url)
    path.write_bytes(path.read_bytes().replace(b"floats", b"plunge"))
    assert (filters.source(url)["text"], len(server.requests)) == (PROSE, 2)


def test_the_cache_is_private_to_its_user(filters, server):
    filters.run([server.on("/a", article())], umask=0)
    assert {path.stat().st_mode & 0o77 for path in [filters.cache, *filters.cache.rglob("*")]} == {
        0
    }


def test_a_cache_that_cannot_be_written_is_named_once_and_costs_no_result(server, tmp_path):
    (tmp_path / "file").touch()
    done = Filters(tmp_path / "file").run([server.on(f"/{n}", article()) for n in range(5)])
    assert [record["source"]["text"] for record in done.records] == [PROSE] * 5
    assert done.stderr.count("cannot write to the cache") == 1


def test_processes_that_share_a_cache_fetch_each_page_once(filters, server):
    server.on("*", Reply(article(), delay=0.05))
    urls, found = [f"{server.url}/{n}" for n in range(20)], []
    runs = [threading.Thread(target=lambda: found.extend(filters.states(urls))) for _ in range(4)]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    assert (found, len(server.requests)) == (["ok"] * 80, 20)


def test_a_killed_process_leaves_no_claim_behind(filters, server):
    url = server.on("/a", Reply(delay=600), article())
    with filters.start() as first:
        first.stdin.write(ndjson([{"url": url}]))
        first.stdin.flush()
        wait_until(lambda: server.requests)
        threading.Timer(0.3, first.kill).start()
        assert filters.source(url, "--timeout", 600, timeout=60)["text"] == PROSE
