"""Transfers: what servers really do, and the state that each earns."""

import contextlib
import gzip
import itertools
import json
import resource
import signal
import socket
import ssl
import subprocess
import threading
import time
import zlib
from email.utils import formatdate

import pytest
from retrieval import PROSE, article, peak_megabytes, raw, redirect, wait_until
from servers import Reply, Server
from support import SANITIZED, ndjson

OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
LONG = 600


def test_a_server_that_refuses_head_is_asked_with_get(filters, server):
    assert filters.link(server.on("/", article()))["works"] is True
    assert [request.method for request in server.requests] == ["GET"]


@pytest.mark.parametrize("status", [400, 403, 451, 999])
def test_a_refused_client_is_blocked_and_never_dead(filters, server, status):
    link = filters.link(server.on("/a", Reply("No.", status)))
    assert (link["works"], link["class"], link["status"]) == (False, "blocked", status)


def test_the_user_agent_is_honest_and_configurable(filters, server):
    filters.link(server.on("/a", article()))
    filters.link(server.on("/b", article()), "--user-agent", "lab/1 (ice@example.org)")
    ours, theirs = (request.headers["User-Agent"] for request in server.requests)
    assert "cite-tools/" in ours and theirs == "lab/1 (ice@example.org)"
    filters.run([], "--user-agent", "a\r\nCookie: b", status=2)


def test_accept_asks_for_html_and_pdf_first_and_then_anything(filters, server):
    filters.link(server.on("/", article()))
    kinds = server.requests[0].headers["Accept"].split(",")
    assert kinds[0] == "text/html" and "application/pdf" in kinds and kinds[-1].startswith("*/*")


class Crowd:
    """A slow reply that counts how many are being given at once."""

    def __init__(self):
        self.lock, self.now, self.most = threading.Lock(), 0, 0

    def __call__(self, _):
        with self.lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(0.1)
        with self.lock:
            self.now -= 1
        return article()


def test_at_most_four_requests_to_a_host_redirect_targets_included(filters, server):
    server.on("*", crowd := Crowd())
    with Server() as first, Server() as second:
        urls = [
            hub.on(f"/{n}", redirect(f"{server.url}/{n}"))
            for n in range(8)
            for hub in (first, second)
        ]
        assert set(filters.states(urls + [f"{server.url}/x{n}" for n in range(8)])) == {"ok"}
    assert 2 <= crowd.most <= 4


def test_hundreds_of_transfers_run_at_once(filters):
    together = threading.Barrier(200, timeout=60)
    with Server("127.0.0.1") as server:
        server.on("*", lambda _: article(f"{PROSE} {together.wait()}"))
        urls = [f"{server.url}/{n}" for n in range(200)]
        assert set(filters.states(urls, "--per-host", 200, "--timeout", 90)) == {"ok"}


@pytest.mark.parametrize("when", ["1", "date"])
def test_retry_after_holds_its_host_while_others_go_on(filters, server, when):
    def turn_away(_):
        date = formatdate(time.time() + 2, usegmt=True)
        return Reply("", 429, {"Retry-After": date if when == "date" else when})

    with Server() as other:
        urls = [server.on("/a", turn_away, article()), server.on("/b", article())]
        urls += [other.on(f"/{n}", article()) for n in range(5)]
        assert set(filters.states(urls, "--retries", 1, "--per-host", 1)) == {"ok"}
    paths = [request.path for request in server.requests]
    refused, following = server.requests[paths.index("/a") :][:2]
    assert following.time - refused.time >= 0.95
    assert other.requests[0].time < following.time


def test_a_lasting_429_is_unreachable_and_a_long_retry_after_is_not_awaited(filters, server):
    url = server.on("/a", Reply("Slow down", 429, {"Retry-After": "86400"}))
    links = filters.links([url, server.on("/b", article())], "--retries", 3, "--per-host", 1)
    assert [link["state"] for link in links] == ["rate_limited", "ok"]
    assert (links[0]["class"], server.count("/a")) == ("unreachable", 1)


@pytest.mark.parametrize(
    "failure",
    [Reply("", 503), Reply("", 408), None, raw(OK + b"Content-Length: 9999\r\n\r\n<p>Ice")],
    ids=["5xx", "timeout", "reset", "short body"],
)
def test_a_passing_failure_is_retried(filters, server, failure):
    source = filters.source(server.on("/a", failure, article()), "--retries", 1)
    assert (source["state"], source["text"]) == ("ok", PROSE)


