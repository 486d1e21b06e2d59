"""What cite-extract finds in Markdown. U1, U2 and so on stand for URLs."""

import re

import pytest
from support import SHARED, needs_shared, run

LIST = "\n\n[1] U1\n[2] U2\n[3] U3\n"
DOCS = "\n\n#### **Works cited**\n\n" + "".join(
    f"{n}. Title, accessed May 1, 2025, [U{n}](U{n})\n" for n in range(1, 21)
)
SHORTHAND = {"direct": "", "backward": "<", "block": "#"}


def expand(text):
    return re.sub(r"U(\d+)", r"https://example.org/\1", text)


def extract(markdown, *options):
    *pairs, report = run("cite-extract", *options, stdin=expand(markdown)).records
    return pairs, report


def found(markdown, *options):
    """A line for each cited sentence: 'claim => U1 U2', with < for backward and # for block."""
    lines = {}
    for pair in extract(markdown, *options)[0]:
        lead = f"{pair['claim']} ={SHORTHAND[pair['attribution']]}>"
        lines[pair["sentence"]] = f"{lines.get(pair['sentence'], lead)} {pair['url']}"
    return [line.replace("https://example.org/", "U") for line in lines.values()]


def cases(*rows):
    return pytest.mark.parametrize(
        ("markdown", "expected"),
        [(row[0], list(row[1:])) for row in rows],
        ids=lambda v: str(v)[:40],
    )


@pytest.mark.parametrize(
    "marker",
    [
        *("[1][2]", " [1], [2]", " [1, 2]", " [1-2]", " [1]–[2]", " [1,2,1]", " ([1]; [2])"),
        *(r" \[1\]\[2\]", r" _\[1\]_ _\[2\]_", " `[1]`, `[2]`", " **[1][2]**", " [[1,2]]"),
        *("[^1][^2]", "[^1^][^2^]", " [cite: 1, 2]", " [web:1, web:2]", " [Source 1, Source 2]"),
        *(
            "【1】【2】",
            "［1］［2］",
            "【1†L3-L9】【2†source】",
            "<sup>1,2</sup>",
            "<sup>[1][2]</sup>",
        ),
        *("¹˒²", " (see [1] and [2])", " [1, p. 7][2]", " (Source: [1][2])"),
        *(" [[1]](U1), [[2]](U2)", r"[\[1\]](U1)[*\[2\]*](U2)", " [(1)](U1) [2](U2)"),
        *(" ([A](U1), [B | Site](U2))", " ([A](U1)) ([](U2))", " ([A][1]; [B][2])"),
        *(" （[A](U1)，[B](U2)）", " [[1](U1), [2](U2)]", " [source](U1) [source](U2)"),
        *("^1,2^", "^[1][2]^", "$^{1,2}$", " [ref_1][ref_2]", "[资料1][参考文献2]", "【U1】【U2】"),
        *(" [iea+2](U1) [Reuters +1](U2)", "[iea.org](U1)[bnef](U2)", " [(IEA)](U1) [(B)](U2)"),
        " [oai_citation:0‡The IEA](U1) [oai_citation_attribution:1‡b.org](U2)",
        *(" (Source: World Bank, U1; U2)", " [Sources: IEA Outlook 2024 [1], BNEF [2]]"),
        *("（来源：新华网[1][2]）", " (according to [A](U1) and [B](U2))"),
        *(" U1 U2", " (U1, U2)", " (U1,U2)", " <U1> <U2>", " [U1][U2]", " [Source: U1; U2]"),
        ' (<a href="U1">A</a>, <a href="U2">B</a>)',
    ],
)
@pytest.mark.parametrize("layout", ["Ice floats{}. It is cold.", "Ice floats.{} It is cold."])
def test_each_marker_before_and_after_the_stop(marker, layout):
    markdown = layout.format(marker) + "\n\n[1]: U1\n[2]: U2\n"
    assert found(markdown) == ["Ice floats. => U1 U2"]


