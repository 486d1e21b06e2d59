"""A sentence's outcome, and the gates of cite-summarize."""

import pytest
from audits import numbered, pair, report, study
from support import ndjson, run

GOOD, DEAD = pair(), pair("unreadable", "not_found")
BLOCKED, WRONG = pair("unreadable", "paywall"), pair("contradicted", sure=True)
ABSENT, PART = pair("absent", sure=True), pair("partial", sure=True)
INFERRED = {"attribution": "backward"}
JOINT = {"joint": {"score": 1, "verdict": "supported"}}
NOT_JOINT = {"joint": {"score": 0, "verdict": "partial", "sure": True}}


def gate(records, *args, status):
    return run("cite-summarize", *args, stdin=records, status=status).stderr


def saved(path, records):
    path.write_bytes(ndjson(records))
    return path


@pytest.mark.parametrize(
    ("pairs", "outcome", "score"),
    [
        ([GOOD, ABSENT], "supported", 1),
        ([PART | JOINT, PART | JOINT], "supported", 1),
        ([GOOD, DEAD], "dead", 1),
        ([DEAD], "dead", None),
        ([WRONG, BLOCKED, DEAD], "contradicted", 0),
        ([WRONG | INFERRED], "contradicted", 0),
        ([WRONG, GOOD], "doubtful", 1),
        ([pair("contradicted")], "doubtful", 0),
        ([pair("absent")], "doubtful", 0),
        ([PART], "unsupported", 0),
        ([ABSENT, ABSENT], "unsupported", 0),
        ([PART, PART], "doubtful", 0),
        ([PART | NOT_JOINT, PART | NOT_JOINT], "unsupported", 0),
        ([ABSENT, BLOCKED], "unchecked", 0),
        ([ABSENT | INFERRED], "unconfirmed", 0),
        ([GOOD | {"mismatch": [{"field": "year"}]}], "misattributed", 1),
        ([GOOD | {"mismatch": []}], "supported", 1),
        ([pair("error")], "unchecked", None),
        ([pair("not_a_claim")], "not_a_claim", None),
    ],
)
def test_outcome_of_a_sentence(pairs, outcome, score):
    records = numbered([p | {"sentence": 1, "siblings": len(pairs)} for p in pairs])
    [summary] = run("cite-summarize", stdin=records).records
    assert [name for name, count in summary["outcomes"].items() if count] == [outcome]
    assert summary["sentences_supported"]["rate"] == score


def test_a_floor_is_met_exactly():
    records = numbered([GOOD] * 7 + [DEAD] * 3)
    for floor in ("verified=0.7", "verified=70%", "Fact-Check = 1"):
        assert gate(records, "--fail-under", floor, status=0) == ""
    missed = gate(records, "--fail-under=fact_check=1", "--fail-under=verified=0.71", status=1)
    assert missed == "cite-summarize: gate missed: verified is 0.7 (7 of 10), under 0.71\n"


@pytest.mark.parametrize("given", ["--fail-under=verified=0.9", "--fail-over=contradicted=0"])
def test_a_gate_needs_half_to_be_checked_unless_told_otherwise(given):
    gate(numbered([GOOD, BLOCKED]), given, status=0)
    records = numbered([GOOD, BLOCKED, BLOCKED])
    assert "coverage is 0.3333 (1 of 3), under 0.5" in gate(records, given, status=1)
    gate(records, given, "--fail-under=coverage=0.3", status=0)
    gate(records, status=0)


def test_nothing_to_check_is_no_pass():
    assert "nothing to count" in gate([report(pairs=0)], "--fail-under=verified=0.1", status=1)
    assert "no pair and no report" in gate([], "--fail-over=dead=0", "--by=host", status=1)
    assert "no link has been" in gate([report(pairs=0)], "--fail-over=dead=0", status=1)
    one_bare = [*numbered([GOOD]), report("bare", pairs=0)]
    gate(one_bare, "--fail-over=dead=0", "--by=report", status=0)
    unchecked = [{"url": "https://example.org/"}, pair("unreadable", "not_cached")]
    assert "no link has been checked" in gate(unchecked, "--fail-over=dead=0", status=1)


def test_every_group_must_pass():
    records = numbered([pair(meta={"model": "a"})] * 9 + [pair("absent", meta={"model": "b"})])
    gate(records, "--fail-under=verified=0.8", status=0)
    missed = gate(records, "--fail-under=verified=0.8", "--by=meta.model", status=1)
    assert missed == "cite-summarize: gate missed by b: verified is 0 (0 of 1), under 0.8\n"