def test_retries_wait_longer_each_time_and_then_give_the_cause(filters, server):
    link = filters.link(server.on("/a", Reply("", 502)), "--retries", 2)
    first, second, third = (request.time for request in server.requests)
    assert second - first >= 0.49 and third - second >= 0.99
    assert (link["state"], link["class"], link["status"]) == ("server_error", "unreachable", 502)


@pytest.mark.parametrize("status", [404, 410])
def test_a_missing_page_is_not_retried(filters, server, status):
    link = filters.link(server.on("/a", Reply("", status)), "--retries", 3)
    assert (link["state"], len(server.requests)) == ("not_found", 1)


def test_a_closed_port_is_refused(filters):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        link = filters.link(f"http://127.0.0.1:{unheard.getsockname()[1]}/")
    assert (link["state"], link["works"]) == ("refused", False)


def test_cookies_follow_a_chain_that_returns_to_its_start_and_no_other(filters, server):
    def guarded(request):
        return article() if request.headers["Cookie"] == "seen=1" else redirect("/set")

    server.on("/set", redirect("/paper", **{"Set-Cookie": "seen=1; Path=/"}))
    urls = [server.on("/paper", guarded), server.on("/other", article())]
    assert filters.states(urls, "--per-host", 1) == ["ok", "ok"]
    assert [r.headers["Cookie"] for r in server.requests if r.path == "/other"] == [None]


def test_cookies_do_not_go_to_another_host(filters, server):
    with Server("127.0.0.2") as other:
        filters.link(server.on("/a", redirect(other.on("/b", article()), **{"Set-Cookie": "a=1"})))
    assert other.requests[0].headers["Cookie"] is None


@pytest.mark.parametrize(
    "reply", [redirect("b"), "<meta http-equiv=refresh content='0; url=b'>"], ids=["3xx", "refresh"]
)
def test_endless_redirects_stop_at_the_hop_limit(filters, server, reply):
    server.on("/b", redirect("a"))
    assert filters.link(server.on("/a", reply))["state"] == "redirect_loop"
    assert len(server.requests) == 21


@pytest.mark.parametrize("target", ["http://[oops/", "//\x9a\xc7.localhost/"])
def test_a_redirect_to_nonsense_is_the_servers_fault_and_not_dead(filters, server, target):
    assert filters.link(server.on("/a", redirect(target)))["state"] == "server_error"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """A root, an intermediate that it signed, and a leaf for 127.0.0.1."""
    folder = tmp_path_factory.mktemp("keys")
    for name, signer in [("root", None), ("middle", "root"), ("leaf", "middle")]:
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
        command += f" -subj /CN={name} -keyout {name}.key -out {name}.pem"
        command += f" -CA {signer}.pem -CAkey {signer}.key" if signer else ""
        command += " -addext subjectAltName=IP:127.0.0.1" if name == "leaf" else ""
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    chain = (folder / "leaf.pem").read_text() + (folder / "middle.pem").read_text()
    (folder / "chain.pem").write_text(chain)
    return folder


@pytest.mark.parametrize(("sent", "state"), [("chain.pem", "ok"), ("leaf.pem", "tls")])
def test_a_missing_intermediate_certificate_is_a_tls_fault(filters, keys, sent, state):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(keys / sent, keys / "leaf.key")
    server = Server()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with server:
        url = server.on("/a", article()).replace("http:", "https:")
        link = filters.link(url, env={"SSL_CERT_FILE": keys / "root.pem"})
    assert link["state"] == state
    assert state == "ok" or "certificate" in link["detail"]


def test_missing_certificates_of_our_own_are_not_the_links_fault(filters, server):
    url = server.url.replace("http:", "https:")
    link = filters.link(url, env={"SSL_CERT_FILE": "/no/such/file"}, status=3)
    assert (link["works"], link["state"]) == (None, "no_network")


def test_http2(filters, keys, tmp_path):
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    (tmp_path / "a.html").write_text(article())
    command = ["/usr/sbin/nghttpd", "-v", "-a", "127.0.0.1", "-d", tmp_path, str(port)]
    command += [keys / "leaf.key", keys / "chain.pem"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as only_http2:
        try:
            only_http2.stdout.readline()
            urls = [f"https://127.0.0.1:{port}/{name}.html" for name in "ab"]
            states = filters.states(urls, env={"SSL_CERT_FILE": keys / "root.pem"})
        finally:
            only_http2.kill()
    assert states == ["ok", "not_found"]


def test_headers_of_many_kilobytes(filters, server):
    headers = {f"X-Policy-{n}": "x" * 20_000 for n in range(10)}
    assert filters.source(server.on("/a", Reply(article(), headers=headers)))["text"] == PROSE


def test_few_file_descriptors_cost_no_link_its_verdict(filters):
    def few():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(Server()) for _ in range(25)]
        urls = [s.on(f"/{n}", Reply(article(), delay=0.01)) for s in servers for n in range(4)]
        done = filters.run(urls, preexec_fn=few)
    assert ({record["source"]["state"] for record in done.records}, done.stderr) == ({"ok"}, "")