@pytest.mark.parametrize(
    "entry",
    [
        *("[{n}] {u} - {t}", "[{n}] {t}: {u}", "- [{n}] {t} ({u})", "{n}. [{t}]({u})"),
        *("{n}. {t}: {u}", "{n}) {t}, {u}", r"{n}\. {t} <{u}>", "[{n}\\. {t}]({u})\n"),
        *('[{n}]: {u} "{t}"', "[^{n}]: {t} {u}", "[^{n}]:[{t}]({u})", "\\[{n}] {t}[ {u}]({u})\n"),
        *("[{n}] [9{n}] {t}\n{u}", "[{n}] {t}\n\n{u}\n", "[\\[{n}\\]]({u}) {t}\n\n<{u}>\n"),
        *("{n}. {t}\n   {u}", "{n}. {t}\n   - {u}", "[{n}] {t}\n    {u}", "**[{n}]** *{t}* {u}"),
        *("{n}.\t{t}\t{u}", "{n}、{t} {u}\n", "1. {t} {u}", "Source {n}: {t} {u}\n"),
    ],
)
@pytest.mark.parametrize("title", ["## References", "**Sources:**", "参考文献：", "---"])
def test_each_kind_of_entry(entry, title):
    entries = [entry.format(n=n, u=f"U{n}", t=f"On ice, part {n}") for n in (1, 2, 3)]
    pairs, report = extract(f"Ice floats [2].\n\n{title}\n\n" + "\n".join(entries))
    assert [(p["url"], p["reference"]) for p in pairs] == [(expand("U2"), "On ice, part 2")]
    assert (report["sentences"], report["uncited_sources"]) == (1, 2)


@cases(
    (
        "A is [1]. B is [2].\n\nSources\n\n| # | Title | Link |\n|-|-|-|\n| 1 | T | U1 "
        "|\n| 2 | T | U2 |",
        "A is. => U1",
        "B is. => U2",
    ),
    (
        "# A\nIce floats [1].\n\nSources:\n1. U1\n2. U2\n\n# B\nLead sinks [1][2].\n\n"
        "Sources:\n1. U3",
        "Ice floats. => U1",
        "Lead sinks. => U3 None",
    ),
    (
        "# A\nIce floats [1].\n\n### Sources\n[1] U1\n\n# B\nLead sinks [1][2].\n\n### "
        "Sources\n[2] U2",
        "Ice floats. => U1",
        "Lead sinks. => U1 U2",
    ),
    ("Ice floats [3].\n\n## Sources\n1. U1\n3. U3\n7. U7", "Ice floats. => U3"),
    ("Ice floats [2][4].\n\n[1],U1\n[2],\n[3],U3", "Ice floats. => None None"),
    (
        "### Sources\n\n- Letters are the main record [1].\n\n## Sources" + LIST,
        "Letters are the main record. => U1",
    ),
    (
        "1. Ice floats [1](U1).\n2. Lead sinks ([Lead](U2))\n\nTin melts [3]." + LIST,
        "Ice floats. => U1",
        "Lead sinks => U2",
        "Tin melts. => U3",
    ),
    (
        "1. **冰的密度**([Science, 2022](U7))：\n   - 很低\n\n冰会浮[3]。" + LIST,
        "冰的密度： => U7",
        "冰会浮。 => U3",
    ),
    ("Ice floats [2].\n\n[1](U1)\n[2](U2)\n[3](U3)", "Ice floats. => U2"),
    ("Key references\n\nLee, A. (2020). On ice. Proc. R. Soc. [1]" + LIST,),
    (
        "Ice floats [2][3].\n\nSources: [1] On ice U1 [2] U2 - On lead [3] U3",
        "Ice floats. => U2 U3",
    ),
    (
        "Ice floats [1].\n\n## Sources and further information\n1. [A](U1) - On ice.\n\nSee [1].",
        "Ice floats. => U1",
    ),
    (
        "Ice floats [S1, Lee20]. It is [H2].\n\n- **[S1]** On ice U1\n- [Lee20] U2",
        "Ice floats. => U1 U2",
    ),
    ("Ice floats [1].\n\n[1] On ice www.example.org/1", "Ice floats. => https://www.example.org/1"),
    (
        "Ice floats [1].\n\n## Sources\n1. On ice\n   - By: Lee\n   - URL: U1\n   - Read in May",
        "Ice floats. => U1",
    ),
    ("## Data sources\n\nIce floats ([A](U1)).", "Ice floats. => U1"),
    ("[2] showed that ice floats." + LIST, "showed that ice floats. => U2"),
    ("Ice floats[^ice].\n\n[^ice]: Lee, *On Ice*,\n    U1\n[^unused]: U2", "Ice floats. => U1"),
    ("Ice floats [1].\n\n```\n[1] U9\n```" + LIST, "Ice floats. => U1"),
    (
        "Ice floats [1][2].\n\nReferences\n[1] Lee. On ice. doi:10.1000/a(1).\n[2] Kim. "
        "arXiv:2401.00001",
        "Ice floats. => https://doi.org/10.1000/a(1) https://arxiv.org/abs/2401.00001",
    ),
)
def test_source_lists(markdown, expected):
    assert found(markdown) == expected


