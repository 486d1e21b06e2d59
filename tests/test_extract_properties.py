"""Reports are generated with known citations, which must come back exactly."""

import random
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import pytest
from support import run

SOURCES = range(1, 13)
SUBJECTS = ["Ice", "Dr. Lee's team", "The U.S. Navy", "Model b1.58", "A **bold** plan", "Café Zoë"]
PREDICATES = [
    "rose 3.5% in a year",
    "costs $4 (or less) today",
    'is "cold" to *some* people',
    "beats rivals, e.g. Lead, at scale",
    "uses `a[0]` and Node.js widely",
    "melts; water freezes",
]
CHINESE = ["冰的密度约为0.92克", "这种Model X材料很轻", "他说水会结冰"]


def url(n):
    return f"https://example.org/wiki/Page_({n})?a=1&b={n}"


@dataclass
class Dialect:
    marker: Callable[[list[int]], str]
    entry: str = ""
    title: str = "## Sources"
    places: tuple[str, ...] = ("before", "after")
    most: int = 3
    resolves: bool = True


def each(form, separator="", around="{}"):
    return lambda numbers: around.format(
        separator.join(form.format(n=n, u=url(n)) for n in numbers)
    )


DIALECTS = {
    "chatgpt-inline": Dialect(each(" ([Page {n} | Site]({u}))")),
    "chatgpt-escaped-link": Dialect(
        each(r"[\[{n}\]]({u})"), "[\\[{n}\\]]({u}) Title\n\n<{u}>\n", ""
    ),
    "chatgpt-grouped-list": Dialect(each(" [{n}]"), "[{n}] [{n}00] Title\n{u}", ""),
    "chatgpt-reference-link": Dialect(each(" ([Site][{n}])"), '[{n}]: {u} "Title"', ""),
    "chatgpt-citeturn": Dialect(
        each("\ue202turn0search{n}", "", " \ue200cite{}\ue201"), resolves=False
    ),
    "chatgpt-dagger": Dialect(each("【{n}†L3-L9】"), resolves=False),
    "gemini-docs": Dialect(
        each("{n}"),
        "{n}. Title, accessed May 1, 2025, [{u}]({u})",
        "#### **Works cited**",
        ("after",),
        1,
    ),
    "gemini-cite": Dialect(
        each("{n}", ", ", " [cite: {}]"), "{n}. [example.org]({u})", "**Sources:**"
    ),
    "perplexity-footnote": Dialect(
        each("[^1_{n}]"), "[^1_{n}]: {u}\n", '<div align="center">⁂</div>'
    ),
    "qianfan-footnote": Dialect(each("[^{n}]"), "[^{n}]:[Title]({u})", "# 参考内容如下："),
    "numbered-list": Dialect(each("[{n}]", "", " {}"), "[{n}] {u} - Title"),
    "escaped-number": Dialect(each(r"\[{n}\]", "", " {}"), "[{n}\\. Title]({u})\n"),
    "linked-number": Dialect(each("[[{n}]]({u})", ", ", " {}")),
    "grok-inline": Dialect(
        each("[Page {n}]({u})", ", ", " ({})"), "- [Page {n}]({u})", "### Key Citations"
    ),
    "apa-inline": Dialect(
        each("[Lee, 2024]({u})", "; ", " ({})"), "- Lee, A. (2024). Title. [{u}]({u})"
    ),
    "author-year": Dialect(
        each("Lee et al., 19{n:02}", "; ", " ({})"), "Lee, A. (19{n:02}). Title. {u}\n"
    ),
    "bare-url": Dialect(each("{u}", ", ", " ({})")),
    "storm": Dialect(each("[{n}]"), resolves=False),
    "no-url-markers": Dialect(each("web:{n}", ", ", " [{}]"), resolves=False),
    "no-markers": Dialect(each(""), "- {u}", most=0),
}

# A block's text goes at the braces, on its last line.
BLOCKS = [
    "{}",
    "{}",
    "- {}",
    "- Item\n  - {}",
    "> {}",
    "## Part\n{}",
    "| A | B |\n|-|-|\n| Row | {} |",
]


