"""Records, excerpts and supplied pages."""

import json
import quopri
import random
import time

import pytest
from pages import pdf
from retrieval import PROSE, article, peak_megabytes, redirect
from servers import Reply
from support import SANITIZED, ndjson

FACT = "The Weddell Sea lost 412 square kilometres of shelf in March."
FILLER = [f"Plot {n} held spruce, café-brown moss and lichen that year." for n in range(600)]
VERDICTS = {name: {"score": 1} for name in ("relevance", "fact", "joint")}
VERDICTS |= {"judge": "local:m", "mismatch": [{"field": "year"}]}


def long_page(*needles):
    return article("</p><p>".join(FILLER[:500] + list(needles) + FILLER[500:]))


@pytest.fixture
def supply(tmp_path):
    def write(*rows):
        (tmp_path / "sources.jsonl").write_bytes(ndjson(rows))
        return "--sources", tmp_path / "sources.jsonl", "--offline"

    return write


@pytest.mark.parametrize("name", ["cite-fetch", "cite-linkcheck"])
def test_order_and_other_fields_are_kept_and_other_records_pass(filters, server, name):
    slow, quick = server.on("/slow", Reply(article(), delay=0.2)), server.on("/quick", article())
    records = [{"url": slow, "n": 2**53 + 1}, {"type": "report", "url": quick}, {"url": quick}]
    out = filters.run(records, name=name).records
    added = {"cite-fetch": "source", "cite-linkcheck": "link"}[name]
    assert [record.pop(added, {}).get("state") for record in out] == ["ok", None, "ok"]
    assert out == records


@pytest.mark.parametrize("record", [{}, {"url": None}, {"url": " "}])
def test_no_url(filters, record):
    assert filters.source(record)["state"] == "no_url"
    assert filters.link(record)["works"] is None


@pytest.mark.parametrize("field", ["url", "claim", "source"])
def test_a_field_of_the_wrong_type_is_named_and_the_record_kept(filters, server, field):
    record = {"url": server.url} | {field: 7}
    done = filters.run([record], status=3)
    assert done.records == [record] and f"'{field}'" in done.stderr


def test_either_order_or_either_alone_gives_the_same_states(filters, server):
    urls = [server.on("/a", article()), server.url + "/b", server.on("/c", Reply("", 403))]
    alone = filters.links(urls)
    fetched = filters.run(urls).records
    assert filters.links(fetched) == alone
    assert [link["state"] for link in alone] == [r["source"]["state"] for r in fetched]
    assert len(server.requests) == 3


def test_a_second_pass_finishes_the_job_and_leaves_the_rest(filters, server):
    urls = [server.on("/a", article()), server.on("/b", Reply("", 503), article())]
    first = filters.run(filters.run(urls).records, name="cite-linkcheck").records
    judged = [record | VERDICTS for record in first]
    settled, redone = filters.run(judged, "--max-age", 0).records
    assert settled == judged[0] and server.count("/a") == 1
    assert (set(redone), redone["source"]["state"]) == ({"url", "source"}, "ok")
    assert set(filters.run([settled], "--force").records[0]) == {"url", "source"}


def test_linkcheck_redoes_only_an_unsettled_link_unless_forced(filters, server):
    url = server.on("/a", article())
    records = [{"url": url, "link": {"state": state}} for state in ("not_found", "timeout")]
    assert [link["state"] for link in filters.links(records)] == ["not_found", "ok"]
    assert [link["state"] for link in filters.links(records, "--force")] == ["ok", "ok"]


def test_a_text_that_the_user_put_in_a_record_stays(filters, server):
    record = {"url": server.url, "source": {"text": PROSE}}
    assert filters.run([record]).records == [record]
    assert (filters.link(record)["state"], server.requests) == ("supplied", [])


def test_the_excerpt_bears_on_the_claim_and_spans_locate_it(filters, server):
    url = server.on("/a", long_page(FACT))
    whole = filters.source(url, "--max-chars", 0)["text"]
    source = filters.source({"url": url, "claim": "In March the Weddell Sea lost shelf."})
    assert FACT in source["text"] and len(source["text"]) <= 5000 < source["chars"] == len(whole)
    assert source["text"] == "\n".join(whole[s["start"] : s["end"]] for s in source["spans"])
    assert "partial" not in source


def test_spans_are_exact_for_any_text_and_budget(filters, supply):
    rng = random.Random(5)
    words = ["ice", "névé", "冰川", "🧊", "floe.", "berg。", "\n", "12"]
    rows = [
        {"url": f"http://ice.test/{n}", "text": " ".join([PROSE] + rng.choices(words, k=n * 150))}
        for n in range(20)
    ]
    pairs = [{"url": row["url"], "claim": " ".join(rng.choices(words, k=3))} for row in rows]
    wholes = filters.sources(pairs, *supply(*rows), "--max-chars", 0)
    for budget in (1, 333, 5000):
        excerpts = filters.sources(pairs, *supply(*rows), "--max-chars", budget)
        for whole, source in zip(wholes, excerpts, strict=True):
            parts = [whole["text"][span["start"] : span["end"]] for span in source["spans"]]
            assert source["text"] == "\n".join(parts) and len(source["text"]) <= budget