@cases(
    ("Ice floats ([A](U1_(water))).", "Ice floats. => U1_(water)"),
    (
        "Ice floats ([A](U1#:~:text=it is,“light” (9%))). Yes.",
        "Ice floats. => U1#:~:text=it is,“light” (9%)",
    ),
    ("Ice floats ([A](U1#:~:text=a (b)). Yes (so).", "Ice floats. => U1#:~:text=a (b"),
    ("Ice floats ([A](U1#:~:text=a) b)). Yes.", "Ice floats. => U1#:~:text=a) b"),
    ("Ice floats ([On\nIce](U1)).", "Ice floats. => U1"),
    ("Ice floats ([A](example.org/1), [B](gopher://b/c)).", "Ice floats. => U1 gopher://b/c"),
    ("Ice floats ([notes.pdf](file://file-1#:~:text=it is)).", "Ice floats. => None"),
    ("Ice floats ([A]([U1](U1))).", "Ice floats. => U1"),
    (r"Ice floats ([[2501.1\] A](U1)) ([\[PDF B](U2)).", "Ice floats. => U1 U2"),
    ('Ice floats ([A](<U1/a b> "T")) ([B](U2 "T")).', "Ice floats. => U1/a b U2"),
    (r"Ice floats U1?a=1\&b=x\_y&amp;c=2.", "Ice floats. => U1?a=1&b=x_y&c=2"),
    ("Ice floats U1 Lead sinks U2", "Ice floats => U1", "Lead sinks => U2"),
    ("冰会浮U1显示如此。铅会沉(U2/铅)。", "冰会浮显示如此。 => U1", "铅会沉。 => U2/铅"),
    ("Ice floats![1](U1) ![chart](U2)", "Ice floats! => U1"),
    ("[NASA](U1) says that ice floats.", "NASA says that ice floats. => U1"),
    ("Ice floats, as noted in [*On Ice*](U1).", "Ice floats, as noted in On Ice. => U1"),
    ("Ice [floats on water](U1), mostly.", "Ice floats on water, mostly. => U1"),
    ("Ice floats on water [Forbes](U1).", "Ice floats on water. => U1"),
    ("Ice floats. [Forbes](U1) It is cold.", "Ice floats. => U1"),
    ("Ice floats (by 9%, [Forbes](U1)).", "Ice floats (by 9%). => U1"),
    ("Lee ([2024](U1)) found that ice floats.", "Lee found that ice floats. => U1"),
    ("[Ice\tdata](U1) say so.", "Ice data say so. => U1"),
    ("The data is at U1.", "The data is at U1. => U1"),
    ("Ice floats, as shown in [1]." + LIST, "Ice floats. => U1"),
    ("According to [1], ice floats." + LIST, "Ice floats. => U1"),
    ("In [1], Lee shows that ice floats." + LIST, "Lee shows that ice floats. => U1"),
    ("Ice floats. Source: [NASA](U1). Lead sinks.", "Ice floats. => U1"),
    ("Ice floats (Source: example.org/1).", "Ice floats. => U1"),
    ("Ice floats on water — [NASA](U1).", "Ice floats on water. => U1"),
    ("Ice floats [oai_citation:2‡a.pdf](sediment://file_1).", "Ice floats. => None"),
    (
        "Ask \ue200url\ue202NASA\ue202U1\ue201 or \ue200url\ue202ESA\ue201 now.",
        "Ask NASA or ESA now. => U1",
    ),
    ("Ice floats. citeturn0search1turn2view0 Lead sinks.", "Ice floats. => None None"),
    (
        "Ice floats :contentReference[oaicite:1]{index=1}【4:1†a】." + LIST,
        "Ice floats. => None None",
    ),
    (
        'Ice floats.<grok:render type="render_inline_citation">\n'
        '<argument name="citation_id">1</argument>\n</grok:render> Lead sinks.' + LIST,
        "Ice floats. => None",
    ),
    (
        "[cite_start][span_0](start_span)Ice floats[span_0](end_span) [1]." + LIST,
        "Ice floats. => U1",
    ),
    ("Use [Go][] or [Rust].\n\n[go]: U1\n[rust]: <U2>", "Use Go or Rust. => U1 U2"),
    ("See [the end](#end) and [1](#r1)." + LIST, "See the end and. => U1"),
    (
        "Ice floats (doi:10.1038/s1-2; PMID: 12345, arXiv:hep-th/9901001).",
        "Ice floats. => https://doi.org/10.1038/s1-2 https://pubmed.ncbi.nlm.nih.gov/12345"
        " https://arxiv.org/abs/hep-th/9901001",
    ),
    (
        '\ue200entity\ue202["company","GitHub","x"]\ue201 hosts code. '
        "\ue200cite\ue202turn0search1\ue202turn2view0\ue201",
        "GitHub hosts code. => None None",
    ),
)
def test_links_and_identifiers(markdown, expected):
    assert found(markdown) == expected


