"""Pages that need scripts, in the real Chromium."""

import contextlib
import json
import os
import select
import shutil
import signal
import socket
from pathlib import Path

import pytest
from island import PUBLIC, add_interface, on_island
from retrieval import PROSE, Filters, article, redirect, wait_until
from servers import Reply, Server
from support import ndjson

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium")
RENDER = ("--render", "auto", "--timeout", 120)
SHOW = f"root.innerHTML = '<p>{PROSE}'"


def shell(script):
    return f"<title>App</title><div id=root></div><script>{script}</script>"


def scripted_chromium(folder, script):
    (folder / "chromium").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "chromium").chmod(0o755)
    return {"PATH": f"{folder}:/usr/bin:/bin"}


def processes_naming(text):
    def names_it(path):
        try:
            return text.encode() in path.read_bytes()
        except OSError:
            return False

    return [path for path in Path("/proc").glob("[0-9]*/cmdline") if names_it(path)]


@pytest.fixture
def scratch(tmp_path):
    """For TMPDIR, and too long to hold a socket."""
    (folder := tmp_path / ("t" * 100)).mkdir()
    return str(folder)


def test_one_browser_reads_every_kind_of_shell_and_leaves_nothing(
    filters, server, tmp_path, scratch
):
    show = ".then(reply => reply.text()).then(text => root.innerHTML = '<p>' + text)"
    cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "x-app"}
    server.on("/app.js", Reply(SHOW, headers={"Content-Type": "text/javascript"}))
    server.on("/echo", lambda request: Reply(request.body, headers=cors))
    server.on("/moved", redirect("/mine"))
    server.on("/mine", lambda request: PROSE if request.headers["Cookie"] == "id=1" else "")
    server.on("/next", lambda request: redirect("/plain"))
    server.on("/plain", article())
    elsewhere = server.url.replace("127.0.0.1", "localhost")
    post = {"method": "POST", "headers": {"x-app": 1}, "body": PROSE}
    pages = {
        "/external": "<div id=root></div><script src=/app.js></script><img src=/photo>",
        "/timer": shell(f"alert(1); setTimeout(() => {SHOW}, 3000)"),
        "/post": shell(f"fetch('{elsewhere}/echo', {json.dumps(post)})" + show),
        "/cookie": Reply(shell("fetch('/moved')" + show), headers={"Set-Cookie": "id=1"}),
        "/shadow": shell(f"root.attachShadow({{mode: 'open'}}).innerHTML = '<p>{PROSE}'"),
        "/onward": shell("location = atob('L25leHQ=')"),
    }
    urls = [server.on(path, page) for path, page in pages.items()]
    gone = server.on("/gone", shell("root.innerHTML = '<h1>Page not found</h1>'"))
    broken = server.on("/broken", shell(f"fetch('{server.on('/down', Reply('', 503))}')" + show))
    env = scripted_chromium(
        tmp_path, f'echo >>{tmp_path}/starts; exec {shutil.which("chromium")} "$@"'
    )
    env["TMPDIR"] = scratch

    assert filters.states(urls[:1]) == ["needs_js"]
    sources = filters.sources([*urls, gone, broken], *RENDER, env=env)
    assert [source["text"] for source in sources] == [PROSE] * len(urls) + ["", ""]
    assert [source["state"] for source in sources[-2:]] == ["soft_404", "needs_js"]
    assert (sources[0]["via"], sources[5]["final_url"]) == ("chromium", server.url + "/plain")
    assert (server.count("/timer"), server.count("/photo")) == (1, 0)
    assert (tmp_path / "starts").read_text() == "\n"
    assert not list(Path(scratch).iterdir())
    wait_until(lambda: not processes_naming(scratch))
    assert filters.states([urls[0], broken], "--offline", status=3) == ["ok", "not_cached"]


def test_scripts_get_only_so_many_requests(filters, server):
    url = server.on("/a", shell("for (let n = 0; n < 310; n++) fetch('/part?' + n)"))
    source = filters.source(url, *RENDER)
    assert (source["state"], len(server.requests)) == ("needs_js", 301)
    assert "more than we load" in source["detail"]


