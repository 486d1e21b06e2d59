"""PDF, the other formats, and pages that give only the abstract of a work."""

import os
import select
import shutil

import pytest
from pages import ARTICLE, PARAGRAPHS, TEXT, fetch, pdf, read, site
from retrieval import wait_until
from servers import Reply
from support import BUILD, ndjson, run

SENTENCE = "Ice is less dense than the water on which it floats."
PAPER = pdf([(72, 700, SENTENCE)])
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.mark.parametrize("kind", ["application/pdf", "application/octet-stream", "text/html", None])
def test_a_pdf_without_pdf_in_its_address(server, kind):
    source = read(server, PAPER, kind, path="/download")
    assert (source["media_type"], source["text"]) == ("application/pdf", SENTENCE)


def test_a_pdf_address_that_returns_html(server):
    source = read(server, site(ARTICLE), "application/pdf", path="/paper.pdf")
    assert (source["media_type"], source["text"]) == ("text/html", TEXT)


@pytest.mark.parametrize(
    ("body", "kind", "found"),
    [
        (PNG, "text/html", "image/png"),
        (b"PK\x03\x04" + b"words " * 99, "text/plain", "application/zip"),
        (bytes(range(256)) * 9, "text/html", "application/octet-stream"),
        (b"\0\0\0\x20ftypisom" + bytes(99), "Video/MP4", "video/mp4"),
    ],
    ids=["png", "zip", "noise", "video"],
)
def test_binary_data_is_never_text(server, body, kind, found):
    source = read(server, body, kind)
    assert (source["state"], source["media_type"], source["text"]) == ("no_text", found, "")


def test_a_pdf_with_a_blank_cover_two_columns_and_ligatures(server, tmp_path):
    left = ["The \1rst column says that ice has", "an open lattice, and that it is", "light."]
    right = ["The second column says that the", "sea freezes from the top", "downward."]
    columns = [
        (x, 700 - 12 * row, text)
        for row, pair in enumerate(zip(left, right, strict=True))
        for x, text in zip((72, 340), pair, strict=True)
    ]
    info = "/Title (On ice) /Author (A. Ito; B. Li)"
    paper = pdf([], columns, [(72, 700, "Glaciers cover a tenth of <all> land.")], info=info)
    source = read(server, paper, "application/pdf")
    assert source["text"].split("\n") == [
        "The first column says that ice has an open lattice, and that it is light.",
        "The second column says that the sea freezes from the top downward.",
        "Glaciers cover a tenth of <all> land.",
    ]
    assert (source["title"], source["authors"]) == ("On ice", ["A. Ito", "B. Li"])

    pair = {"url": server.url + "/notes/ice", "claim": "Glaciers cover a tenth of the land."}
    options = ["--allow-private", "--cache", tmp_path, "--max-chars", 40]
    excerpt = run("cite-fetch", *options, stdin=[pair]).records[0]["source"]
    assert [span["page"] for span in excerpt["spans"]] == [3]


@pytest.mark.parametrize(
    ("body", "cause"),
    [(pdf([], [(72, 70, "2")]), "no usable text"), (b"%PDF-1.4\nruined", "damaged")],
    ids=["scan", "damaged"],
)
def test_a_pdf_without_a_text_layer_is_a_working_link(server, body, cause):
    source = read(server, body, "application/pdf")
    assert (source["state"], source["text"]) == ("no_text", "")
    assert cause in source["detail"]


def test_a_missing_pdftotext_is_named(server):
    [source] = fetch([server.on("/paper", PAPER)], env={"PATH": BUILD / "bin"}, status=3)
    assert source["state"] == "unconfirmed"
    assert "poppler-utils" in source["detail"]


@pytest.fixture
def stalling(tmp_path):
    """Puts a pdftotext that never ends into the folder, and gives the file for its number."""
    script = tmp_path / "pdftotext"
    script.write_text(f"#!/bin/sh\necho $$ >{tmp_path}/pid\nexec {shutil.which('sleep')} 600\n")
    script.chmod(0o755)
    return tmp_path / "pid"


def test_endless_text_from_a_pdf_is_cut(filters, server, tmp_path, stalling):
    endless = f"#!/bin/sh\necho '<pre>'\nexec {shutil.which('yes')} {SENTENCE}\n"
    (tmp_path / "pdftotext").write_text(endless)
    source = filters.source(server.on("/paper", PAPER), env={"PATH": tmp_path})
    assert (source["partial"], round(source["chars"] / 2**20)) == ("byte_cap", 16)


def test_pdftotext_goes_when_we_are_killed(filters, server, tmp_path, stalling):
    with filters.start(env={"PATH": tmp_path}) as child:
        child.stdin.write(ndjson([{"url": server.on("/paper", PAPER)}]))
        child.stdin.flush()
        wait_until(lambda: stalling.exists() and stalling.read_text())
        watched = os.pidfd_open(int(stalling.read_text()))
        child.kill()
    assert select.select([watched], [], [], 20)[0]