@cases(
    (
        "Ice floats. [NASA Earth](U1) [ESA](U2) Lee found lead, [Nature](U3) and tin. [ACS](U4)",
        "Ice floats. => U1 U2",
        "Lee found lead, and tin. => U3 U4",
    ),
    (
        "Ice floats. [nasa](U1) 40 ships sank. [esa](U2)",
        "Ice floats. => U1",
        "40 ships sank. => U2",
    ),
    (
        "Ice floats. [A](U1)\n\nIt is odd. [NASA](U2) says so.",
        "Ice floats. => U1",
        "NASA says so. => U2",
    ),
    ("冰会浮。[知乎](U1)铅会沉。[百科](U2)", "冰会浮。 => U1", "铅会沉。 => U2"),
    ("冰会浮。 [知乎](U1) 铅会沉。", "冰会浮。 => U1"),
    ("Ice floats on water [example](U1).", "Ice floats on water. => U1"),
    (
        "It is odd. [NASA](U1) Chief Lee said so." + "\n\nAsk [A](U2) now." * 4,
        "NASA Chief Lee said so. => U1",
        *["Ask A now. => U2"] * 4,
    ),
    ("Ice floats. Source: NASA Earth, U1", "Ice floats. => U1"),
    ("| A | B |\n|-|-|\n| 冰 | 9克 |\n\n数据来源：统计局[1]" + LIST, "9克 =#> U1"),
    ("Source: the sun heats most water [1]." + LIST, "Source: the sun heats most water. => U1"),
    ("- Size: small\n- Data source: PubMed [1]" + LIST, "Data source: PubMed => U1"),
)
def test_badges_and_notes(markdown, expected):
    assert found(markdown) == expected


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: Ice\nurl: U1\n---",
        "\\[\nx[2] + 1\n\\]",
        "```\nx = a[1] # U1\n```",
        "Call `a[1]` or `curl U1` first.",
        "Text.\n\n    x = fetch(U1)[1]",
        "<!-- Ice floats [1].\n\nU1 -->",
        "<think>\nIce floats [1].\n</think>",
        'Ice floats.\n<span style="display:none">[^1][^2]</span>\n\n<div align="center">⁂</div>',
        '<img src="U1" width="120"/>',
        "It lies in [0, 1], in the range [1, 3], and x[1] = 2 since [2024].",
        "So $a[1] + b$ holds.\n\n$$\nx[2]\n$$",
        "It covers 3 m² or 10<sup>3</sup> cm².",
        "    timeline\n        1800 : Volta invents the first battery[1]",
        "gantt\n  title Ice floats on water [1]",
        "- [Ice and its uses](U1)\n- [Lead and its uses](U2)",
    ],
)
def test_what_cites_nothing(text):
    assert found(text + LIST) == []