def test_evidence_is_found_at_both_ends_of_a_text_too_long_for_one_index(filters, supply):
    other = "Glaciologists blamed warm föhn winds."
    text = "\n".join(FILLER * 5 + [other] + FILLER * 130 + [FACT] + FILLER)
    options = supply({"url": "http://ice.test/", "text": text})
    source = filters.source({"url": "http://ice.test/", "claim": f"{FACT} {other}"}, *options)
    assert FACT in source["text"] and other in source["text"] and len(source["text"]) <= 5000
    assert source["text"] == "\n".join(text[s["start"] : s["end"]] for s in source["spans"])


def test_a_row_far_down_a_long_table_comes_with_its_header(filters, supply):
    rows = [f"Plot {n} | {n % 89} | spruce, lichen and moss" for n in range(40_000)]
    rows[30_000] = "Weddell | 412 | none"
    text = "\n".join([*FILLER, "Place | Depth | Cover", *rows])
    options = supply({"url": "http://ice.test/", "text": text})
    source = filters.source({"url": "http://ice.test/", "claim": "Weddell has 412."}, *options)
    assert {"Place | Depth | Cover", rows[30_000]} <= set(source["text"].split("\n"))


def test_supplied_texts_and_the_pages_read_do_not_pile_up_in_memory(filters, supply):
    text = "Ice floats on water. " * 10_000
    rows = [{"url": f"http://ice.test/{n}", "text": f"{n:03} {text}"} for n in range(300)]
    with filters.start(*supply(*rows)) as child:
        child.stdin.write(ndjson({"url": row["url"]} for row in rows))
        child.stdin.flush()
        for row in rows:
            assert json.loads(child.stdout.readline())["source"]["text"] == row["text"][:5000]
        assert SANITIZED or peak_megabytes(child) < 70


def test_whole_texts_do_not_pile_up_before_a_slow_reader(filters, supply):
    options = supply({"url": "http://ice.test/", "text": "Ice floats on water. " * 50_000})
    with filters.start(*options, "--max-chars", 0) as child:
        child.stdin.write(ndjson([{"url": "http://ice.test/"}] * 1000))
        child.stdin.flush()
        child.stdout.readline()
        time.sleep(1)
        peak = peak_megabytes(child)
        child.kill()
    assert SANITIZED or peak < 150


def test_a_text_directive_and_context_steer_the_excerpt(filters, server):
    url = server.on("/a", long_page(FACT))
    pairs = [
        {"url": url + "#:~:text=The-,Weddell%20Sea,shelf&text=March", "claim": "It shrank."},
        {"url": url, "claim": "It shrank.", "context": "The Weddell Sea's shelf"},
        {"url": url, "claim": "It shrank."},
    ]
    found = [FACT in source["text"] for source in filters.sources(pairs, "--max-chars", 400)]
    assert found == [True, True, False]


def test_select_head_and_the_papers_protocol_take_the_first_characters(filters, server):
    pair = {"url": server.on("/a", long_page(FACT)), "claim": FACT}
    whole = filters.source(pair, "--max-chars", 0)["text"]
    assert filters.source(pair, "--select", "head", "--max-chars", 99)["text"] == whole[:99]
    source = filters.source(pair, "--protocol", "paper")
    assert (source["text"], source["protocol"]) == (whole[:5000], "paper")
    filters.run([], "--protocol", "paper", "--archive", status=2)


def test_the_papers_protocol_fails_an_empty_shell_but_not_our_own_failure(filters):
    records = [{"source": {"state": state}} for state in ("needs_js", "not_allowed")]
    assert [link["works"] for link in filters.links(records)] == [None, None]
    assert [link["works"] for link in filters.links(records, "--protocol", "paper")] == [
        False,
        None,
    ]


def landing(full_text):
    tags = {"title": "On ice", "author": "Ice Group", "date": "2021/03/04", "pdf_url": full_text}
    head = "".join(f'<meta name="citation_{key}" content="{value}">' for key, value in tags.items())
    return article(f"Abstract. {PROSE}", head)


def test_an_abstract_is_followed_to_its_work_whose_pages_are_numbered(filters, server):
    work = pdf(
        [(50, 700 - 12 * n, f"Core {n} held spruce pollen.") for n in range(30)], [(50, 700, FACT)]
    )
    server.on("/work", redirect(server.on("/file", work)))
    url = server.on("/abs", landing("/work"))
    assert filters.link(url)["works"] is True and len(server.requests) == 1
    for options in ([], ["--offline"]):
        source = filters.source(url, *options)
        pages = {
            span.get("page"): source["text"][span["start"] : span["end"]]
            for span in source["spans"]
        }
        assert PROSE in pages[None] and pages[2] == FACT and "partial" not in source
        assert (source["title"], source["authors"]) == ("On ice", ["Ice Group"])
        assert (source["date"], source["full_text_url"]) == ("2021-03-04", server.url + "/work")
    assert "Weddell" not in filters.source(url, "--protocol", "paper")["text"]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "work", [Reply("No", 403), Reply("", 503), redirect("/abs")], ids=["wall", "error", "circle"]
)
def test_an_abstract_whose_work_cannot_be_read_is_partial(filters, server, work):
    source = filters.source(server.on("/abs", landing(server.on("/work", work))))
    assert (source["state"], source["partial"]) == ("ok", "abstract")
    assert source["text"].count(PROSE) == 1