def test_pdftotext_is_ended_at_the_deadline(server, tmp_path, stalling):
    url = server.on("/paper", PAPER)
    [source] = fetch([url], "--timeout", 1, env={"PATH": tmp_path}, status=3, timeout=60)
    assert "time allowed" in source["detail"]
    with pytest.raises(ProcessLookupError):
        os.kill(int(stalling.read_text()), 0)


@pytest.mark.parametrize(
    ("kind", "body", "text"),
    [
        (
            "text/plain",
            "Notes\r\n\r\nIce is less dense than water because\r\nits lattice is open.\r\n<b> ok",
            "Notes\nIce is less dense than water because its lattice is open.\n<b> ok",
        ),
        (
            "text/markdown",
            "# Ice\n\nIt **floats**, [they say](/x).\n\n| Form | Density |\n|-|-|\n| Ih | 0.917 |",
            "Ice\nIt floats, they say.\nForm | Density\nIh | 0.917",
        ),
        (
            "application/json",
            '{"id": 9007199254740993, "forms": [{"name": "Ih \\u2744", "g": 0.917}], "n": [1,2]}',
            "id: 9007199254740993\nforms: name: Ih ❄; g: 0.917\nn: 1, 2",
        ),
        ("text/csv", 'Form,Where\r\nIh,"lakes,\nseas"\r\n', "Form | Where\nIh | lakes, seas"),
        ("text/csv", "Form;Density\nIh;0,917", "Form | Density\nIh | 0,917"),
        ("application/json", '{"cut": "sho', '{"cut": "sho'),
        (
            "application/xml",
            "<r><form>Ih</form><p><i>Ice</i> has 10<sup>6</sup> faces &amp; more.</p>"
            '<obs year="2012" area="3.6"/><d><![CDATA[<p>In a feed</p>]]></d></r>',
            "form: Ih\nIce has 10^6 faces & more.\nobs year=2012 area=3.6\nd: In a feed",
        ),
        ("application/xml", "<r><p>Left <b>open</r>", "Left open"),
    ],
    ids=["plain", "markdown", "json", "csv", "semicolons", "broken json", "xml", "broken xml"],
)
def test_other_formats(server, kind, body, text):
    source = read(server, body, kind)
    assert (source["state"], source["media_type"], source["text"]) == ("ok", kind, text)


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("application/xml", "<r {}>Ice</r>".format(" ".join(f'a{n}=""' for n in range(1001)))),
        ("application/xml", "<r>" * 40_000 + "Ice"),
        ("application/json", f'{{"{"k" * 70}": [["Ice"]]}}'),
    ],
    ids=["attributes", "depth", "label"],
)
def test_data_past_a_limit_keeps_its_words_without_the_names(server, kind, body):
    assert read(server, body, kind)["text"] == "Ice"


@pytest.mark.parametrize(("size", "start"), [(256 << 10, "Ice"), ((256 << 10) + 1, "# I")])
def test_markdown_past_the_limit_is_plain_text(server, size, start):
    assert read(server, "# Ice\n\n".ljust(size, "x"), "text/markdown")["text"][:3] == start


def test_xml_entities_are_neither_fetched_nor_expanded(server, tmp_path):
    (tmp_path / "private").write_text("Private words")
    body = (
        f'<!DOCTYPE r SYSTEM "{server.url}/dtd" [<!ENTITY file SYSTEM "file://{tmp_path}/private">'
        '<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><r><p>Open words &file; &b;</p></r>'
    )
    text = read(server, body, "application/xml")["text"]
    assert "Open words" in text
    assert "Private" not in text
    assert "a" * 12 not in text
    assert server.count("/dtd") == 0


def landing(body):
    head = '<meta name="citation_title" content="On ice">'
    return site(body, head=head + '<meta name="citation_pdf_url" content="../full?a=1&amp;b=2">')


def test_an_abstract_is_read_with_the_full_text_that_it_names(server):
    work = pdf([(72, 700 - 20 * row, SENTENCE) for row in range(9)])
    server.on("/full?a=1&b=2", work)
    source = read(server, landing(f"<p>{PARAGRAPHS[0]}</p>"))
    assert source["text"].split("\n") == PARAGRAPHS[:1] + [SENTENCE] * 9
    assert "partial" not in source


def test_an_abstract_whose_full_text_is_refused_is_partial(server):
    server.on("/full", Reply("Forbidden", 403))
    source = read(server, landing(ARTICLE))
    assert (source["state"], source["partial"], source["text"]) == ("ok", "abstract", TEXT)


def test_an_abstract_that_names_no_full_text_is_partial(server):
    head = '<meta name="citation_title" content="On ice">'
    source = read(server, site(f'<div class="abstract">{ARTICLE}</div>', head=head))
    assert source["partial"] == "abstract"


def test_a_page_with_the_whole_work_needs_no_pdf(server):
    section = f"<p>{' '.join(PARAGRAPHS)}</p>" * 4
    source = read(server, landing(f"<h2>Methods</h2>{section}<h2>Results</h2>{section}"))
    assert "partial" not in source
    assert len(server.requests) == 1
