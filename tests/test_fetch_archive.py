"""--archive, against a scripted Wayback Machine."""

from urllib.parse import parse_qs, urlsplit

import pytest
from retrieval import PROSE, article, redirect
from servers import Reply, Server

MEMENTO = {"Memento-Datetime": "Mon, 04 Mar 2019 10:00:00 GMT"}
CDX = "/cdx/search/cdx"


class Wayback(Server):
    @property
    def options(self):
        return "--archive", "--archive-url", self.url

    def hold(self, url, captures):
        self.on(CDX, [["timestamp"], *([stamp] for stamp in captures)])
        for stamp, reply in captures.items():
            self.on(f"/web/{stamp}id_/{url}", reply)


@pytest.fixture
def wayback():
    with Wayback() as running:
        yield running


def test_an_archived_copy_is_labelled_and_the_live_state_stays(filters, server, wayback):
    url = server.url + "/gone?a=1&b=*"
    wayback.hold(url, {"20190304100000": redirect("/nearest")})
    wayback.on("/nearest", Reply(article(), headers=MEMENTO))
    for options in ([], ["--offline"]):
        [record] = filters.run([url], *wayback.options, *options).records
        source, link = record["source"], filters.link(record)
        assert (source["state"], source["via"], source["text"]) == ("not_found", "archive", PROSE)
        assert (link["works"], link["state"], link["status"]) == (False, "not_found", 404)
        shown = f"{wayback.url}/web/20190304100000/{url}"
        assert link["archive"] == {"state": "found", "url": shown, "date": "2019-03-04"}
    assert parse_qs(urlsplit(wayback.requests[0].path).query)["url"] == [url]
    assert filters.source(url)["text"] == ""


def test_the_archive_hears_only_of_dead_links_and_only_on_request(filters, server, wayback):
    filters.run([server.url + "/gone"], "--archive-url", wayback.url)
    filters.run([server.on("/a", article()), server.on("/b", Reply("", 403))], *wayback.options)
    assert not wayback.requests


def test_earlier_output_gains_the_archives_answer(filters, server, wayback):
    wayback.on(CDX, [])
    checked = filters.run(filters.run([server.url + "/gone"]).records, name="cite-linkcheck")
    assert filters.source(checked.records[0], *wayback.options)["archive"]["state"] == "never_seen"
    assert filters.link(checked.records[0], *wayback.options)["archive"]["state"] == "never_seen"


def test_a_copy_of_the_error_page_is_passed_over_for_an_older_one(filters, server, wayback):
    url = server.url + "/gone"
    error = Reply("<title>Page not found</title><h1>Page not found</h1>", headers=MEMENTO)
    good = Reply(article(), headers=MEMENTO)
    wayback.hold(url, {"20150101000000": good, "20200101000000": error, "20240101000000": error})
    assert filters.source(url, *wayback.options)["archive"]["date"] == "2015-01-01"


def test_the_archives_own_page_is_never_taken_for_a_copy(filters, server, wayback):
    url = server.url + "/gone"
    wayback.hold(url, {"20150101000000": article()})
    source = filters.source(url, *wayback.options)
    assert (source["archive"]["state"], source["text"]) == ("found", "")


@pytest.mark.parametrize(
    "failure",
    [Reply([], 503), "<p>Down for repairs", [["timestamp"], ["../x"]], None, Reply([], delay=600)],
    ids=["error", "not JSON", "no timestamp", "reset", "side request under the deadline"],
)
def test_a_failed_look_up_is_neither_found_nor_never_seen(filters, server, wayback, failure):
    wayback.on(CDX, failure, [])
    options = *wayback.options, "--timeout", 2
    link = filters.link(server.url + "/gone", *options, status=3, timeout=60)
    assert (link["state"], link["archive"]["state"]) == ("not_found", "unknown")
    assert filters.link(server.url + "/gone", *options)["archive"]["state"] == "never_seen"


def test_after_429_the_archive_is_left_alone(filters, server, wayback):
    wayback.on(CDX, Reply("", 429))
    links = filters.links([f"{server.url}/{n}" for n in range(30)], *wayback.options, status=3)
    assert {link["archive"]["state"] for link in links} == {"unknown"}
    assert len(wayback.requests) <= 4