@cases(
    ("Ice floats.3 It is cold.12" + DOCS, "Ice floats. => U3", "It is cold. => U12"),
    (
        'He said "it floats."3 It did (mostly).4' + DOCS,
        'He said "it floats." => U3',
        "It did (mostly). => U4",
    ),
    (
        "It repairs damage 4, removes residue 6, and works.7" + DOCS,
        "It repairs damage, removes residue, and works. => U4 U6 U7",
    ),
    (
        r"It began in 2021\.7 It ended in 2022.8 It grew by 3.5 points.9" + DOCS,
        "It began in 2021. => U7",
        "It ended in 2022. => U8",
        "It grew by 3.5 points. => U9",
    ),
    (
        "It turns model b1.58 10 into code, 1.37x faster." + DOCS,
        "It turns model b1.58 into code, 1.37x faster. => U10",
    ),
    (
        "Table 2, Python 3 and steps 4, 5 and 6 show a rise of 7, with 12 cases.1" + DOCS,
        "Table 2, Python 3 and steps 4, 5 and 6 show a rise of 7, with 12 cases. => U1",
    ),
    (
        "Clang 18 is needed.1 Install Clang 18 (or later).2" + DOCS,
        "Clang 18 is needed. => U1",
        "Install Clang 18 (or later). => U2",
    ),
    (
        "| Ice | Count | Note | Source |\n|-|-|-|-|\n| Ih | 2 | deforms 4 | 15 |" + DOCS,
        "2 =#> U15",
        "deforms => U4",
    ),
    (
        "冰会浮 <sup>3</sup>。铅会沉 4。锡会熔。5 温度为 6。" + DOCS,
        "冰会浮。 => U3",
        "铅会沉。 => U4",
        "锡会熔。 => U5",
    ),
    (
        "研究 2 指出它有作用 3。它是可行的 4，共 5 个。" + DOCS,
        "研究指出它有作用。 => U2 U3",
        "它是可行的，共 5 个。 => U4",
    ),
    (
        "Ice floats.2\nWorks cited\nA, accessed May 1, 2025, U7\nB, accessed May 1, 2025, U8",
        "Ice floats. => U8",
    ),
    (
        "冰（固态）3。铅“很重”4，锡会熔 18。" + DOCS,
        "冰(固态)。 => U3",
        '铅"很重"，锡会熔。 => U4 U18',
    ),
    (
        "One study 6 measured ice, and Lee 7 reported that it floats.8" + DOCS,
        "One study measured ice, and Lee reported that it floats. => U6 U7 U8",
    ),
    ("It is state-of-the-art.3 See Art.4 too." + DOCS, "It is state-of-the-art. => U3"),
    ("方案 2：按1、2、3，冰会浮 4。" + DOCS, "方案 2：按1、2、3，冰会浮。 => U4"),
    ("**Ice floats.**3 Lead sinks.4" + DOCS, "Ice floats. => U3", "Lead sinks. => U4"),
    (
        "Ice floats.3 So does the\n\n*Titanic* model.4" + DOCS,
        "Ice floats. => U3",
        "So does the Titanic model. => U4",
    ),
    ("* Ice: 9%\n* Tin: 2%\n\n  5" + DOCS, "Tin: 2% => U5"),
    ("| A | B |\n|-|-|\n| Ice | cold |\n\n*Source: 5*" + DOCS, "cold =#> U5"),
    ("It reached version 1.2 [1]. Sales hit 3, and fell.2" + LIST, "It reached version 1.2. => U1"),
)
def test_bare_digits(markdown, expected):
    assert found(markdown) == expected


BIBLIOGRAPHY = """

## References

Lee, A., & Kim, B. (2020a). On ice. U1

Lee, A. (2020b). On snow. U2

World Health Organization. (2019). Cold. doi:10.1000/cold

Roe, C. (2011). In print only.

Poe, D. (2001). One. U3

Poe, E. (2001). Another. U4
"""