def test_supplied_text_files_and_statuses(filters, supply, tmp_path):
    (tmp_path / "saved").write_text(article())
    rows = [
        {"url": "http://ice.test/text", "text": PROSE},
        {"url": "http://ice.test/file", "file": "saved", "status": 200},
        {"url": "http://ice.test/gone", "status": "404"},
        {"url": "urn:isbn:0", "text": PROSE},
    ]
    records = filters.run([row["url"] for row in rows], *supply(*rows)).records
    assert [record["source"]["text"] for record in records] == [PROSE, PROSE, "", PROSE]
    links = filters.links(records)
    assert [link["state"] for link in links] == ["supplied", "ok", "not_found", "supplied"]
    assert [link["works"] for link in links] == [None, True, False, None]
    assert not filters.cache.exists()


def test_a_page_that_a_browser_saved_as_a_single_file(filters, supply, tmp_path):
    page = quopri.encodestring(article(f"Café: {PROSE}", "<meta charset=utf-8>").encode()).decode()
    saved = (
        "From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n"
        '\ttype="text/html";\n\tboundary="----B--"\n\n\n------B--\nContent-Type: text/html\n'
        f"Content-Transfer-Encoding: quoted-printable\n\n{page}\n"
        "------B--\nContent-Type: text/css\n\np { color: blue }\n------B----\n"
    )
    (tmp_path / "ice.mhtml").write_text(saved, newline="\r\n")
    options = supply({"url": "http://ice.test/", "file": "ice.mhtml"})
    assert filters.source("http://ice.test/", *options)["text"] == f"Café: {PROSE}"


def test_a_supplied_file_over_the_limit_is_named(filters, supply, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate((256 << 20) + 1)
    options = supply({"url": "http://ice.test/", "file": "huge"})
    assert "too large" in filters.run(["http://ice.test/"], *options, status=3).stderr


def test_a_supplied_page_matches_any_spelling_of_its_url(filters, supply):
    options = supply({"url": "HTTP://Ice.test:80/é#top", "text": PROSE})
    assert filters.source(" http://ice.test/%C3%A9#:~:text=Ice", *options)["text"] == PROSE


def test_a_supplied_wall_gives_no_text_and_says_nothing_of_the_link(filters, supply):
    wall = "Just a moment...\nEnable JavaScript and cookies to continue"
    [record] = filters.run(
        ["http://a.test/"], *supply({"url": "http://a.test/", "text": wall})
    ).records
    assert (record["source"]["state"], record["source"]["text"]) == ("bot_wall", "")
    assert filters.link(record)["state"] == "supplied"


def test_a_supplied_page_keeps_its_text_and_verdicts_on_a_second_pass(filters, supply):
    options = supply({"url": "http://ice.test/", "text": PROSE})
    judged = [filters.run(["http://ice.test/"], *options).records[0] | VERDICTS]
    assert filters.run(judged, *options).records == judged
    assert filters.run(judged, "--offline").records == judged


def test_a_supplied_page_replaces_a_wall_on_a_second_pass(filters, server, supply):
    url = server.on("/a", Reply("No", 403))
    blocked = filters.run([url]).records
    assert filters.source(blocked[0], *supply({"url": url, "text": PROSE}))["text"] == PROSE


def test_wrong_rows_are_named_and_blank_ones_passed_over(filters, supply):
    rows = [
        {"url": "http://ice.test/0", "file": ""},
        {"text": PROSE},
        {"url": "http://ice.test/2", "content": PROSE},
        {"url": "http://ice.test/3", "status": "fine"},
        {"url": "http://ice.test/4", "file": "missing.pdf"},
        {"url": "http://ice.test/5", "text": PROSE},
    ]
    done = filters.run([f"http://ice.test/{n}" for n in range(6)], *supply(*rows), status=3)
    assert [r["source"]["state"] for r in done.records] == ["not_cached"] * 5 + ["supplied"]
    named = [n for n in range(1, 7) if f"sources.jsonl:{n}:" in done.stderr]
    assert named == [2, 3, 4, 5] and "missing.pdf" in done.stderr


def test_a_missing_sources_file_stops_the_run_before_any_request(filters, server, tmp_path):
    done = filters.run([server.url], "--sources", tmp_path / "none", status=3)
    assert "No such file" in done.stderr and not server.requests


def test_output_does_not_wait_for_the_end_of_input(filters, server):
    with filters.start() as child:
        child.stdin.write(ndjson([{"url": server.on("/a", article())}]))
        child.stdin.flush()
        assert json.loads(child.stdout.readline())["source"]["text"] == PROSE
