"""cite-report: text, SARIF and blocked URLs. test_report_page.py has the page."""

import contextlib
import fcntl
import json
import os
import pty
import random
import re
import struct
import termios
import unicodedata

import pytest
from judged import failed, mixed, read, report, says
from support import ndjson, run, start

CLAIM = "It was 330 metres tall."


def text(records, *args, **options):
    return run("cite-report", *args, stdin=records, **options).text


def headings(records, *args):
    return re.findall(r"^r\.md:\d+: (.*)", text(records, *args), re.M)


def sarif(records, *args):
    return json.loads(text(records, "--format", "sarif", *args))["runs"][0]


def on_terminal(records, columns, **env):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    child = start("cite-report", stdout=theirs, env={"TERM": "xterm", "NO_COLOR": None} | env)
    os.close(theirs)
    child.communicate(ndjson(records))
    shown = b""
    with contextlib.suppress(OSError):
        while more := os.read(ours, 65536):
            shown += more
    os.close(ours)
    assert child.returncode == 0
    return shown.decode().replace("\r\n", "\n")


def test_findings_come_worst_first_after_how_much_was_checked():
    assert text(mixed()).splitlines() == [
        "Checked 4 of 10 sentences: 2 wrong, 1 doubtful, 1 unchecked, 1 uncited, 1 supported",
        "",
        "r.md:11: wrong: the source says otherwise",
        "  It was 330 metres tall.",
        "  - it gives 300 <https://example.org/a>",
        "    > When it opened in 1889 the tower stood 300 metres tall, not 3000.",
        "",
        "r.md:9: wrong: dead link",
        "  It has three floors.",
        "  - the page does not exist (status 404) <https://example.org/not_found>",
        "",
        "r.md:7: doubtful: the source may say only part of this",
        "  It sways in the wind.",
        "  - no wind is named <https://example.org/a>",
        "    > It moves.",
        "",
        "r.md:5: unchecked: the site blocks us",
        "  It is repainted often.",
        "  - the site turns programs away (status 403) <https://example.org/bot_wall>",
        "",
        "r.md:3: uncited: a figure with no source",
        "  It has 1,665 steps.",
    ]


def test_brief_gives_a_line_for_each_finding_down_to_a_level():
    assert text(mixed(), "--brief", "--level", "wrong").splitlines()[1:] == [
        "r.md:11: wrong: the source says otherwise: It was 330 metres tall.",
        "r.md:9: wrong: dead link: It has three floors.",
    ]


OFF_TOPIC = {"relevance": {"score": 0, "reason": "it is about soup"}}
MISMATCH = {"mismatch": [{"field": "year", "reason": "the page says 1999"}]}
SURELY_ABSENT = read("absent", sure=True)
BOTH = {"joint": says("supported")}
NOWHERE = {"url": None, "link": {"works": None, "state": "no_url"}}


@pytest.mark.parametrize(
    ("citations", "expected"),
    [
        ([read("supported")], None),
        ([read("not_a_claim")], None),
        ([read("contradicted")], "doubtful: the source may say otherwise"),
        ([SURELY_ABSENT], "wrong: the source does not say this"),
        ([read("absent")], "doubtful: the source may not say this"),
        ([read("unsupported", sure=True)], "wrong: the source does not support this"),
        ([SURELY_ABSENT | OFF_TOPIC], "wrong: the source is about something else"),
        (
            [SURELY_ABSENT | {"attribution": "backward"}],
            "uncited: not found in the source cited nearby",
        ),
        (
            [SURELY_ABSENT | OFF_TOPIC | {"attribution": "block"}],
            "uncited: not found in the source cited nearby",
        ),
        (
            [read("contradicted", sure=True) | {"attribution": "block"}],
            "wrong: the source says otherwise",
        ),
        ([failed("timeout")], "unchecked: the site could not be reached"),
        ([failed("no_network")], "unchecked: the source could not be read"),
        (
            [read("unreadable") | {"source": {"state": "ok", "partial": "abstract"}}],
            "unchecked: only part of the source could be read",
        ),
        (
            [failed("bot_wall") | {"link": {"works": None, "state": "supplied"}}],
            "unchecked: the site blocks us",
        ),
        ([NOWHERE], "unchecked: the citation leads nowhere"),
        ([read("error")], "unchecked: not judged"),
        ([{"url": "https://example.org/"}], "unchecked: not judged"),
        ([read("supported") | MISMATCH], "doubtful: the page may not be the work that is named"),
        ([SURELY_ABSENT, read("supported")], None),
        ([read("partial") | BOTH, read("partial") | BOTH], None),
        ([SURELY_ABSENT, failed("login")], "unchecked: the site blocks us"),
        ([read("supported"), failed("no_host")], "wrong: dead link, though other sources agree"),
        ([read("supported"), read("contradicted", sure=True)], "doubtful: its sources disagree"),
        (
            [SURELY_ABSENT, failed("parked"), read("contradicted", sure=True)],
            "wrong: the source says otherwise",
        ),
    ],
)
def test_a_sentence_has_one_finding_at_most(citations, expected):
    assert headings(report((CLAIM, *citations))) == [expected] * bool(expected)