@cases(
    ("Ice floats (Lee & Kim, 2020a; see also Lee 2020b, p. 4).", "Ice floats. => U1 U2"),
    ("Lee et al. (2020b) found snow.", "Lee et al. (2020b) found snow. => U2"),
    ("Ice floats (Lee, 2020b; n = 14).", "Ice floats (n = 14). => U2"),
    ("Lee (2020b) found snow ([A](U9)).", "Lee (2020b) found snow. => U9"),
    ("Poe (2001/2003) found it.", "Poe (2001/2003) found it. => None"),
    (
        "Cold kills (World Health Organization, 2019).",
        "Cold kills. => https://doi.org/10.1000/cold",
    ),
    (
        "Ice is old (Roe 2011). Ice is odd (Poe, 2001).",
        "Ice is old. => None",
        "Ice is odd. => None",
    ),
    ("Ice melted (March 2019), said Lee in 2020b (Doe, 2019).",),
)
def test_author_and_year(markdown, expected):
    assert found(markdown + BIBLIOGRAPHY) == expected


@cases(
    ("Ice is odd. It floats [1]. It is cold.", "Ice is odd. =<> U1", "It floats. => U1"),
    (
        "Ice is odd. It floats [1], and melts [2].",
        "Ice is odd. =<> U2",
        "It floats, and melts. => U1 U2",
    ),
    ("Ice is odd. It floats [1], mostly.", "It floats, mostly. => U1"),
    ("Ice is odd.\n\nIt floats [1].", "It floats. => U1"),
    ("- Ice is odd.\n- It floats [1].", "It floats. => U1"),
    ("•\tIce is odd.\n•\tIt floats [1].", "It floats. => U1"),
    ("Ice is odd" + ", very odd" * 15 + ".\nIt floats [1].", "It floats. => U1"),
    (
        "Ice is odd in that it is a solid that is lighter than\nWater at the same heat. "
        "It\nfloats [1].",
        "Ice is odd in that it is a solid that is lighter than Water at the same heat. =<> U1",
        "It floats. => U1",
    ),
    ("| A | B |\n|-|-|\n| Ice is odd. | It is cold.<br>It floats [1]. |", "It floats. => U1"),
    ("| A | B |\n|-|-|\n| Ice | at |x| it floats [1] |", "at |x| it floats => U1"),
    ("**Density.** Ice floats [1].", "Ice floats. => U1"),
    (
        "It is in the U.S.[1] Scientists agree.[2]",
        "It is in the U.S. => U1",
        "Scientists agree. => U2",
    ),
    ("Lee et al. [1] found ice.", "Lee et al. found ice. => U1"),
    ("冰很奇怪。它会浮[1]。它很冷。", "冰很奇怪。 =<> U1", "它会浮。 => U1"),
    ("Ice floats.\n[1]", "Ice floats. => U1"),
    ("Ice floats.\n\n(Source: [1])", "Ice floats. => U1"),
    (
        "- Ice floats.\n- Lead sinks [2].\n\n(Source: [1])",
        "Ice floats. =#> U1",
        "Lead sinks. => U2",
    ),
    ("- Ice floats.\n  - Source: U1\n- Lead sinks.", "Ice floats. =#> U1"),
    ("| Kind | Mass | Age | Source |\n|-|-|-|-|\n| Ice | 9 g | N/A | [A](U1) |", "9 g =#> U1"),
    ("Ice floats [1].\n---", "Ice floats. => U1"),
    ("## Ice floats\n\n([A](U1))\n\nLead sinks.", "Ice floats =#> U1"),
    ("Pigeons. They smell [1].", "They smell. => U1"),
    ("## Ice floats [1]", "Ice floats => U1"),
    ("> Ice floats [1].", "Ice floats. => U1"),
    ("Text.\n\n        - Ice floats on cold water [1].", "Ice floats on cold water. => U1"),
    ("```markdown\n# Ice\n\nIce floats on cold water [1].\n```", "Ice floats on cold water. => U1"),
    (
        "<details>\nIce &amp; caf&eacute; List<T> float [1].\n</details>",
        "Ice & café List<T> float. => U1",
    ),
)
def test_attribution(markdown, expected):
    assert found(markdown + LIST) == expected


