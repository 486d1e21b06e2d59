"""cite-extract's input, records, messages and limits."""

import json
import select

import pytest
from support import ndjson, run, start

URL = "https://example.org/ice"
REPORT = f"# Ice\n\nIt's “odd” (very). It floats [1][2].\n\n[1] On ice: {URL}\n"


def extract(*args, **options):
    return run("cite-extract", *args, **options)


def pairs_of(result):
    return [record for record in result.records if record["type"] == "pair"]


def links(result):
    return [(pair["claim"], pair["url"]) for pair in pairs_of(result)]


def test_the_records_of_a_file(tmp_path):
    (tmp_path / "ice.md").write_text(REPORT)
    *pairs, report = extract("--meta=model=m1", "--meta=depth=10", "ice.md", cwd=tmp_path).records
    common = {"report": "ice.md", "report_key": report["report_key"]}
    common["meta"] = {"model": "m1", "depth": 10}
    assert pairs[2] == common | {
        "type": "pair",
        "id": pairs[2]["id"],
        "line": 3,
        "sentence": 2,
        "span": {"start": REPORT.index("It floats"), "end": REPORT.index("\n\n[1]")},
        "siblings": 2,
        "claim": "It floats.",
        "context": 'Ice\nIt\'s "odd" (very).',
        "attribution": "direct",
        "marker": "[1]",
        "reference": "On ice",
        "url": URL,
    }
    assert [(p["sentence"], p["url"]) for p in pairs] == [(1, URL), (1, None), (2, URL), (2, None)]
    assert report == common | {
        "type": "report",
        "sentences": 2,
        "cited_sentences": 2,
        "uncited_sentences": 0,
        "pairs": 4,
        "unresolved": 2,
        "uncited_sources": 0,
        "citations": [{"url": URL, "markers": ["[1]"]}],
        "uncited_figures": [],
        "markdown": REPORT,
    }


def test_ids_survive_edits_elsewhere_and_tell_repeats_apart():
    def ids(text, *options):
        return [pair["id"] for pair in pairs_of(extract(*options, stdin=text))]

    twice = f"It floats [1].\n\nIt floats [1].\n\n[1] {URL}"
    assert len(set(ids(twice))) == 2
    assert ids("New start.\n\n" + twice.replace("[1]", "[7]")) == ids(twice)
    assert not set(ids(twice, "--meta", "model=other")) & set(ids(twice))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + REPORT,
        REPORT.replace("\n", "\r\n"),
        REPORT.replace("\n", "\r"),
        REPORT.replace(" ", "\u00a0"),
        REPORT.replace("'", "’").replace("“", '"').replace("”", '"'),
        REPORT.translate(str.maketrans("[]()", "［］（）")),
        REPORT.replace("]", "]\u200b").replace("\n", "  \n"),
    ],
)
def test_a_word_processor_changes_nothing(saved):
    def pairs(text):
        return [p | {"span": 0, "report_key": 0} for p in pairs_of(extract(stdin=text))]

    assert pairs(saved) == pairs(REPORT)


@pytest.mark.parametrize(
    ("content", "cause", "command"),
    [
        (b"PK\3\4\x14\0", ".docx", "pandoc -f docx"),
        (b"%PDF-1.7\n", "PDF", "pdftotext"),
        (b"\n<!DOCTYPE HTML><p>Ice", "HTML", "pandoc -f html"),
        (b"{\\rtf1 Ice}", "RTF", "pandoc -f rtf"),
        (b"Ice.\nCaf\xe9 [1].", "line 2 is not UTF-8", "iconv"),
        (REPORT.encode("utf-16"), "UTF-16", "iconv"),
        (REPORT.encode("utf-16-le"), "UTF-16", "iconv"),
    ],
)
def test_other_formats_are_named_and_the_next_file_is_read(tmp_path, content, cause, command):
    (tmp_path / "bad").write_bytes(content)
    (tmp_path / "good.md").write_text(REPORT)
    result = extract("bad", "good.md", cwd=tmp_path, status=3)
    assert result.stderr.startswith("cite-extract: bad: ")
    assert cause in result.stderr and command in result.stderr
    assert {pair["report"] for pair in pairs_of(result)} == {"good.md"}


def test_a_table_and_a_folder_are_errors_of_ours(tmp_path):
    (tmp_path / "all.CSV").write_text(f'id,article\n1,"It floats {URL}"\n')
    table, folder = extract("all.CSV", ".", cwd=tmp_path, status=3).records
    assert "one JSON object a row" in table["error"]
    assert folder["error"] == "it could not be read"


def test_an_empty_file_is_a_report_without_pairs():
    [report] = extract(stdin="").records
    assert (report["pairs"], report["markdown"], "error" in report) == (0, "", False)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("It floats【1†L2】. It melts【2†L5】.", "export it to Word"),
        ("It floats. citeturn0search1", "export it to Word"),
        ("It floats [1]. It melts [2].", "list of sources"),
        (f"It floats.\n\n## Sources\n- {URL}", "inline citations"),
    ],
)
def test_a_report_that_lost_its_urls_says_so_once(text, advice):
    result = extract(stdin=text)
    [message] = result.stderr.splitlines()
    assert advice in message and message.endswith(result.records[-1]["warning"])