def test_a_script_that_never_ends_costs_only_its_own_page(filters, server):
    stuck = server.on("/stuck", shell("for (;;);"))
    source = filters.source(stuck, "--render", "auto", "--timeout", 2, timeout=120)
    assert (source["state"], source["text"]) == ("needs_js", "")


def test_a_request_that_is_held_open_does_not_stop_the_pages_timers(filters, server):
    server.on("/held", Reply(delay=600))
    url = server.on("/a", shell(f"fetch('/held'); setTimeout(() => {SHOW}, 500)"))
    assert filters.source(url, "--render", "auto", "--timeout", 10, timeout=120)["text"] == PROSE


def test_the_browser_goes_when_we_are_killed_even_if_it_hangs(filters, server, scratch):
    server.on("/held", Reply(delay=600))
    with filters.start("--render", "always", "--timeout", 600, env={"TMPDIR": scratch}) as child:
        url = server.on("/a", article() + "<script>fetch('/held')</script>")
        child.stdin.write(ndjson([{"url": url}]))
        child.stdin.flush()
        wait_until(lambda: server.count("/held"))
        [profile] = Path(scratch).glob("*/profile")
        assert (browser := processes_naming(str(profile)))
        for process in browser:
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(process.parent.name), signal.SIGSTOP)
        child.kill()
    wait_until(lambda: not processes_naming(scratch) and not list(Path(scratch).iterdir()))


def test_no_browser_starts_for_plain_pages_or_walls(filters, server, tmp_path):
    env = scripted_chromium(tmp_path, f"touch {tmp_path}/started")
    wall = server.on("/wall", Reply(shell(SHOW), 403, {"cf-mitigated": "challenge"}))
    assert filters.states([server.on("/a", article())], *RENDER, env=env) == ["ok"]
    assert filters.states([wall], "--render", "always", env=env) == ["bot_wall"]
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize("message", ["install the package 'chromium'", "will not start"])
def test_without_a_working_browser_the_state_is_needs_js_and_one_message_says_why(
    filters, server, tmp_path, message
):
    env = {"PATH": tmp_path} if "install" in message else scripted_chromium(tmp_path, "exit 1")
    done = filters.run([server.on(f"/{n}", shell(SHOW)) for n in range(5)], *RENDER, env=env)
    assert {record["source"]["state"] for record in done.records} == {"needs_js"}
    assert message in done.stderr and done.stderr.count("\n") == 1


@on_island
def test_everything_that_a_page_loads_obeys_the_address_policy(folder):
    add_interface()
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        Server(PUBLIC) as server,
    ):
        udp.bind(tcp.getsockname())
        inside = "{}:{}".format(*tcp.getsockname())
        server.on("/bounce", redirect(f"http://{inside}/"))
        server.on("/slow", Reply(PROSE, delay=1.5))
        ice = {"urls": [f"stun:{inside}", f"turn:{inside}?transport=tcp"]}
        ice |= {"username": "u", "credential": "c"}
        script = f"""
            const url = 'http://{inside}/';
            fetch(url); fetch('/bounce'); navigator.sendBeacon(url); new EventSource(url);
            new WebSocket('ws://{inside}/'); window.open(url);
            new Worker(URL.createObjectURL(new Blob([`fetch('${{url}}')`])));
            const peer = new RTCPeerConnection({{iceServers: [{json.dumps(ice)}]}});
            peer.createDataChannel(''); peer.setLocalDescription();
            fetch('/slow').then(r => r.text()).then(text => root.innerHTML = '<p>' + text);"""
        page = shell(script) + "".join(
            tag.format(f"http://{inside}/")
            for tag in ["<script src={}></script>", "<iframe src={}></iframe>", "<img src={}>"]
            + ["<link rel=preconnect href={}>", "<link rel=prefetch href={}>"]
        )
        leaving = shell(f"location = ['http:', '', '{inside}'].join('/')")
        urls = [server.on("/a", page), server.on("/b", leaving)]
        states = Filters(folder, ("--witness", "none")).states(urls, *RENDER)
        assert states == ["ok", "not_allowed"], states
        assert server.count("/bounce") == 1
        assert select.select([tcp, udp], [], [], 0)[0] == []