@cases(
    (
        '### Lee (2020)\n**"On Floating Ice"** (arXiv:2001.00001)\n\n**Findings**\n- It '
        "floats.\n\n### Next\nIt is cold.",
        "It floats. =#> https://arxiv.org/abs/2001.00001",
    ),
    (
        "## [On Floating Ice](U1)\nIt floats. It melts ([A](U2)). It is cold.\n## Next\nIt is wet.",
        "It floats. =<> U2",
        "It melts. => U2",
        "It is cold. =#> U1",
    ),
    (
        "1. **On floating ice** (Nature, 2016)  \n   U1  \n   It floats.\n2. **On "
        "Sinking Lead**  \n   It sinks.",
        "It floats. =#> U1",
    ),
    ('- **Lee (2015), "On floating ice" (U1).** It floats.\n- It is cold.', "It floats. =#> U1"),
    (
        "- [On Floating Ice](U1): It floats.\n  - It is cold.",
        "It floats. =#> U1",
        "It is cold. =#> U1",
    ),
    (
        '- Lee (2015), "On floating ice" (U1) shows that it floats.',
        'Lee (2015), "On floating ice" shows that it floats. => U1',
    ),
    (
        "- **Ice fell by a third in 2024** ([A](U1))\n  - It is cold.",
        "Ice fell by a third in 2024 => U1",
    ),
    ('- Lee (2015), "On floating ice" (U1)\n\nLee (2015) is wrong.', "Lee (2015) is wrong. => U1"),
)
def test_named_works(markdown, expected):
    assert found(markdown) == expected


def test_direct_attribution_turns_only_backward_off():
    markdown = "Ice is odd. It floats [1].\n\n## [On Sinking Lead](U2)\nIt sinks." + LIST
    assert found(markdown, "--attribution", "direct") == ["It floats. => U1", "It sinks. =#> U2"]


def test_context():
    pairs, _ = extract(
        "# Ice\n## Old\n## Density\nIce is odd.\n\nIt floats [1]. It has uses:\n\n"
        "- Cooling\n  - It chills [1]. It keeps [1].\n\n**Kinds**\n\n"
        "| Kind | Mass |\n|-|-|\n| Ih | 9 g [1] |" + LIST
    )
    assert [pair["context"].split("\n") for pair in pairs] == [
        ["Ice", "Density", "Ice is odd."],
        ["Ice", "Density", "It has uses:", "Cooling"],
        ["Ice", "Density", "It has uses:", "Cooling", "It chills."],
        ["Ice", "Density", "Kinds", "Ih", "Mass"],
    ]


def test_what_is_not_cited_is_counted():
    _, report = extract(
        "# Ice\nIt floats [1][9]. It is 9% lighter. In 2020 GPT-4 drew Figure 2.\n\n"
        "It costs $5. 它有300克。" + LIST
    )
    counts = ("sentences", "cited_sentences", "uncited_sentences", "unresolved", "uncited_sources")
    assert [report[name] for name in counts] == [5, 1, 4, 1, 2]
    assert report["citations"] == [{"url": expand("U1"), "markers": ["[1]"]}]
    assert [(figure["line"], figure["claim"]) for figure in report["uncited_figures"]] == [
        (2, "It is 9% lighter."),
        (4, "It costs $5."),
        (4, "它有300克。"),
    ]


@needs_shared
def test_real_reports_have_exact_lines_and_spans():
    def letters(text):
        return re.sub(r"[\W_]", "", text).lower()

    pairs = []
    for record in run("cite-extract", *sorted(SHARED.glob("data/reports/*/*.md"))).records:
        if record["type"] == "pair":
            pairs.append(record)
            continue
        assert len(pairs) == record["pairs"]
        for pair in pairs:
            start, end = pair["span"]["start"], pair["span"]["end"]
            written = iter(letters(record["markdown"][start:end]))
            assert all(letter in written for letter in letters(pair["claim"])), pair
            assert record["markdown"].count("\n", 0, start) + 1 == pair["line"]
        pairs = []