RECORDS = [
    {"id": 9007199254740993, "article": REPORT, "model": "m", "long": "x" * 256, "list": [1]},
    {"id": "b", "report": REPORT},
    {"id": "c", "output": REPORT, "ok": True},
]


@pytest.mark.parametrize(
    "text",
    [
        ndjson(RECORDS),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        b"\xef\xbb\xbf\r\n" + ndjson(RECORDS).replace(b"\n", b"\r\n\r\n"),
    ],
    ids=["ndjson", "array", "indented array", "indented objects", "windows"],
)
def test_reports_in_json(text):
    reports = [r for r in extract(stdin=text).records if r["type"] == "report"]
    assert [(r["report"], r["meta"], r["pairs"]) for r in reports] == [
        ("9007199254740993", {"model": "m"}, 4),
        ("b", {}, 4),
        ("c", {"ok": True}, 4),
    ]


def test_urls_beside_the_text_serve_where_it_lists_none():
    beside = {"citations": ["https://example.org/other", URL]}
    articles = ["It floats [2].", f"It floats [1].\n\n[1] {URL}"]
    result = extract(stdin=[beside | {"article": article} for article in articles])
    assert links(result) == [("It floats.", URL)] * 2


def test_the_field_can_be_named():
    record = [{"answer": {"text": REPORT}}]
    assert len(pairs_of(extract("--field", "answer.text", stdin=record))) == 4
    assert "--field" in extract(stdin=record, status=3).stderr


def test_bad_records_are_named_and_the_rest_go_on():
    pair = {"type": "pair", "claim": "Ours already.", "n": 9007199254740993}
    records = [{"article": 7}, {"article": None, "error": "no quota"}, pair, {"article": ""}]
    result = extract(stdin=b'{"article": "cut\n' + ndjson(records), status=3)
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["-:1", "-:2", "-:3"]
    errors = [record.get("error") for record in result.records]
    assert errors == ["'article' is not a string", "no quota", None, None]
    assert result.records[2] == pair


def test_a_broken_array_gives_what_came_before():
    result = extract(stdin=json.dumps(RECORDS, indent=1)[:-30], status=3)
    assert len(pairs_of(result)) == 8
    assert "invalid JSON" in result.stderr


def test_records_stream():
    with start("cite-extract") as process:
        process.stdin.write(ndjson(RECORDS[:1]))
        process.stdin.flush()
        assert select.select([process.stdout], [], [], 60)[0]
        assert json.loads(process.stdout.readline())["type"] == "pair"
        process.communicate()


def test_pairs_say_whether_the_writer_saw_their_url():
    article = "A (https://www.Example.org/a%20b/?utm_source=x#top). B (https://example.org/c)."
    record = {"article": article, "urls_seen": ["http://example.org/a b"], "usage": {"calls": 2}}
    *pairs, report = extract(stdin=[record]).records
    assert [pair["seen"] for pair in pairs] == [True, False]
    assert report["usage"] == {"calls": 2}


@pytest.mark.parametrize(
    ("report", "side"),
    [("ice.md", "ice.url_to_info.json"), ("storm_gen_article_polished.txt", "url_to_info.json")],
)
def test_storm_side_file(tmp_path, report, side):
    (tmp_path / report).write_text("It floats[1].\n\n[1] https://example.org/invented")
    index = {"url_to_unified_index": {URL: 1}, "url_to_info": {URL: {"title": "On ice"}}}
    (tmp_path / side).write_text(json.dumps(index, indent=1))
    [pair] = pairs_of(extract(tmp_path / report))
    assert (pair["url"], pair["reference"]) == (URL, "On ice")


INTRO, CITED = "Écoute 🧊.\n\n", "Ice floats. It is cold."
TEXT = f"{INTRO}{CITED} Lead sinks."
SOURCE = {"url": URL, "title": "On [ice]\n# *now*"}
IN_BYTES = len(INTRO.encode()), len((INTRO + CITED).encode())


def annotated(kind, start, end, text=TEXT):
    note = SOURCE | {"type": "url_citation", "start_index": start, "end_index": end}
    return [{"type": kind, "text": text, "annotations": [note]}]