@pytest.mark.parametrize(
    ("cited", "sent"),
    [
        ("/Ice_(solid);v=2,3.", "/Ice_(solid);v=2,3."),
        ("/thin ice?q=a b", "/thin%20ice?q=a%20b"),
        ("/glace/été?q=冰", "/glace/%C3%A9t%C3%A9?q=%E5%86%B0"),
        ("/a%20b%2Fc/100%25/é", "/a%20b%2Fc/100%25/%C3%A9"),
        ("/a\r\nX: y", "/a%0D%0AX:%20y"),
    ],
    ids=["parentheses", "spaces", "non-ASCII", "escapes", "line break"],
)
def test_an_address_is_encoded_once_and_otherwise_sent_as_cited(filters, server, cited, sent):
    server.on("*", article())
    assert filters.link(server.url + cited)["works"] is True
    assert server.requests[0].path == sent


def test_a_redirects_target_is_encoded_once(filters, server):
    url = server.on("/a/b", raw("HTTP/1.1 301 Go\r\nLocation: ../é t%20é?x=1 2\r\n\r\n".encode()))
    filters.link(url)
    assert server.requests[1].path.upper() == "/%C3%A9%20T%20%C3%A9?X=1%202"


def test_an_international_host_name_is_converted_in_any_locale(filters, server):
    server.on("*", article())
    env = {"http_proxy": server.url, "LC_ALL": "C"}
    assert filters.link("http://Bücher.example/eis", env=env)["works"] is True
    assert server.requests[0].path == "http://xn--bcher-kva.example/eis"


@pytest.mark.parametrize(
    "url",
    ["http://", "notes.md", "http://a b/", "http://x:99999/", "http://127.0.0.1\0.test/", "#top"],
)
def test_a_bad_url_is_dead(filters, url):
    link = filters.link(url)
    assert (link["state"], link["works"]) == ("bad_url", False)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ice.test/a b", "https://ice.test/a%20b"),
        ("Ice.test", "https://ice.test/"),
        ("ice.test:8443", "https://ice.test:8443/"),
        ("10.1000/ice.1", "https://doi.org/10.1000/ice.1"),
        ("DOI: 10.1000/ice.1", "https://doi.org/10.1000/ice.1"),
    ],
)
def test_an_address_typed_without_its_scheme_is_not_dead(filters, tmp_path, typed, meant):
    (tmp_path / "known").write_bytes(ndjson([{"url": meant, "text": PROSE, "status": 200}]))
    assert filters.link(typed, "--offline", "--sources", tmp_path / "known")["works"] is True


def test_a_fragment_is_kept_but_never_sent_and_never_fails_a_link(filters, server):
    urls = [server.on("/a", article()) + end for end in ("#made-by-script", "#:~:text=nowhere")]
    records = filters.run(urls).records
    assert [(r["url"], r["source"]["state"]) for r in records] == [(url, "ok") for url in urls]
    assert [request.path for request in server.requests] == ["/a"]


def test_a_deep_link_sent_home_is_a_soft_404_but_the_home_page_is_not(filters, server):
    server.on("*", redirect("/"))
    home, deep = filters.sources([server.on("/", article()), server.url + "/2019/thin-ice"])
    assert (home["state"], deep["state"], deep["text"]) == ("ok", "soft_404", "")
    assert (deep["redirects"], deep["final_url"]) == (
        [server.url + "/2019/thin-ice"],
        home["final_url"],
    )


def test_a_deep_link_sent_to_sign_in_is_a_login_wall(filters, server):
    server.on("/login", "<title>Sign in</title><form><input type=password></form>")
    assert filters.link(server.on("/paper", redirect("/login?next=/paper")))["state"] == "login"


@pytest.mark.parametrize(("status", "state"), [(401, "login"), (403, "forbidden")])
def test_a_guarded_folder_is_blocked(filters, server, status, state):
    link = filters.link(server.on("/private/a", Reply("", status)))
    assert (link["state"], link["class"]) == (state, "blocked")


