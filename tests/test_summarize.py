import csv
import html
import io
import json
import os
import pty
import random
import subprocess

import pytest
from audits import numbered, pair, report, study
from support import ndjson, run

STUDY = list(study(1))
PAIRS = [r for r in STUDY if r["type"] == "pair"]
FORMATS = ["json", "table", "csv", "markdown"]


def summarize(records, *args, **options):
    return run("cite-summarize", *args, stdin=records, **options)


def summary(records, *args):
    [only] = summarize(records, *args).records
    return only


def fraction(rate):
    return rate["k"], rate["n"]


def nonzero(counts):
    return {name: count for name, count in counts.items() if count}


def test_each_rate_counts_what_it_should():
    pairs = [
        pair(),
        pair(),
        pair("absent", relevant=0),
        pair("unreadable", "not_found"),
        pair("unreadable", "paywall"),
        pair("unreadable", "not_cached"),
        pair("unreadable", "no_url", url=None),
        pair("error"),
        pair("not_a_claim"),
    ]
    reports = [report("r", 9), report("bare", 0), report("lost", 0, error="no credit")]
    found = summary(numbered(pairs) + reports + [report("no URLs", 3, unresolved=3)])
    assert (found["group"], found["reports"], found["pairs"], found["urls"]) == ({}, 4, 9, 8)
    assert fraction(found["success"]) == (1, 3)
    assert fraction(found["link_works"]) == (5, 7)
    assert fraction(found["relevant"]) == (2, 3)
    assert fraction(found["fact_check"]) == (2, 3)
    assert fraction(found["verified"]) == (2, 4)
    assert fraction(found["coverage"]) == (4, 8)
    assert fraction(found["sentences_supported"]) == (2, 3)
    assert nonzero(found["link_classes"]) == {"live": 5, "dead": 1, "blocked": 1, "unchecked": 2}
    assert found["link_states"]["paywall"] == 1
    assert found["verdicts"]["unreadable"] == 4
    gaps = ["blocked", "not_fetched", "no_url", "judge_error"]
    assert nonzero(found["unchecked"]) == dict.fromkeys(gaps, 1)


def test_rates_equal_a_plain_count_in_each_group():
    found = summarize(STUDY, "--by", "meta.model", "--by", "meta.depth").records
    assert [tuple(s["group"].values()) for s in found] == [
        (model, depth) for model in ("m1", "m2") for depth in (2, 10)
    ]
    for s in found:
        own = [p for p in PAIRS if all(p["meta"][k[5:]] == v for k, v in s["group"].items())]
        by_report, by_sentence = {}, {}
        for p in own:
            if (score := p["fact"]["score"]) is not None:
                by_report.setdefault(p["report_key"], []).append(score)
                by_sentence.setdefault((p["report_key"], p["sentence"]), []).append(score)
        scores = sum(by_report.values(), [])
        means = [sum(r) / len(r) for r in by_report.values()]
        direct = [p["fact"]["score"] for p in own if p["attribution"] == "direct"]
        assert fraction(s["fact_check"]) == (sum(scores), len(scores))
        assert s["report_mean"]["fact_check"]["rate"] == pytest.approx(sum(means) / len(means))
        assert fraction(s["sentences_supported"]) == (
            sum(map(any, by_sentence.values())),
            len(by_sentence),
        )
        assert s["direct"]["fact_check"]["k"] == direct.count(1)
        assert s["inferred"]["fact_check"]["k"] == sum(scores) - direct.count(1)
        assert s["urls"] == len({p["url"] for p in own})


def test_empty_input_has_null_rates():
    assert summary([])["verified"] == {"k": 0, "n": 0, "rate": None, "ci": None}
    assert summarize([], "--by", "host").records == []
    assert summarize([], "--format", "table").text == "No citations\n"


def test_bare_pairs_are_enough():
    found = summary([{"fact": {"score": 1}}, {"fact": {"score": 0}}, {"type": "note"}])
    assert fraction(found["fact_check"]) == fraction(found["sentences_supported"]) == (1, 2)