def paragraph(rng, dialect, chinese):
    """Its Markdown, and each sentence's (claim, numbers, attribution)."""
    written, claims = [], []
    for _ in range(rng.randint(1, 4)):
        words = (
            rng.choice(CHINESE) if chinese else f"{rng.choice(SUBJECTS)} {rng.choice(PREDICATES)}"
        )
        stop = "。" if chinese else rng.choice("..!")
        numbers = rng.sample(SOURCES, rng.randint(0, dialect.most))
        marker = dialect.marker(numbers) if numbers else ""
        before = rng.choice(dialect.places) == "before"
        written.append(words + (marker + stop if before else stop + marker))
        claims.append((words.replace("*", "").replace("`", "") + stop, numbers, "direct"))
    for i in reversed(range(len(claims) - 1)):
        if not claims[i][1]:
            claims[i] = (claims[i][0], claims[i + 1][1], "backward")
    return " ".join(written), claims


def generate(seed, dialect):
    rng = random.Random(seed)
    markdown, expected = "# Report\n\n", []
    for _ in range(rng.randint(1, 8)):
        text, claims = paragraph(rng, dialect, rng.random() < 0.2)
        markdown += rng.choice(BLOCKS).format(text)
        line = markdown.count("\n") + 1
        for claim, numbers, attribution in claims:
            expected += [
                (line, claim, url(n) if dialect.resolves else None, attribution) for n in numbers
            ]
        markdown += rng.choice(["\n\n", "\n\n", "\n\n```\nx[1] = 2\n```\n\n", "\n\n---\n\n"])
    if dialect.entry:
        entries = (dialect.entry.format(n=n, u=url(n)) for n in SOURCES)
        markdown += dialect.title + "\n\n" + "\n".join(entries)
    return markdown.replace("\n", rng.choice(["\n", "\r\n"])), expected


@pytest.mark.parametrize("name", DIALECTS)
def test_generated_reports_come_back_exactly(name):
    generated = [generate(seed, DIALECTS[name]) for seed in range(100)]
    records = run("cite-extract", stdin=[{"article": text} for text, _ in generated]).records
    reports, found = iter(generated), []
    for record in records:
        if record["type"] == "pair":
            found.append((record["line"], record["claim"], record["url"], record["attribution"]))
            continue
        markdown, expected = next(reports)
        assert found == expected, markdown
        found = []
    assert next(reports, None) is None


def test_any_text_gives_consistent_records():
    pieces = [
        *"[]()<>|*_`$\\\n\n\t.:,;#-1 冰。【】²",
        *("[1]", "[^a]", "https://example.org/a", "](", "Sources\n", "|-|-|\n", "1. ", "&amp;"),
        *("Lee (2020)", "<br>", "    ", "```", "doi:10.1000/a", "It floats. ", "\r\n", "\0"),
    ]  # fmt: skip
    rng = random.Random(1)
    articles = [{"article": "".join(rng.choices(pieces, k=80))} for _ in range(2000)]
    pairs = []
    for record in run("cite-extract", stdin=articles).records:
        if record["type"] == "pair":
            pairs.append(record)
            continue
        assert record["pairs"] == len(pairs) == len({pair["id"] for pair in pairs})
        sentences = [pair["sentence"] for pair in pairs]
        assert sentences == sorted(sentences)
        for pair in pairs:
            assert pair["siblings"] == sentences.count(pair["sentence"])
            assert 0 <= pair["span"]["start"] < pair["span"]["end"] <= len(record["markdown"])
            assert pair["claim"].isprintable() and pair["claim"] == pair["claim"].strip() != ""
        pairs = []


@pytest.mark.parametrize("name", DIALECTS)
@pytest.mark.parametrize("width", [60, 72, 100])
def test_wrapping_changes_nothing(name, width):
    dialect, rng = DIALECTS[name], random.Random(width)
    # A wrapped line that starts and ends with a pipe would be a table's row.
    body = [paragraph(rng, dialect, False)[0].replace("|", "-") for _ in range(60)]
    entries = "\n".join(dialect.entry.format(n=n, u=url(n)) for n in SOURCES)

    def pairs(paragraphs):
        markdown = "\n\n".join([*paragraphs, dialect.title, entries])
        records = run("cite-extract", stdin=markdown).records
        return [(pair["claim"], pair["url"], pair["attribution"]) for pair in records[:-1]]

    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    assert pairs(map(wrapper.fill, body)) == pairs(body)