@pytest.mark.parametrize("content", ["0;url=/b", " 1 ; URL = '/b' ", "0; /b"])
def test_a_meta_refresh_is_followed_with_its_cookies(filters, server, content):
    stub = Reply(f'<meta http-equiv="Refresh" content="{content}">', headers={"Set-Cookie": "a=1"})
    server.on("/b", article())
    source = filters.source(server.on("/a", stub))
    assert (source["text"], source["redirects"]) == (PROSE, [server.url + "/a"])
    assert server.requests[1].headers["Cookie"] == "a=1"


@pytest.mark.parametrize(
    "reply",
    [
        article(head="<meta http-equiv=refresh content=30>"),
        article(head="<noscript><meta http-equiv=refresh content='0;url=/b'></noscript>"),
        Reply("<meta http-equiv=refresh content='0;url=/b'>", 403, {"cf-mitigated": "challenge"}),
    ],
    ids=["no target", "noscript", "wall"],
)
def test_a_meta_refresh_that_is_no_redirect(filters, server, reply):
    filters.link(server.on("/a", reply))
    assert [request.path for request in server.requests] == ["/a"]


def test_a_wrapper_is_followed_to_the_final_address(filters, server):
    target = server.on("/paper", article())
    link = filters.link(server.on("/url", redirect(target)) + "?q=" + target)
    assert (link["works"], link["final_url"]) == (True, target)


def test_a_wrapper_that_needs_a_script_gives_none_of_its_words(filters, server):
    url = server.on("/out", "<p>Redirecting…<script>location.replace(atob('L3BhcGVy'))</script>")
    source = filters.source(url)
    assert (source["state"], source["text"]) == ("needs_js", "")


def drip(start):
    def reply(request):
        request.handler.wfile.write(start)
        for _ in range(LONG * 10):
            request.handler.wfile.write(b"x")
            time.sleep(0.1)

    return reply


def test_a_stall_in_handshake_headers_or_body_ends_at_the_deadline(filters, server):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        urls = [
            f"https://127.0.0.1:{mute.getsockname()[1]}/",
            server.on("/silent", Reply(delay=LONG)),
            server.on("/headers", drip(OK + b"X-Slow: ")),
            server.on("/body", drip(OK + b"\r\n<p>")),
        ]
        sources = filters.sources(urls, "--timeout", 1, "--retries", 5, timeout=30)
    assert {(source["state"], source["text"]) for source in sources} == {("timeout", "")}


def test_one_deadline_covers_all_hops(filters, server):
    hops = itertools.count()
    server.on("*", lambda _: Reply(status=302, headers={"Location": f"/{next(hops)}"}, delay=0.3))
    assert filters.link(server.url + "/a", "--timeout", 1)["state"] == "timeout"
    assert len(server.requests) <= 4


def test_time_in_our_own_queue_is_not_counted(filters, server):
    server.on("*", Reply(article(), delay=0.1))
    urls = [f"{server.url}/{n}" for n in range(18)]
    assert set(filters.states(urls, "--per-host", 1, "--timeout", 1.5)) == {"ok"}


def test_a_stuck_host_holds_up_no_other_is_named_on_request_and_a_signal_ends_the_run(
    filters, server
):
    with Server() as stuck, filters.start("--timeout", LONG) as child:
        stuck.on("*", Reply(delay=LONG))
        server.on("*", article())
        urls = [server.url + "/first"] + [f"{stuck.url}/{n}" for n in range(8)]
        child.stdin.write(ndjson({"url": url} for url in urls + [server.url + "/last"]))
        child.stdin.flush()
        assert json.loads(child.stdout.readline())["source"]["state"] == "ok"
        wait_until(lambda: server.count("/last"))
        child.send_signal(signal.SIGUSR1)
        assert child.stderr.readline().decode().endswith(f"{stuck.url}/0\n")
        child.terminate()
        assert child.wait(timeout=20) == -signal.SIGTERM


def squeeze(program, data):
    return subprocess.run([program, "-c", "-1"], input=data, capture_output=True, check=True).stdout


CODINGS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: squeeze("brotli", data),
    "zstd": lambda data: squeeze("zstd", data),
}


