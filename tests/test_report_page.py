"""cite-report's page, in real Chromium."""

import json
import shutil

import pytest
from browser import Browser
from judged import failed, mixed, read, report, says
from support import ndjson, run

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium")

LISTED = "#findings .text"
WORST_FIRST = [
    "It was 330 metres tall.",
    "It has three floors.",
    "It sways in the wind.",
    "It is repainted often.",
    "It has 1,665 steps.",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def show(browser, tmp_path):
    """Opens the page for some records. Afterwards it must have asked for nothing else."""
    path = tmp_path / "page.html"

    def opened(records, *args, **screen):
        path.write_bytes(run("cite-report", "--format", "html", *args, stdin=records).stdout)
        browser.open(path, **screen)
        return browser

    yield opened
    assert browser.requests() == [path.as_uri()]
    assert browser.errors() == []


def selected(page):
    return page.each("#evidence .claim")


def save(page, folder):
    page.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    page.press("s")
    path = folder / "labels.jsonl"
    page.until(lambda: path.exists() and path.stat().st_size)
    return path


def test_each_level_has_its_own_sign_and_line(show):
    page = show(mixed())
    assert page.each("#checked") == ["Checked 4 of 10 sentences"]
    assert page.each(LISTED) == WORST_FIRST
    page.click("#filters [data-level=supported]")
    looks = "[getComputedStyle(e, '::after').content, getComputedStyle(e).textDecorationStyle]"
    signs, lines = zip(*page.each("[data-sentence]", looks), strict=True)
    assert len(set(signs)) == len(set(lines)) == 5


def test_selecting_shows_the_evidence_beside_the_sentence(show):
    page = show(mixed())
    page.click("[data-sentence='5']")
    assert selected(page) == ["It was 330 metres tall."]
    assert page.each("#evidence mark") == ["330", "300"]
    assert page.each("#evidence a", "e.href") == [
        "https://example.org/a#:~:text=When%20it%20opened%20in,metres%20tall%2C%20not%203000."
    ]
    assert page.each("#panel", "e.getBoundingClientRect().left") > page.each(
        "#document", "e.getBoundingClientRect().right"
    )
    page.press("Escape")
    assert selected(page) == []
    page.click("#findings li:nth-child(2) button")
    assert page.each(".selected") == ["It has three floors.[1]"]


def test_links_open_a_pdf_at_the_page_and_keep_a_route(show):
    pdf = read("absent", evidence=["Here."], url="https://example.org/a.pdf#page=1")
    pdf["source"]["spans"] = [
        {"start": 0, "end": 4, "page": 1},
        {"start": 90, "end": 95, "page": 7},
    ]
    routed = read("absent", evidence=["a-b | c"], url="https://example.org/#/x:~:text=old")
    page = show(report(("One.", pdf, routed)))
    page.press("j")
    assert page.each("#evidence a", "e.href") == [
        "https://example.org/a.pdf#page=7",
        "https://example.org/#/x:~:text=a%2Db",
    ]


def test_joint_support_shows_both_halves(show):
    half = read("partial") | {"joint": says("supported", "between them", ["Left.", "Right."])}
    page = show(report(("One.", half, half)))
    page.press("j")
    assert page.each(".finding > :last-child") == ["Its sources say this between them"]
    assert page.each(".joint blockquote") == ["Left.", "Right."]


def test_keys_move_through_what_the_filters_leave(show):
    page = show(mixed())
    page.press(*"jjjk")
    assert selected(page) == WORST_FIRST[1:2]
    page.click("#filters [data-level=doubtful]")
    page.press("j")
    assert selected(page) == WORST_FIRST[3:4]
    page.press("Escape", "/", *"NOT_found", "Enter")
    assert page.each(LISTED) == WORST_FIRST[1:2]
    assert page.each("#save") == ["Save labels"], "keys typed in the search box are no labels"


def test_saved_labels_finish_the_review(show, tmp_path):
    records = mixed()
    earlier = {"id": "of another report", "human": {"fact": 1}}
    (tmp_path / "earlier").write_bytes(ndjson([earlier]))
    page = show(records, "--labels", tmp_path / "earlier")
    page.press(*"jnuyoj")
    page.click(".choices [data-key=n]")
    assert page.each("#document .accepted") == ["It was 330 metres tall.[1]"]
    labels = save(page, tmp_path)
    assert [json.loads(line) for line in labels.read_text().splitlines()] == [
        earlier,
        {"id": records[4]["id"], "human": {"fact": 1, "relevance": 1}},
        {"id": records[3]["id"], "human": {"fact": 0, "relevance": 0}},
        {"id": records[1]["id"], "human": {"fact": 0}},
    ]
    after = run("cite-report", "--labels", labels, stdin=records).text
    assert "330" not in after
    assert "r.md:5: wrong: a reviewer found no support" in after


def test_leaving_with_unsaved_labels_asks_first(show):
    page = show(mixed())
    leave = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert not page.js(leave)
    page.press(*"jy")
    assert page.js(leave)


def test_blind_mode_hides_every_verdict(show):
    page = show(mixed())
    page.press(*"jb")
    shown = page.js("document.body.innerText").lower()
    assert "stood 300 metres" in shown, "the source's text is there to read"
    assert [word for word in ("wrong", "otherwise", "gives 300", "chance") if word in shown] == []
    assert page.each("mark, .sign, .meter") == []
    page.press("Escape")
    looks = "[getComputedStyle(e, '::after').content, getComputedStyle(e).textDecoration, e.title]"
    assert len({tuple(look) for look in page.each("[data-sentence].cited", looks)}) == 1
    assert page.each(LISTED)[0] == "The tower is made of iron."


def test_sources_come_worst_first_unless_blind(show):
    page = show(report(("One.", read("absent"), read("contradicted", sure=True))))
    page.press("j")
    assert page.each(".marker") == ["[2]", "[1]"]
    page.press("b")
    assert page.each(".marker") == ["[1]", "[2]"]


def test_a_blind_page_does_not_depend_on_the_verdicts(show, tmp_path):
    def sample(*verdicts):
        citations = [
            read(v, v, p=len(v) / 20, url=f"https://{i}.example") for i, v in enumerate(verdicts)
        ]
        return [pair for name in "ab" for pair in report(("One.", *citations), name=name)[:-1]]

    records = sample("supported", "absent")
    page = show(records, "--blind")
    other = run("cite-report", "--format", "html", "--blind", stdin=sample("partial", "supported"))
    assert other.stdout == (tmp_path / "page.html").read_bytes()
    page.press(*"bjynyn")
    assert page.each("#position") == ["2 of 2 · line 1"]
    rows = [json.loads(line) for line in save(page, tmp_path).read_text().splitlines()]
    assert {row["id"]: row["human"] for row in rows} == {
        record["id"]: {"fact": record["fact"]["score"], "relevance": 1} for record in records
    }


def with_markdown(markdown, *sentences):
    """Records whose pairs point at these pieces of the text."""
    *pairs, whole = report(*((piece, read("absent")) for piece in sentences))
    for pair, piece in zip(pairs, sentences, strict=True):
        start = markdown.index(piece)
        pair["span"] = {"start": start, "end": start + len(piece)}
    return [*pairs, whole | {"markdown": markdown}]


def test_marks_follow_sentences_through_markup(show):
    markdown = (
        "# Ünï 😀\r\n\r\n**One. Two** [runs](https://example.org/t) *on*.\r\n\r\n"
        "3. 三**点**。\r\n\r\n| a | b |\r\n|-|-|\r\n| `x<y`<br>z | See https://example.org/u. |\r\n"
    )
    pieces = ["One.", "Two** [runs](https://example.org/t) *on*.", "三**点**。", "`x<y`<br>z"]
    page = show(with_markdown(markdown, *pieces, "See https://example.org/u."))
    marked = ["One.", "Two runs on.", "三点。", "x<yz", "See https://example.org/u."]
    assert page.each("[data-sentence]") == marked
    assert page.each("#document b") == ["One.", " ", "Two", "点"]
    assert page.each("#document ol", "e.start") == [3]
    assert page.each("td > [data-sentence]") == marked[3:]


def test_bare_urls_are_links_outside_sentences(show):
    sources = "[1] https://e.example/a_(b).\n[2] (http://e.example/c?d=1&e), `https://e.example/x`"
    page = show(with_markdown(f"See https://e.example/s.\n\n{sources}", "See https://e.example/s."))
    assert page.each("#document a[href]", "e.href") == [
        "https://e.example/a_(b)",
        "http://e.example/c?d=1&e",
    ]


def test_a_sentence_may_start_with_an_escape(show):
    page = show(with_markdown("\\$5 is due.", "$5 is due."))
    assert page.each("#document p, [data-sentence]") == ["$5 is due."] * 2


def test_a_sentence_with_no_place_is_listed_after_the_report(show):
    records = mixed()
    records[0]["span"] = {"start": 9000, "end": 9010}
    page = show(records)
    assert page.each("#document h2 ~ p") == ["The tower is made of iron."]
    assert len(page.each("[data-sentence]")) == 6


def test_text_stays_text(show, server):
    hostile = (
        f"</script><!-- <img src={server.url}/a onerror=window.ran=1> <script>window.ran=1</script>"
    )
    markdown = (
        f"{hostile}[1]\n\n![alt]({server.url}/b) [js](javascript:window.ran=1) <b onclick=x>b</b>"
        f' [ok]({server.url}/"onfocus="x) @SCRIPT@\n\n<iframe src="{server.url}/c"></iframe>\n'
    )
    citation = read("absent", hostile, [hostile], url="javascript:window.ran=1", differs={})
    citation["source"]["title"] = hostile
    *pairs, whole = report((hostile, citation), name=hostile, meta={"<img src=x>": "<hr>"})
    page = show([*pairs, whole | {"markdown": markdown}])
    page.press("j")
    assert page.each("#name, .claim, #evidence blockquote") == [hostile] * 3
    assert page.each("#document a[href], #evidence a", "e.href") == [
        f"{server.url}/%22onfocus=%22x"
    ]
    assert page.js("document.querySelectorAll('img, iframe, hr, [onclick], [onfocus]').length") == 0
    assert "[image: alt] js <b onclick=x>b" in page.each("#document")[0]
    assert page.js("window.ran") is None
    assert server.requests == []


def test_the_policy_stops_what_might_slip_through(show, server):
    page = show(mixed())
    blocked = page.js(f"""new Promise((resolve) => {{
        const seen = new Set();
        addEventListener('securitypolicyviolation', (event) => {{
            if (seen.add(event.effectiveDirective).size === 2) resolve([...seen].sort());
        }});
        document.body.innerHTML = '<img src="{server.url}/a" onerror="window.ran = 1">';
    }})""")
    assert blocked == ["img-src", "script-src-attr"]
    assert server.requests == []
    page.open(page.path)


def test_phone_dark_and_paper(show):
    page = show(mixed(), width=360, height=700, scheme="dark")
    assert page.js("getComputedStyle(document.body).backgroundColor") == "rgb(17, 20, 25)"
    page.click("[data-sentence='5']")
    assert page.js("document.documentElement.scrollWidth") <= 360
    edges = "[e.getBoundingClientRect().top, e.getBoundingClientRect().bottom]"
    sentence, panel = page.each(".selected, #panel", edges)
    assert 0 <= sentence[0] < sentence[1] <= panel[0], "the sheet leaves the sentence in view"
    page.call("Page.printToPDF")
    page.call("Emulation.setEmulatedMedia", media="print")
    assert page.each("aside") == []
    assert page.each("#printed .claim", "e.lastChild.data") == WORST_FIRST


def study():
    """Two models at two depths, with three reports in each."""
    return [
        record
        for model, depth, good in [("a", 2, 3), ("a", 10, 2), ("b", 2, 4), ("b", 10, 1)]
        for name in range(3)
        for record in report(
            *((f"Claim {i}.", read("supported" if i < good else "absent")) for i in range(4)),
            *[("Gone.", failed("not_found"))] * (name == 2 and model == "b" and depth == 10),
            name=name,
            meta={"model": model, "depth": depth},
        )
    ]


def test_many_reports_give_the_rates_of_cite_summarize(show):
    page = show(study())
    by = ["--by", "meta.model", "--by", "meta.depth", "--format", "json"]
    rates = [row["fact_check"] for row in run("cite-summarize", *by, stdin=study()).records]
    cells = page.each("#overview section:nth-of-type(3) td:nth-child(8)", "e.innerText")
    assert [cell.split("\n")[0] for cell in cells] == ["75.0%", "50.0%", "100.0%", "25.0%"]
    shown = [float(n) / 100 for cell in cells for n in cell.split("\n")[1].rstrip("%").split("–")]
    assert shown == pytest.approx([end for rate in rates for end in rate["ci"]], abs=0.0006)
    assert page.each("figure", "e.querySelectorAll('.interval').length") == [2] * 3 + [4] * 3
    heights = page.each("figure:last-child polyline", "[...e.points].map(p => Math.round(p.y))")
    assert heights == [[53, 98], [8, 143]]
    page.click("#overview a")
    page.until("!document.getElementById('reader').hidden")
    assert page.each("#name, #about .verdict") == ["2", "model b, depth 10"]
    page.click("#back")
    page.until("document.getElementById('reader').hidden")


def test_a_groups_value_keeps_all_its_digits(show):
    seeds = [9007199254740993, "a", None]
    records = [r for seed in seeds for r in report(("A.", read("absent")), meta={"seed": seed})]
    page = show(records, "--by=meta.seed")
    cells = page.each("#overview section:first-of-type td:first-child")
    assert cells == ["9007199254740993", "a", "not given"]


def test_an_overview_leaves_the_reports_out(show, tmp_path):
    page = show(study(), "--overview", "--by", "report")
    assert "Claim 1." not in (tmp_path / "page.html").read_text()
    assert page.each("#overview section:nth-of-type(3) td:first-child") == ["0", "1", "2"]


def test_a_step_among_2000_pairs_redraws_only_the_evidence(show):
    page = show(report(*((f"Claim {i}.", read("absent")) for i in range(2000))))
    page.press("k")
    page.js("""window.changes = 0;
        new MutationObserver((list) => (window.changes += list.length))
            .observe(document.body, {subtree: true, childList: true, attributes: true})""")
    page.press("k")
    assert page.each("#position") == ["1,999 of 2,000 · line 3997"]
    assert 0 < page.js("window.changes") < 30


def test_a_long_page_reaches_every_sentence(show):
    page = show(report(*((f"Claim {i} " + "on " * (i % 200), read("absent")) for i in range(400))))
    drawn = len(page.each(LISTED))
    page.js("document.querySelector('#findings li:last-child').scrollIntoView()")
    page.until(lambda: len(page.each(LISTED)) > drawn)
    for keys in (["k"], ["Escape", "j"], ["Escape", "/", *"m 250", "Enter", "j"]):
        page.press(*keys)
        page.js("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        (top,) = page.each(".selected", "e.getBoundingClientRect().top")
        assert 50 < top < 750


def test_a_report_past_the_limits_is_refused_and_its_sentences_kept():
    *pairs, whole = mixed()
    whole["markdown"] = "|a" * 4000 + "\n" + "|-" * 4000 + "\n" + "x\n" * 4000
    result = run("cite-report", "--format", "html", stdin=[*pairs, whole], status=3)
    assert "r.md: not shown whole: more than the limit of" in result.stderr
    assert "It was 330 metres tall." in result.text


@pytest.mark.parametrize("args", [[], ["--blind"]])
def test_no_records_give_an_empty_page(show, args):
    page = show([], *args)
    page.press(*"jybs")
    assert page.each("#name") == ["0 reports"]