def test_reports_of_one_name_stay_apart():
    pairs = [pair(sentence=1, meta={"model": "a"}), pair("absent", sentence=1, meta={"model": "b"})]
    for records in (pairs, [p | {"report_key": None} for p in pairs]):
        found = summary(records)
        assert (found["reports"], fraction(found["sentences_supported"])) == (2, (1, 2))


def test_hosts_are_worked_out_and_have_no_success():
    urls = ["https://WWW.A.example:8443/x", "http://me@a.example./y?to=b.example", "http://[::1]/"]
    pairs = [pair(url=url, source={"final_url": "https://c.example/"}) for url in urls]
    records = [*pairs, pair(url=None), report()]
    found = summarize(records, "--by", "host").records
    assert [(s["group"]["host"], s["pairs"], s["success"]["n"]) for s in found] == [
        ("[::1]", 1, 0),
        ("a.example", 2, 0),
        (None, 1, 0),
    ]
    assert summarize(records, "--by", "source.host").records[0]["group"] == {
        "source.host": "c.example"
    }


def test_a_group_is_its_value_however_that_is_spelled():
    spellings = ["10", "10.0", "1e1", "9007199254740993", '"\\u00e9"', '"é"', "null"]
    lines = "".join(f'{{"claim": "", "meta": {{"x": {x}}}}}\n' for x in spellings) + '{"claim": ""}'
    found = summarize(lines, "--by", "meta.x").records
    groups = [(s["group"]["meta.x"], s["pairs"]) for s in found]
    assert groups == [(10, 3), (9007199254740993, 1), ("é", 2), (None, 2)]


def test_a_misspelt_type_or_field_is_named():
    said = summarize([pair(), pair(type="Pair"), pair(type="Pair")]).stderr
    assert said == 'cite-summarize: -:2: records of type "Pair" are not counted\n'
    assert "no record has the field 'model'" in summarize(STUDY, "--by", "model").stderr


def test_a_reports_cost_counts_once_and_the_judges_for_each_pair():
    meta = {"tool_calls": 7}
    pairs = [pair(meta=meta, usage={"input_tokens": 100, "output_tokens": 5})] * 3
    written = report(meta=meta, usage={"input_tokens": 9000, "output_tokens": 800})
    cut_short = report("lost", 0, meta={"tool_calls": 0}, error="outage")
    found = summary([*pairs, written, cut_short, pair(report="other", meta={"tool_calls": "2"})])
    assert found["usage"]["tool_calls"] == {"reports": 2, "total": 9, "mean": 4.5}
    assert found["usage"]["input_tokens"] == {"reports": 1, "total": 9000, "mean": 9000}
    assert found["judge_usage"] == {"input_tokens": 300, "output_tokens": 15}


@pytest.mark.parametrize("how", [["--by=meta.model"], ["--compare=meta.model"], []])
def test_shuffled_shards_merge_into_the_same_bytes(how):
    records = [r | {"human": {"fact": i % 2}} if i % 3 else r for i, r in enumerate(STUDY)]
    whole = summarize(records, *how).stdout
    random.Random(1).shuffle(records)
    assert summarize(records, *how).stdout == whole
    finer = ["--by=meta.depth", "--by=meta.model", "--format=partial"]
    shards = [summarize(records[i::3], *finer).stdout for i in range(2)]
    merged = summarize(b"".join(shards), *finer).stdout
    assert summarize(merged + ndjson(records[2::3]), *how).stdout == whole


def test_sets_larger_than_one_partial_record_merge():
    shard = summarize(numbered([pair()] * 10_000), "--format=partial").stdout
    found = summary(shard * 2)
    assert (found["pairs"], found["urls"], found["sentences"]) == (20_000, 10_000, 10_000)


def test_many_sentences_and_urls_are_counted_exactly():
    rng = random.Random(1)
    ordinals = [-1, 0, *rng.sample(range(4000), 900), *range(3_010_340, 3_010_360), 2**22, 2**40]
    sentences = [{"sentence": n} for n in ordinals] + [{"claim": f"{n}."} for n in range(900)]
    picks = [(rng.randrange(len(sentences)), rng.random() < 0.3) for _ in range(5000)]
    records = [
        pair("supported" if good else "absent", url=f"https://e.example/{i % 1500}", **sentences[i])
        for i, good in picks
    ]
    shard = summarize(records[::2], "--format=partial").stdout
    for given in (records, shard + ndjson(records[1::2])):
        found = summary(given)
        supported = {i for i, good in picks if good}
        assert fraction(found["sentences_supported"]) == (len(supported), len(dict(picks)))
        assert found["urls"] == len({i % 1500 for i, _ in picks})