@pytest.mark.parametrize("coding", CODINGS)
def test_every_coding_offered_is_decoded_and_a_cut_or_damaged_one_is_an_error(
    filters, server, coding
):
    text = " ".join(f"Sample {n} melted at noon." for n in range(9000))
    packed = CODINGS[coding](article(text).encode())
    bodies = [packed, packed[: len(packed) // 2], b"\xff" * 40 + packed]
    urls = [
        server.on(f"/{n}", Reply(body, headers={"Content-Encoding": coding}))
        for n, body in enumerate(bodies)
    ]
    sources = filters.sources(urls, "--max-chars", 0)
    assert [(s["state"], s["text"]) for s in sources] == [("ok", text)] + [("server_error", "")] * 2
    assert server.requests[0].headers["Accept-Encoding"].split(", ") == list(CODINGS)


@pytest.mark.parametrize(
    ("coding", "pack"),
    [
        ("deflate", lambda data: zlib.compress(data)[2:-4]),
        ("GZIP", lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:]) + b"\n"),
        ("UTF-8", bytes),
    ],
    ids=["bare deflate", "two members", "no coding"],
)
def test_sloppy_codings(filters, server, coding, pack):
    reply = Reply(pack(article().encode()), headers={"Content-Encoding": coding})
    assert filters.source(server.on("/a", reply))["text"] == PROSE


def endless(start, piece):
    def reply(request):
        request.handler.wfile.write(start)
        while True:
            request.handler.wfile.write(piece)

    return reply


def bomb(megabytes):
    line = f"<p>{PROSE}</p>\n".encode()
    member = gzip.compress(line * ((1 << 20) // len(line)))
    return Reply(member * megabytes, headers={"Content-Encoding": "gzip"})


def run_measured(filters, urls, *options):
    """The sources, having checked the peak of memory."""
    with filters.start(*options) as child:
        child.stdin.write(ndjson({"url": url, "claim": "Ice floats."} for url in urls))
        child.stdin.flush()
        sources = [json.loads(child.stdout.readline())["source"] for _ in urls]
        assert SANITIZED or peak_megabytes(child) < 256
    return sources


@pytest.mark.parametrize(
    ("reply", "count"),
    [(bomb(2000), 3), (endless(OK + b"\r\n", f"<p>{PROSE}</p>".encode() * 200), 1)],
    ids=["compression bombs", "endless stream"],
)
def test_too_large_is_cut_and_not_dead(filters, server, reply, count):
    urls = [server.on(f"/{n}", reply) for n in range(1 if SANITIZED else count)]
    for source in run_measured(filters, urls, "--timeout", LONG):
        assert (source["state"], source["partial"]) == ("ok", "byte_cap")
        assert "Ice floats because" in source["text"]


def test_many_large_pages_at_once_share_bounded_memory(filters, server):
    server.on("*", Reply(b"%PDF-" + bytes(8 << 20), status=404))
    urls = [f"{server.url}/{n}" for n in range(40)]
    sources = run_measured(filters, urls, "--per-host", 40, "--timeout", LONG)
    assert {source["state"] for source in sources} == {"not_found"}


def test_five_thousand_nested_elements(filters, server):
    [source] = run_measured(filters, [server.on("/a", "<div>" * 5000 + f"<p>{PROSE}")])
    assert source["text"] == PROSE


def test_endless_headers_are_an_error(filters, server):
    url = server.on("/a", endless(OK, b"X-More: " + b"x" * 1000 + b"\r\n"))
    assert filters.link(url)["class"] == "unreachable"


def test_a_type_that_we_cannot_read_is_not_downloaded(filters, server):
    start = b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n\0\0\0\x18ftypmp42" + bytes(2000)
    source = filters.source(server.on("/film", drip(start)), "--timeout", LONG, timeout=60)
    assert (source["state"], source["media_type"]) == ("no_text", "video/mp4")


def test_a_long_filing_is_kept_whole_up_to_the_byte_cap(filters, server):
    figure = "Revenue from ice was 4,217 million crowns."
    url = server.on(
        "/a", article("</p><p>".join([f"{n}. {PROSE}" for n in range(4000)] + [figure]))
    )
    cut = filters.source({"url": url, "claim": figure}, "--max-bytes", 100_000)
    whole = filters.source({"url": url, "claim": figure})
    assert (cut["partial"], figure in cut["text"]) == ("byte_cap", False)
    assert ("partial" in whole, figure in whole["text"]) == (False, True)


def test_every_link_gets_verdict_status_and_reason_and_policy_is_the_callers(filters, server):
    links = filters.links([server.on(f"/{n}", Reply("", n)) for n in (403, 404, 500)], status=0)
    assert [(link["class"], link["status"], bool(link["detail"])) for link in links] == [
        ("blocked", 403, True),
        ("dead", 404, True),
        ("unreachable", 500, True),
    ]


def test_a_redirect_is_no_failure_and_its_chain_is_recorded(filters, server):
    server.on("/c", article())
    urls = [server.on("/a", redirect("b", 301)), server.on("/b", redirect("/c#part", 308))]
    source = filters.source(urls[0])
    assert (source["state"], source["redirects"]) == ("ok", urls)
    assert source["final_url"] == server.url + "/c"