def test_what_else_is_known_of_a_citation_is_said():
    archive = {"state": "found", "url": "https://archive.example/x"}
    dead = failed("not_found") | {"fact": says("supported", "it says so")}
    dead["source"]["archive"] = archive
    shown = text(report((CLAIM, SURELY_ABSENT | OFF_TOPIC | MISMATCH | {"seen": False}, dead)))
    assert "about soup (the page says 1999) (the report's writer never saw this URL)" in shown
    assert "does not exist (archived at https://archive.example/x (there, it says so))" in shown


@pytest.mark.parametrize("form", ["text", "html", "sarif", "sources"])
def test_order_of_records_does_not_matter(form):
    several = (CLAIM, read("absent"), failed("login"), read("partial"))
    records = mixed() + report(several, name="s.md") + report(several, name="s.md", meta={"m": 2})
    expected = text(records, "--format", form)
    for seed in range(3):
        random.Random(seed).shuffle(records)
        assert text(records, "--format", form) == expected


def test_records_given_twice_count_once():
    assert text(mixed() * 2) == text(mixed())


@pytest.mark.parametrize("form", ["text", "html"])
def test_records_past_two_mebibytes_wait_in_a_temporary_file(tmp_path, form):
    first, *rest = report((CLAIM, read("absent", "early"), read("partial", "late")))
    padding = report(*((f"{n}.", read("supported", "x" * 9000)) for n in range(500)), name="s.md")
    records, args = [first, *padding, *rest], ["--format", form]
    shown = text(records, *args, env={"TMPDIR": tmp_path})
    assert "early" in shown and "late" in shown
    assert shown == text([*padding, first, *rest], *args)
    assert not any(tmp_path.iterdir())
    missing = {"TMPDIR": tmp_path / "missing"}
    assert "early" in text([first, *rest], *args, env=missing)
    assert "set TMPDIR" in run("cite-report", *args, stdin=records, env=missing, status=3).stderr


def test_pairs_without_their_report_still_give_findings():
    assert text(mixed()[:-1]).startswith("Checked 4 of 5 cited sentences: 2 wrong,")
    bare = [{"claim": "One.", "fact": {"score": 0}}, {"claim": "Two.", "fact": {"score": 1}}]
    assert text(bare, "--brief").splitlines() == [
        "Checked 2 of 2 cited sentences: 1 doubtful, 1 supported",
        "-:1: doubtful: the source may not support this: One.",
    ]


def test_reports_of_one_name_are_told_apart():
    records = [
        record
        for model in ("m10", "m9")
        for record in report((CLAIM, SURELY_ABSENT), name=7, meta={"model": model, "q": "x" * 99})
    ]
    records.append({"type": "report", "report": 8, "error": "the model timed out"})
    assert text(records, "--brief").splitlines() == [
        "Checked 2 of 2 sentences in 3 reports: 2 wrong",
        "8: unchecked: the model timed out",
        f"7:1: wrong: the source does not say this (model m9): {CLAIM}",
        f"7:1: wrong: the source does not say this (model m10): {CLAIM}",
    ]


def test_what_tells_reports_apart_is_kept_short():
    meta = {f"key{n}": n for n in range(1000)}
    records = report((CLAIM, SURELY_ABSENT), meta=meta) + report(name="s.md")
    assert 100 < len(headings(records)[0]) < 500


@pytest.mark.parametrize(
    "markdown",
    [
        "[x] " * 20_000 + "\n\n[x]: https://e.example/" + "a" * 20_000,
        "a " + "<!--" * 200_000,
        "a " + "<?" * 200_000,
        "www.a_" * 100_000,
    ],
    ids=["definitions", "comments", "instructions", "autolinks"],
)
def test_no_shape_of_report_makes_its_page_slow_or_huge(markdown):
    page = text([{"type": "report", "markdown": markdown}], "--format=html", timeout=30)
    assert len(markdown) < len(page) < 10 * len(markdown)


def test_labels_overrule_the_judge(tmp_path):
    records = report(("One.", SURELY_ABSENT), ("Two.", read("supported")))
    labels = tmp_path / "labels.jsonl"
    labels.write_bytes(ndjson({"id": records[i]["id"], "human": {"fact": 1 - i}} for i in (0, 1)))
    assert text(records, "--brief", "--labels", labels).splitlines()[1:] == [
        "r.md:3: wrong: a reviewer found no support: Two."
    ]


def test_a_baseline_marks_what_is_new(tmp_path):
    earlier = tmp_path / "earlier.ndjson"
    earlier.write_bytes(ndjson(report(("Old.", SURELY_ABSENT))))
    records = report(("New.", failed("no_host")), ("Old.", SURELY_ABSENT))
    assert headings(records, "--baseline", earlier) == [
        "wrong: the source does not say this",
        "wrong: dead link [new]",
    ]
    results = sarif(records, "--baseline", earlier)["results"]
    assert [result["baselineState"] for result in results] == ["unchanged", "new"]