def test_what_cannot_be_merged_is_refused():
    shard = summarize([pair()], "--format=partial").text
    assert "--format partial" in summarize(summarize(STUDY).stdout, status=3).stderr
    assert "without --by host" in summarize(shard, "--by=host", status=2).stderr
    later = shard.replace('"version":1', '"version":2')
    assert "-:1: a partial summary of a version" in summarize(later, status=3).stderr
    for sound, damaged in (('"sentences":"', '"sentences":"x'), ('"22', '"23'), ("[[1,", "[[")):
        assert "-:2: a damaged partial" in summarize(shard.replace(sound, damaged), status=3).stderr


def test_a_report_given_twice_is_an_error():
    assert summary([report(pairs=0, error="outage")] * 2)["failed_reports"] == 1
    shard = summarize(STUDY, "--format=partial").stdout
    for given in (STUDY * 2, shard * 2, shard + ndjson(STUDY)):
        assert (
            "more than once, which makes the rates wrong: 24" in summarize(given, status=3).stderr
        )


@pytest.mark.parametrize("program", ["cite-summarize", "cite-report", "cite-calibrate"])
def test_reports_that_were_never_extracted_are_not_counted(program):
    result = run(program, stdin=[{"id": 1, "article": "It is 5 [1]."}], status=3)
    assert "-:1: no claim, url or verdict; put reports through cite-extract" in result.stderr
    assert result.stdout == run(program).stdout


def test_more_than_sixteen_fields_are_refused():
    fields = [f"--by=f{i}" for i in range(17)]
    assert "| f15 " in summarize([pair()], *fields[:16], "--format=markdown").text
    assert "more than 16 fields" in summarize([], *fields, status=2).stderr


def test_comparison_gives_the_difference_of_the_two_rates():
    m1, m2 = summarize(STUDY, "--by=meta.model").records
    found = summary(STUDY, "--compare=meta.model=m2")
    assert (found["group"], found["against"]) == (m1["group"], m2["group"])
    gap = m1["verified"]["rate"] - m2["verified"]["rate"]
    assert found["verified"]["difference"] == pytest.approx(gap)
    assert found["verified"]["ci"][0] < gap < found["verified"]["ci"][1]
    assert f"{100 * gap:+.1f}" in summarize(STUDY, "--compare=meta.model=m2", "--format=table").text
    assert "no record has meta.model=m3" in (
        summarize(STUDY, "--compare=meta.model=m3", status=3).stderr
    )


def test_reports_of_different_names_pair_by_their_question():
    records = [
        pair(report=f"{model}/{question}.md", meta={"model": model, "question": question})
        for model, question in ("a1", "a2", "a3", "b2", "b3")
    ]
    assert summary(records, "--compare=meta.model")["shared_questions"] == 2


def test_table_of_one_report():
    pairs = [pair()] * 6 + [pair("contradicted", sure=True), pair("unreadable", "soft_404")]
    pairs += [pair("unreadable", "paywall"), pair("absent", attribution="backward")]
    assert summarize(numbered(pairs), "--format=table").text == TABLE


TABLE = """\
1 report, 10 cited sentences, 10 citations (1 inferred), 10 URLs

                       rate     95% CI  count  direct  inferred
Link works            80.0%  49.0-94.3   8/10   77.8%    100.0%
Relevant content     100.0%   67.6-100    8/8  100.0%    100.0%
Fact check            75.0%  40.9-92.9    6/8   85.7%      0.0%
Verified              66.7%  35.4-87.9    6/9   75.0%      0.0%
Coverage              90.0%  59.6-98.2   9/10   88.9%    100.0%
Sentences supported   75.0%  40.9-92.9    6/8   85.7%      0.0%

Sentences  1 contradicted, 1 with a dead link, 1 unconfirmed, 1 unchecked,
           6 supported
Links      8 live, 1 dead (soft 404), 1 blocked (paywall)
Verdicts   6 supported, 1 contradicted, 1 absent, 2 unreadable
Unchecked  1 blocked

Verified counts dead links as failures. Coverage is how much could be checked.
An inferred citation is one that a sentence takes from its neighbours.
"""


