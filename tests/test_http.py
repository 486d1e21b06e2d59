"""The HTTP client, as the model's download and the LLM providers use it."""

import json
import threading
import time

import pytest
from retrieval import redirect, wait_until
from servers import Reply, Server
from support import ndjson, run, start


def http(*requests, options=()):
    return run("http", *options, stdin=list(requests)).records


def test_post_gives_the_status_and_body_of_an_error(server):
    url = server.on("/chat", lambda request: Reply(request.body.upper(), 400))
    [done] = http({"url": url, "body": "hello"})
    assert (done["state"], done["status"], done["reply"]) == ("ok", 400, "HELLO")


@pytest.mark.parametrize(("status", "method"), [(302, "GET"), (303, "GET"), (307, "POST")])
def test_redirected_post(server, status, method):
    server.on("/b", lambda request: request.method)
    [done] = http({"url": server.on("/a", redirect("/b", status)), "body": "x"})
    assert done["reply"] == method


def test_headers_stay_with_their_origin(server):
    with Server() as other:
        server.on("/b", redirect(other.on("/c", "there")))
        [done] = http({"url": server.on("/a", redirect("/b")), "header": "x-api-key: secret"})
    assert done["reply"] == "there"
    keys = [request.headers["x-api-key"] for request in server.requests + other.requests]
    assert keys == ["secret", "secret", None]


def test_header_cannot_start_another(server):
    [done] = http({"url": server.url, "header": "x-api-key: secret\r\nx-other: 1"})
    assert (done["state"], server.requests) == ("not_allowed", [])
    assert "secret" not in done["detail"]


def test_streamed_range_follows_a_redirect_and_has_no_cap(server):
    server.on("/file", Reply(b"x" * 100_000, 206))
    url = server.on("/a", Reply("moved", 302, {"Location": "/file"}))
    [done] = http({"url": url, "from": 7, "streamed": 0, "max_bytes": 10})
    assert (done["streamed"], done["reply"]) == (100_000, "")
    assert server.requests[-1].headers["Range"] == "bytes=7-"


def test_stall_timeout(server):
    [done] = http({"url": server.on("/", Reply("late", delay=60)), "stall": 1})
    assert done["state"] == "timeout"


def test_callers_limit_for_a_host(server):
    together = threading.Barrier(12, timeout=20)
    url = server.on("/", lambda _: str(together.wait()))
    done = http(*[{"url": url}] * 24, options=["--per-host", 12])
    assert [record["status"] for record in done] == [200] * 24


def test_delayed_request_waits_and_holds_up_no_other(server):
    began = time.monotonic()
    http({"url": server.on("/late", ""), "delay": 1}, {"url": server.on("/now", "")})
    assert [request.path for request in server.requests] == ["/now", "/late"]
    assert server.requests[1].time - began >= 1


def test_cancelling_ends_those_under_way_and_those_queued_and_no_other(server):
    doomed = {"url": server.on("/held", Reply(delay=600)), "doomed": True}
    with start("http", "--per-host", 1) as child:
        child.stdin.write(ndjson([doomed, doomed, {"url": server.on("/", "")}]))
        child.stdin.flush()
        wait_until(lambda: server.requests)
        out, _ = child.communicate(ndjson([{"cancel": True}]), timeout=60)
    states = [json.loads(line).get("state") for line in out.splitlines()]
    assert (states, server.count("/held")) == (["unknown", "unknown", "ok", None], 1)


def test_which_addresses_are_public():
    special = """0.0.0.0 10.0.0.1 100.64.0.1 100.127.255.255 127.255.0.1 169.254.169.254 172.16.0.0
        172.31.255.255 192.0.0.192 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 168.63.129.16
        0xa.1 012.0.0.1 167772161 10.0.0.1. localhost app.localhost. :: ::1 ::10.0.0.1
        ::ffff:10.0.0.1 ::ffff:a9fe:a9fe 64:ff9b::a00:1 64:ff9b:1::1 2002:c0a8:101:: 2001::1
        fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1"""
    public = """1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0
        192.169.0.0 223.255.255.255 ::ffff:1.1.1.1 64:ff9b::101:101 2002:101:101:: 2606:4700::1
        2001:4860::1"""
    found = {
        r["address"]: r["public"]
        for r in http(*({"address": a} for a in f"{special} {public}".split()))
    }
    assert found == dict.fromkeys(special.split(), False) | dict.fromkeys(public.split(), True)
