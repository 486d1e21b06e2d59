"""The address policy, proxies, and telling our network's failure from a link's."""

import os
import resource
import socket

import pytest
from island import PUBLIC, SERVER_FAILURE, on_island, serve_names
from retrieval import PROSE, Filters, article, redirect
from servers import Reply, Server
from support import SANITIZED

LOOPBACK = """127.0.0.1 localhost LOCALHOST. a.localhost 127.1 2130706433 0x7f000001 0177.0.0.1
    127.0.0.1. %31%32%37.0.0.1 １２７.０.０.１ 127。0。0。1 [::ffff:127.0.0.1] [::ffff:7f00:1]
    user@127.0.0.1"""
STRICT = ("--witness", "none", "--render", "never")


@pytest.mark.parametrize("proxied", [False, True])
def test_loopback_is_refused_in_every_spelling(tmp_path, server, proxied):
    urls = [f"http://{host}:{server.server_port}/" for host in LOOPBACK.split()]
    env = {"http_proxy": server.url} if proxied else {}
    links = Filters(tmp_path, STRICT).links(urls, env=env)
    assert {(link["state"], link["works"]) for link in links} == {("not_allowed", None)}
    assert "--allow-private" in links[0]["detail"] and not server.requests


def test_allow_private_admits_those_spellings(filters, server):
    server.on("*", article())
    urls = [f"http://{host}:{server.server_port}/" for host in LOOPBACK.split()]
    assert set(filters.states(urls)) == {"ok"}


def test_an_address_that_is_escaped_is_recorded_as_it_is_reached(filters, server):
    server.on("/b", article())
    url = server.on("/a", redirect(f"//%31%32%37.1:{server.server_port}/b"))
    assert filters.link(url)["final_url"] == server.url + "/b"


def test_only_http_and_https_at_every_hop(filters, server, tmp_path):
    (secret := tmp_path / "secret.html").write_text(article())
    others = [f"file://{secret}", f"gopher://127.0.0.1:{server.server_port}/", "data:,ice"]
    urls = others + [server.on(f"/{n}", redirect(url)) for n, url in enumerate(others)]
    assert set(filters.states(urls)) == {"not_allowed"}


@pytest.mark.parametrize("options", [[], ["--offline"]])
def test_the_cache_does_not_hand_a_private_page_to_a_run_that_forbids_it(filters, server, options):
    url = server.on("/a", article())
    assert filters.source(url)["text"] == PROSE
    source = Filters(filters.cache, STRICT).source(url, *options)
    assert (source["state"], source["text"]) == ("not_allowed", "")


@on_island
def test_names_and_hops_are_held_to_the_policy(folder):
    serve_names(
        {"in.test": ["127.0.0.1"], "out.test": [PUBLIC], "both.test": ["127.0.0.1", PUBLIC]}
    )
    with Server() as inside, Server(PUBLIC, inside.server_port) as outside:
        secret, port = inside.on("/a", article()), inside.server_port
        paper = outside.on("/paper", article(head=f"<meta name=citation_pdf_url content={secret}>"))
        urls = [
            f"http://in.test:{port}/",
            outside.on("/literal", redirect(secret)),
            outside.on("/name", redirect(f"http://in.test:{port}/")),
            outside.on("/refresh", f"<meta http-equiv=refresh content='0;url={inside.url}/a'>"),
            paper,
            f"http://out.test:{port}/paper",
            f"http://both.test:{port}/paper",
        ]
        states = Filters(folder, STRICT).states(urls)
    assert states == ["not_allowed"] * 4 + ["ok"] * 3, states
    assert not inside.requests


@on_island
def test_a_proxy_is_exempt_and_gets_all_but_private_names(folder):
    serve_names(
        {"in.test": ["127.0.0.1"], "out.test": [PUBLIC], "both.test": [PUBLIC, "127.0.0.1"]}
    )
    urls = [f"http://{name}.test/a" for name in ("in", "both", "out", "unknown-here")]
    with Server() as proxy:
        proxy.on("*", article())
        states = Filters(folder, STRICT).states(urls, env={"http_proxy": proxy.url})
    assert states == ["not_allowed", "not_allowed", "ok", "ok"], states
    assert sorted(request.path for request in proxy.requests) == urls[2:]