@pytest.mark.parametrize("by", [[], ["--by=meta.model"], ["--by=claim", "--by=meta.depth"]])
def test_tables_fit_80_columns(by):
    assert max(map(len, summarize(STUDY, "--format=table", *by).text.splitlines())) <= 80


def test_a_terminal_gets_the_table():
    ours, theirs = pty.openpty()
    summarize([pair()], stdout=theirs)
    assert b"Link works" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_csv_has_the_values_of_the_json():
    rows = list(csv.DictReader(io.StringIO(summarize(STUDY, "--by=host", "--format=csv").text)))
    for row, s in zip(rows, summarize(STUDY, "--by=host").records, strict=True):
        assert row["group.host"] == s["group"]["host"]
        assert int(row["link_states.ok"]) == s["link_states"]["ok"]
        ends = [row["fact_check.ci_low"], row["fact_check.ci_high"]]
        assert ends == [str(end) for end in s["fact_check"]["ci"] or ["", ""]]


def grouped(*names):
    return [pair(meta={"name": name}) for name in names]


def test_text_stays_text_in_csv():
    formulas = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", '=A1&"x,y"']
    records = grouped(*formulas, "a;=1", "two\nlines", {"ci": 1}, -3)
    text = summarize(records, "--by=meta.name", "--format=csv").text
    cells = {row["group.meta.name"] for row in csv.DictReader(io.StringIO(text))}
    harmless = {"'" + formula.replace("\t", " ") for formula in formulas}
    assert cells == harmless | {"a;=1", "two lines", '{"ci":1}', "-3"}
    assert '"a;=1"' in text


def test_text_stays_text_in_markdown():
    names = ["a|b", "a\\|b", "<img src=x>", "![x](http://e.example/x)", "**b** _i_ `c` ~~s~~"]
    names += ["&amp;", "www.e.example", "https://e.example", "snake_case"]
    text = summarize(grouped(*names, "x\n# y"), "--by=meta.name", "--format=markdown").stdout
    extensions = ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
    page = subprocess.run(["cmark-gfm", *extensions], input=text, capture_output=True, check=True)
    for name in [*names, "x # y"]:
        assert f"<td>{html.escape(name)}</td>" in page.stdout.decode()


@pytest.mark.parametrize("form", FORMATS[1:])
@pytest.mark.parametrize("how", ["--by", "--compare"])
def test_text_cannot_drive_a_terminal(form, how):
    records = grouped("\x1b[2J\x07\r\x9b1m", "\u202eevil\x00")
    result = summarize(records, how, "meta.name", "--format", form)
    assert "evil" in result.text
    assert not set(result.text) & set("\x1b\x07\r\x9b\u202e\x00")


def test_bad_records_are_named_and_the_rest_counted():
    bad = ["{oops", '{"fact": 1}', '{"fact": {"score": 0.5}}', '{"link": {"works": "maybe"}}']
    result = summarize("\n".join([*bad, json.dumps(pair())]), status=3)
    assert result.records[0]["pairs"] == 1
    assert result.stderr.splitlines()[1:] == [
        "cite-summarize: -:2: wrong type for 'fact': expected object, found number",
        "cite-summarize: -:3: wrong value for 'fact.score': expected 1, 0 or null, found 0.5",
        "cite-summarize: -:4: wrong value for 'link.works': expected 1, 0 or null, found \"maybe\"",
    ]


@pytest.mark.parametrize("form", [*FORMATS, "partial"])
def test_a_full_disk_is_an_error(form):
    with open("/dev/full", "wb") as full:
        assert "No space left" in summarize(STUDY, "--format", form, stdout=full, status=3).stderr