REPLIES = {
    "openai": {
        "output": [
            {"type": "message", "phase": "commentary", "content": annotated("output_text", 0, 5)},
            {
                "type": "message",
                "content": annotated("output_text", len(INTRO), len(INTRO + CITED)),
            },
        ]
    },
    "google interaction": {
        "steps": [{"type": "model_output", "content": annotated("text", *IN_BYTES)}]
    },
    "anthropic": {
        "type": "message",
        "content": [
            {"type": "text", "text": "Searching"},
            {"type": "server_tool_use"},
            {"type": "text", "text": CITED, "citations": [SOURCE]},
            {"type": "text", "text": " Lead sinks.", "citations": None},
        ],
    },
    "gemini": {
        "candidates": [
            {
                "content": {"parts": [{"text": "Hmm.", "thought": True}, {"text": TEXT}]},
                "groundingMetadata": {
                    "groundingChunks": [{}, {"web": {"uri": URL, "title": SOURCE["title"]}}],
                    "groundingSupports": [
                        {"segment": {"endIndex": 23, "text": CITED}, "groundingChunkIndices": [1]}
                    ],
                },
            }
        ]
    },
    "sonar": {
        "choices": [{"message": {"content": "Ice floats[2]. It is cold[2]. Lead sinks."}}],
        "citations": ["https://example.org/other", URL],
        "search_results": [{}, SOURCE],
    },
    "perplexity agent": {
        "output": [
            {"type": "search_results", "results": [SOURCE | {"id": 7}]},
            {
                "type": "message",
                "content": [{"type": "output_text", "text": "Ice floats[7]. It is cold[7]."}],
            },
        ]
    },
}


@pytest.mark.parametrize("provider", REPLIES)
def test_raw_replies(provider):
    result = extract(stdin=json.dumps(REPLIES[provider], indent=1))
    assert links(result) == [("Ice floats.", URL), ("It is cold.", URL)]
    described = {(pair["attribution"], pair["reference"]) for pair in pairs_of(result)}
    assert described == {("direct", "On (ice) # *now*")}


def test_an_annotation_on_a_link_adds_nothing():
    text = f"Ice floats ([example.org]({URL}))."
    reply = {
        "output": [
            {"type": "message", "content": annotated("output_text", 11, len(text) - 1, text)}
        ]
    }
    result = extract(stdin=[reply])
    assert links(result) == [("Ice floats.", URL)]
    assert result.records[-1]["markdown"] == text


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("a" * (16 * 2**20 + 1), "16 MiB"),
        (">" * 101 + " a", "100 nested"),
        ("".join("  " * depth + "- a\n" for depth in range(101)), "100 nested"),
        ("|a" * 4000 + "\n" + "|-" * 4000 + "\n" + "a\n" * 4000, "500 columns"),
        ("|a" * 500 + "\n" + "|-" * 500 + "\n" + "a\n" * 501, "250000 table cells"),
        ("a|b\n-|-\n" + "|x" * 501, "500 columns"),
        ("a\n|-|-|\n" * 100_000, "250000 table cells"),
        ("It is. " * 20000 + "So [1-50].", "500000 pairs"),
        ("a&" * 2_000_002, "2000000 lines and Markdown signs"),
        ("Long" + " a" * 200_000 + "".join(f" [{n}]" for n in range(1, 1000)), "256 MiB of pairs"),
        ("It is [1]. " * 3000 + f"\n\n[1] {URL}" + "a" * 100_000, "256 MiB of pairs"),
        (json.dumps({"article": "It is [1]. " * 3000, "id": "a" * 100_000}), "256 MiB of pairs"),
        (json.dumps({"article": ""} | dict.fromkeys(map(str, range(1000)))), "1000 fields"),
        (
            json.dumps(
                {"content": [{"type": "text", "text": "a" * 2**20, "citations": [SOURCE] * 65}]}
            ),
            "64 MiB of cited spans",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_limits_are_named(text, limit):
    result = extract(stdin=text, status=3, timeout=60)
    [report] = result.records
    assert limit in result.stderr and limit in report["error"]


@pytest.mark.parametrize(
    "unit",
    [
        *("[", "[a](", "([a](http://a/(", "<", "<!--", "<a ", "`", "$a", "$$\n", "【", "\ue200"),
        *(
            "*a ",
            "[1]",
            "[1] a\n",
            "A (Lee, 2020) ",
            "http://a.b/c\n",
            "Ab 1, ",
            "&",
            "a\n",
            "a|b\n",
        ),
        *(
            "\t",
            "a\n|-|-|\n\n",
            "- a\n  - Source: [1]\n",
            "www.$",
            "]] http://a.b/c ",
            "doi:10.1/",
            "¹,",
            "(see ",
            "Source: [1]. ",
            "(Source: a",
            "<think>",
            ". [a](http://a.b/c) ",
        ),
    ],
)
def test_repetitive_text_takes_linear_time(unit):
    """A third of a megabyte takes a moment, where quadratic time would take minutes."""
    text = "Go " + unit * (300_000 // len(unit.encode())) + f"\n\n# Sources\n1. Lee (2020). {URL}"
    assert extract(stdin=text, timeout=60).records[-1]["markdown"] == text


def test_wrong_usage_and_a_full_disk():
    assert "KEY=VALUE" in extract("--meta", "model", status=2).stderr
    with open("/dev/full", "w") as full:
        assert "No space" in extract(stdin=REPORT, stdout=full, status=3).stderr