def test_a_floor_on_direct_citations_ignores_inferred_ones():
    records = numbered([GOOD, ABSENT | INFERRED])
    gate(records, "--fail-under=direct.verified=1", status=0)
    gate(records, "--fail-under=verified=1", status=1)


def test_dead_links_are_counted_by_url_and_need_no_judge():
    dead = {"url": "https://gone.example/", "link": DEAD["link"]}
    records = [dead, dead, {"url": "https://wall.example/", "link": BLOCKED["link"]}]
    assert "dead links: 1, with 0 allowed" in gate(records, "--fail-over=dead=0", status=1)
    gate(records, "--fail-over=dead=1", status=0)
    gate(records[2:], "--fail-over=dead=0", status=0)


def test_false_alarms_pass_the_gate_on_sure_contradictions():
    alarms = [GOOD, pair("contradicted"), ABSENT]
    gate(numbered(alarms), "--fail-over=contradicted=0", status=0)
    gate(numbered([*alarms, WRONG]), "--fail-over=contradicted=0", status=1)
    assert "findings: 2, with 1" in gate(numbered(alarms), "--fail-over=findings=1", status=1)


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ([GOOD, ABSENT], [GOOD, ABSENT], 0),
        ([WRONG], [pair("contradicted")], 0),
        ([ABSENT], [WRONG], 1),
        ([GOOD, GOOD], [GOOD, DEAD], 1),
        ([ABSENT], [ABSENT, ABSENT], 1),
        ([ABSENT | {"sentence": 3}], [ABSENT | {"sentence": 9}], 0),
        ([ABSENT | {"sentence": 1}, GOOD | {"sentence": 1}], [ABSENT], 1),
    ],
)
def test_findings_that_are_new(tmp_path, before, after, status):
    baseline = saved(tmp_path / "earlier", numbered(before))
    gate(numbered(after), "--baseline", baseline, "--fail-over=new=0", status=status)


def test_an_audit_has_nothing_new_against_itself(tmp_path):
    baseline = saved(tmp_path / "earlier", study(2))
    [summary] = run("cite-summarize", "--baseline", baseline, baseline).records
    assert summary["findings"] > 20 and summary["new_findings"] == 0


def test_labels_finish_a_review(tmp_path):
    records = numbered([GOOD, WRONG, DEAD, GOOD | {"mismatch": [{"field": "year"}]}])
    gates = ["--fail-over=findings=0", "--fail-over=dead=0", "--fail-under=verified=1"]
    labels = [{"id": f"p{i}", "human": {"fact": 1}} for i in (1, 2, 3)]
    gate(records, *gates, "--labels", saved(tmp_path / "labels", labels), status=0)
    labels.append({"id": "p0", "human": {"fact": 0}})
    missed = gate(records, *gates, "--labels", saved(tmp_path / "labels", labels), status=1)
    assert "findings: 1," in missed


def test_a_label_inside_a_record_overrules_nothing():
    gate([WRONG | {"human": {"fact": 1}}], "--fail-over=contradicted=0", status=1)


def test_labels_on_failures_alone_give_no_corrected_rate(tmp_path):
    labels = saved(tmp_path / "labels", [{"id": "p0", "human": {"fact": 1}}])
    [summary] = run("cite-summarize", "--labels", labels, stdin=numbered([WRONG, GOOD])).records
    assert summary["corrected"]["fact_check"] == {"labels": 1, "rate": None, "ci": None}


def test_lost_input_outranks_a_gate(tmp_path):
    gate(ndjson([WRONG]) + b"{oops\n", "--fail-under=verified=1", status=3)
    assert "cannot open" in gate([GOOD], "--baseline", tmp_path / "none", status=3)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("--fail-under=verified=60", "from 0 to 1"),
        ("--fail-under=verified=0,6", "from 0 to 1"),
        ("--fail-under=verified=nan", "from 0 to 1"),
        ("--fail-under=verified", "from 0 to 1"),
        ("--fail-under=0.6", "the rates are success link_works"),
        ("--fail-over=dead=-1", "a whole number"),
        ("--fail-over=dead", "a whole number"),
        ("--fail-over=broken=0", "the counts are dead"),
    ],
)
def test_a_wrong_gate_is_wrong_usage(given, advice):
    assert advice in gate([], given, status=2)


@pytest.mark.parametrize("program", ["cite-summarize", "cite-report"])
def test_a_baseline_that_shares_no_pair_is_named(tmp_path, program):
    given = ["--baseline", saved(tmp_path / "earlier", [GOOD | {"id": "a"}])]
    assert "no pair is in both" in run(program, *given, stdin=[DEAD | {"id": "b"}]).stderr
    assert run(program, *given, stdin=[DEAD | {"id": "b"}, GOOD | {"id": "a"}]).stderr == ""