@on_island
def test_requests_to_a_public_host_are_spaced_out(folder):
    with Server(PUBLIC) as server:
        server.on("*", article())
        Filters(folder, STRICT).run(f"{server.url}/{n}" for n in range(21))
    assert server.requests[-1].time - server.requests[0].time > 0.5


@on_island
def test_with_no_network_links_are_unchecked_and_not_kept(folder):
    filters = Filters(folder, ())
    urls = ["https://ice.test/a", "http://11.0.0.2/a"]
    done = filters.run(urls, name="cite-linkcheck", status=3)
    links = [record["link"] for record in done.records]
    assert {(link["works"], link["state"]) for link in links} == {(None, "no_network")}, links
    assert "2 records left without a network" in done.stderr
    assert filters.states(urls, "--offline", status=3) == ["not_cached"] * 2


@on_island
def test_a_resolver_that_knows_no_name_at_all_is_no_network(folder):
    serve_names({})
    assert Filters(folder, ()).states(["https://ice.test/a"], status=3) == ["no_network"]


@on_island
def test_with_a_network_a_missing_host_is_dead_and_a_broken_one_unreachable(folder):
    serve_names({"example.com": [PUBLIC], "closed.test": [PUBLIC], "lame.test": SERVER_FAILURE})
    urls = ["http://gone.test/secret", "http://lame.test/", "http://closed.test:81/"]
    with Server(PUBLIC, 80) as witness:
        states = Filters(folder, ()).states(urls)
    assert states == ["no_host", "timeout", "refused"], states
    assert [(r.path, r.headers["Host"]) for r in witness.requests] == [("/", "example.com")]


@on_island
def test_a_silent_name_server_holds_up_nothing_past_the_deadline(folder):
    def cap_address_space():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    mute = [f"mute{n}.test" for n in range(300)]
    serve_names(dict.fromkeys(mute) | {"out.test": [PUBLIC]})
    with Server(PUBLIC, 80) as server:
        server.on("*", article())
        states = Filters(folder, STRICT).states(
            [f"http://{host}/" for host in [mute[0], "out.test", *mute[1:]]],
            *("--timeout", 2),
            env={"RES_OPTIONS": "timeout:30 attempts:5"},
            timeout=25,
            preexec_fn=None if SANITIZED or os.cpu_count() > 8 else cap_address_space,
        )
    assert states == ["timeout", "ok"] + ["timeout"] * 299, states


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_is_down_is_no_network(filters, scheme):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        env = {"ALL_PROXY": f"http://127.0.0.1:{unheard.getsockname()[1]}"}
        link = filters.link(f"{scheme}://ice.test/", env=env, status=3)
    assert (link["works"], link["state"]) == (None, "no_network") and "proxy" in link["detail"]


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("status", [403, 407, 502, 511])
def test_a_proxy_that_lets_nothing_through_is_no_network(filters, server, scheme, status):
    server.on("*", Reply("Denied", status))
    env = {f"{scheme}_proxy": server.url}
    link = filters.link(f"{scheme}://ice.test/", "--witness", "witness.test", env=env, status=3)
    assert (link["works"], link["state"]) == (None, "no_network")


def test_a_mistyped_proxy_is_no_network_and_its_password_stays_out_of_the_records(filters):
    for proxy in ("http://me:hunter2@[", "gopher://me:hunter2@127.0.0.1"):
        done = filters.run(["http://ice.test/"], env={"http_proxy": proxy}, status=3)
        assert done.records[0]["source"]["state"] == "no_network"
        assert "hunter2" not in done.text + done.stderr


def test_an_error_through_a_working_proxy_stands(filters, server):
    server.on("http://ice.test/", Reply("Denied", 403))
    server.on("http://witness.test/", "Here")
    env = {"http_proxy": server.url}
    assert filters.link("http://ice.test/", "--witness", "witness.test", env=env)["status"] == 403


@pytest.mark.parametrize(
    ("no_proxy", "direct"),
    [("*", True), ("a, 127.0.0.0/8", True), (".LOCALHOST", True), ("calhost,10.0.0.0/8", False)],
)
def test_no_proxy(filters, server, no_proxy, direct):
    server.on("*", article())
    url = f"http://ice.localhost:{server.server_port}/a"
    filters.link(url, env={"http_proxy": server.url, "no_proxy": no_proxy})
    assert server.requests[0].path == ("/a" if direct else url)