def test_a_terminal_gets_colour_and_its_width():
    shown = on_terminal(mixed(), 44)
    assert re.findall(r"\x1b\[0;1;4m(.*?)\x1b", shown) == ["330", "300"]
    plain = re.sub(r"\x1b\[[\d;]*m", "", shown)
    assert plain == on_terminal(mixed(), 44, NO_COLOR="1") == text(mixed(), "--width", "44")
    assert "    > When it opened in 1889 the tower stood\n    > 300 metres tall," in plain
    assert [line for line in plain.splitlines() if len(line) > 44] == [
        "r.md:7: doubtful: the source may say only part of this"
    ]


def test_wide_letters_wrap_by_their_width():
    lines = text(report(("铁塔高三百米，" * 12,)), "--width", "30").splitlines()[-6:]
    widths = [sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) for line in lines]
    assert max(widths) == 30
    assert min(widths[:-1]) >= 28


def test_text_cannot_drive_the_terminal_or_forge_a_line():
    hostile = "a\x1b]0;b\x07\x9b2J\r\nr.md:9: wrong: \u202ec\u2028d\0e"
    citation = read("absent", hostile, [hostile], url=hostile)
    shown = on_terminal(report((hostile, citation), name=hostile), 500, NO_COLOR="1")
    assert shown.count("a ]0;b 2J r.md:9: wrong: c d e") == 5
    assert len(shown.splitlines()) == 6


def test_blocked_urls_are_listed_once_each():
    walled = [failed("paywall", url=f"https://example.org/p#{n}") for n in "ab"]
    cut = read("unreadable", url="https://example.org/cut")
    cut["source"]["partial"] = "paywall"
    records = report(("One.", *walled), ("Two.", failed("not_found"), failed("timeout"), cut))
    assert run("cite-report", "--format", "sources", stdin=records).records == [
        {"url": "https://example.org/p", "file": ""},
        {"url": "https://example.org/cut", "file": ""},
    ]


def test_sarif_has_a_result_for_each_finding():
    found = sarif(mixed())
    rules = found["tool"]["driver"]["rules"]
    assert [
        (r["ruleId"], r["level"], r["locations"][0]["physicalLocation"]["region"]["startLine"])
        for r in found["results"]
    ] == [
        ("contradicted", "error", 11),
        ("dead-link", "error", 9),
        ("partial", "warning", 7),
        ("blocked", "note", 5),
        ("uncited-figure", "note", 3),
    ]
    assert all(rules[r["ruleIndex"]]["id"] == r["ruleId"] for r in found["results"])
    said = found["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    assert said == "Checked 4 of 10 sentences"
    assert sarif([])["results"] == []


def test_sarif_keeps_text_as_text_and_names_as_uris():
    (result,) = sarif(report(("[x](https://e.example) {0}",), name="my docs/a:é#.md"))["results"]
    assert r'"\[x\](https://e.example) {{0}}"' in result["message"]["text"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "my%20docs/a%3A%C3%A9%23.md"}


def test_sarif_fingerprints_survive_edits_elsewhere():
    finding = (CLAIM, SURELY_ABSENT)
    (before,) = sarif(report(finding))["results"]
    after, other = sarif(report(("It has 3 legs.",), finding))["results"]
    assert before["partialFingerprints"] == after["partialFingerprints"]
    assert other["partialFingerprints"] != after["partialFingerprints"]


@pytest.mark.parametrize("form", ["text", "html", "sarif", "sources"])
def test_bad_lines_are_named_and_odd_values_survived(form):
    odd = [
        {"claim": "Odd.", key: value}
        for key in ("span", "line", "mismatch", "meta", "source", "marker", "uncited_figures")
        for value in (-1e300, "x", [[], {"start": 9, "end": 1}], {"start": 1e18, "spans": 3})
    ]
    odd += [record | {"type": "report", "report": i} for i, record in enumerate(odd)]
    result = run("cite-report", "--format", form, stdin=b"{\n" + ndjson(odd + mixed()), status=3)
    assert result.stderr.startswith("cite-report: -:1: ")
    assert "https://example.org/bot_wall" in result.text


@pytest.mark.parametrize("args", [["--blind"], ["--format", "sarif", "--brief"], ["--by", "x"]])
def test_an_option_of_another_format_is_refused(args):
    assert "does not apply to this --format" in run("cite-report", *args, status=2).stderr


def test_the_blocked_urls_can_be_filled_in_and_supplied(tmp_path):
    records = report(("One.", failed("login")), ("Two.", failed("paywall")))
    rows = text(records, "--format", "sources")
    (tmp_path / "saved.jsonl").write_text(rows.replace('""', '"page.txt"', 1))
    (tmp_path / "page.txt").write_text("One, and much more about it.")
    options = ["--offline", "--cache", tmp_path, "--sources", tmp_path / "saved.jsonl"]
    again = run("cite-fetch", *options, stdin=[{"url": records[0]["url"], "claim": "One."}])
    assert again.records[0]["source"]["text"] == "One, and much more about it."
