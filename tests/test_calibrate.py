import csv
import io
import os
import random
from collections import Counter

import pytest
from audits import numbered, pair, study
from support import ndjson, run

STUDY = list(study(1))


def calibrate(records, *args, **options):
    return run("cite-calibrate", *args, stdin=records, **options)


def on_fact(result):
    return [a for a in result.records if a["dimension"] == "fact"]


def confusion(tp, fp, tn, fn, **fields):
    cells = [(1, 1)] * tp + [(1, 0)] * fp + [(0, 0)] * tn + [(0, 1)] * fn
    return [{"fact": {"score": j}, "human": {"fact": h}} | fields for j, h in cells]


def counts(agreement):
    return tuple(agreement[name] for name in ("tp", "fp", "tn", "fn"))


def saved(path, content):
    path.write_bytes(content if isinstance(content, bytes) else ndjson(content))
    return path


def test_agreement_equals_scikit_learn_and_statsmodels():
    """From balanced_accuracy_score, cohen_kappa_score and inter_rater.cohens_kappa."""
    fact, relevance = calibrate(confusion(412, 58, 239, 91)).records
    assert (fact["type"], fact["n"], counts(fact)) == ("agreement", 800, (412, 58, 239, 91))
    assert fact["balanced_accuracy"] == pytest.approx(0.811899646)
    assert fact["kappa"] == pytest.approx(0.609922115)
    assert fact["kappa_ci"] == pytest.approx([0.5539, 0.6660], abs=0.004)
    assert (relevance["n"], relevance["kappa"], relevance["kappa_ci"]) == (0, None, None)


def test_a_perfect_small_sample_leaves_room_for_doubt():
    [fact] = on_fact(calibrate(confusion(5, 0, 5, 0)))
    assert fact["kappa"] == fact["kappa_ci"][1] == 1
    assert fact["kappa_ci"][0] < 0.5


def test_a_judge_that_never_fails_a_pair_may_yet_do_so():
    [fact] = on_fact(calibrate(confusion(26, 4, 0, 0)))
    assert (fact["sensitivity"], fact["specificity"], fact["kappa"]) == (1, 0, 0)
    # Wilson's interval for 26 of 26.
    assert fact["sensitivity_ci"] == pytest.approx([0.871, 1], abs=0.03)
    assert fact["specificity_ci"][1] > 0.3
    assert fact["kappa_ci"][1] > 0.3


def test_one_class_has_no_balanced_accuracy():
    [fact] = on_fact(calibrate(confusion(9, 0, 0, 0)))
    assert (fact["accuracy"], fact["balanced_accuracy"], fact["kappa"]) == (1, None, None)


def test_pairs_without_a_score_or_a_label_are_left_out():
    others = [pair("error", human={"fact": 1}), pair(), {"type": "report"}]
    result = calibrate(confusion(3, 1, 2, 1) + others)
    assert on_fact(result)[0]["accuracy"] == pytest.approx(5 / 7)
    assert "without a label are left out" in result.stderr


def test_by_group():
    records = confusion(1, 2, 3, 4, meta={"set": "b"}) + confusion(4, 3, 2, 1, meta={"set": "a"})
    found = on_fact(calibrate(records, "--by=meta.set"))
    assert [(a["group"]["meta.set"], counts(a)) for a in found] == [
        ("a", (4, 3, 2, 1)),
        ("b", (1, 2, 3, 4)),
    ]
    rows = list(csv.DictReader(io.StringIO(calibrate(records, "--format=csv").text)))
    assert (rows[0]["tp"], rows[0]["kappa"], rows[1]["kappa_ci_low"]) == ("5", "0", "")
    assert "Balanced accuracy" in calibrate(records, "--format=table").text


def test_the_threshold_that_fits_best():
    labels = {0.1: 0, 0.2: 1, 0.3: 0, 0.55: 0, 0.6: 0, 0.8: 1, 0.9: 1, 0.95: 1}
    records = [
        {"fact": {"score": p > 0.5, "p": p}, "human": {"fact": h}} for p, h in labels.items()
    ]
    assert on_fact(calibrate(records))[0]["best_threshold"] == {
        "p": 0.7,
        "balanced_accuracy": 0.875,
    }


def test_disagreements(tmp_path):
    records = numbered([pair(claim="Agreed."), pair("absent", claim="=Disputed.\x1b")])
    labels = saved(tmp_path / "l", [{"id": p["id"], "human": {"fact": 1}} for p in records])
    given = ["--labels", labels, "--disagreements"]
    assert calibrate(records, *given).records == [records[1] | {"human": {"fact": 1}}]
    assert "p1,fact,0,1,,'=Disputed. ," in calibrate(records, *given, "--format=csv").text
    for form in ("table", "markdown"):
        text = calibrate(records, *given, "--format", form).text
        assert "Disputed." in text and "Agreed." not in text and "\x1b" not in text


def test_two_judges(tmp_path):
    records = numbered(confusion(30, 20, 30, 20))
    right = [{"id": p["id"], "fact": {"score": p["human"]["fact"]}} for p in reversed(records)]
    other = saved(tmp_path / "other", right)
    human, judge = on_fact(calibrate(records, "--against", other))
    assert (judge["reference"], counts(judge)) == ("other_judge", (30, 20, 30, 20))
    assert (human["other_balanced_accuracy"], human["lead_over_other"]) == (1, -0.4)
    assert human["lead_over_other_ci"] == pytest.approx([-0.496, -0.304], abs=0.025)
    differing = calibrate(records, "--against", other, "--disagreements").records
    assert [p["other_judge"]["fact"] for p in differing] == [0] * 20 + [1] * 20
    assert "no judged pair has the id" in calibrate([pair()], "--against", other, status=3).stderr


def test_a_sample_favours_rare_verdicts_and_its_weights_undo_that():
    records = numbered([pair()] * 900 + [pair("absent")] * 100 + [pair("error")] * 50)
    drawn = calibrate(records, "--sample=100").records
    assert Counter((p["sample"]["stratum"], p["sample"]["weight"]) for p in drawn) == {
        ("supported", 12): 75,
        ("unsupported", 4): 25,
    }
    assert all(p == records[int(p["id"][1:])] | {"sample": p["sample"]} for p in drawn)
    # Their order must not give the verdict away.
    assert 7 <= sum(p["fact"]["score"] == 0 for p in drawn[:50]) <= 18
    assert "favours failures" in run("cite-summarize", stdin=drawn).stderr


def test_a_sample_depends_only_on_the_seed_and_grows_by_adding():
    def ids(records, *args):
        return [p["id"] for p in calibrate(records, *args).records]

    first = ids(STUDY, "--sample=30")
    assert ids(random.Random(1).sample(STUDY, len(STUDY)), "--sample=30") == first
    assert set(first) < set(ids(STUDY, "--sample=45"))
    assert len(set(first) & set(ids(STUDY, "--sample=30", "--seed=2"))) < 15
    assert "only 1 " in calibrate(numbered([pair()]), "--sample=5").stderr


def test_a_sheet_goes_out_blind_and_comes_back_weighted(tmp_path):
    records = numbered([pair(claim='It "is", so.')] * 900 + [pair("absent", claim="-5%")] * 100)
    sheet = calibrate(records, "--sample=100", "--format=csv").stdout.decode("utf-8-sig")
    assert "supported" not in sheet and "absent" not in sheet
    rows = list(csv.DictReader(io.StringIO(sheet)))
    passed = [row for row in rows if row["claim"] == 'It "is", so.']
    failed = [row for row in rows if row["claim"] == "'-5%"]
    for row in rows:
        row["fact"] = "yes" if row in passed[:60] + failed[:5] else "no"
    with open(tmp_path / "sheet.csv", "w", newline="") as out:
        writer = csv.DictWriter(out, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)

    labels = ["--labels", tmp_path / "sheet.csv"]
    for given in (records, calibrate(records, "--sample=100").records):
        [fact] = on_fact(calibrate(given, *labels))
        assert counts(fact) == (60, 15, 20, 5) and fact["weighted"]
        assert fact["balanced_accuracy"] == pytest.approx((720 / 740 + 80 / 260) / 2)
    [summary] = run("cite-summarize", *labels, stdin=records).records
    assert summary["corrected"]["fact_check"]["rate"] == pytest.approx(0.74)


def test_an_id_that_looks_like_a_number_survives_a_spreadsheet(tmp_path):
    records = [pair(id="1234567890123456"), pair(id="12345678901e2345")]
    sheet = calibrate(records, "--sample=2", "--format=csv").stdout
    assert all(row.startswith(b"'123") for row in sheet.splitlines()[1:])
    filled = saved(tmp_path / "l", sheet.replace(b"6,,", b"6,1,").replace(b"5,,", b"5,1,"))
    assert on_fact(calibrate(records, "--labels", filled))[0]["tp"] == 2


def test_labels_for_one_verdict_alone_give_counts_only(tmp_path):
    labels = saved(tmp_path / "l", b"id,fact\np0,1\np1,0\n")
    result = calibrate(numbered([pair("absent")] * 2 + [pair()] * 8), "--labels", labels)
    [fact] = on_fact(result)
    assert (counts(fact), fact["accuracy"]) == ((0, 0, 1, 1), None)
    assert "a common verdict has no label" in result.stderr


THREE = numbered([pair(), pair(), pair("absent")])


@pytest.mark.parametrize(
    "content",
    [
        b'{"id":"p0","human":{"fact":1}}\n{"id":"p1","human":{"fact":false}}\n\n'
        b'{"id":"p2","human":{"fact":"0","relevance":null}}',
        b'{"id":"p0","fact":1}\n{"id":"p1","fact":"no"}\n{"id":"p2","fact":0,"relevance":null}',
        b"id,fact\np0,1\np1,0\np2,0",
        b"\xef\xbb\xbfID;Fact;Relevance\r\np0;1,0;\r\np1;0,00E+00;\r\n;;\r\np2;0;N/A\r\n",
        b"Review\n\n Pair ID \tnote\tFact (1/0)\np0\tcaf\xe9\tTRUE\np1\t\t No\np2\t\tpartial\n",
        b'sep=,\rclaim,fact,human.fact,id\r"a,\n""b""",0,Y,p0\r5" disk,1,n,p1\r,1,0.0,"p2"\r',
        b"id,fact\np0,1\np1,0\nid,fact\np2,0\n",
    ],
)
def test_labels_as_people_save_them(tmp_path, content):
    result = calibrate(THREE, "--labels", saved(tmp_path / "labels", content))
    assert (counts(on_fact(result)[0]), result.stderr) == ((1, 1, 1, 0), "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"id,fact\np0,1\np1,maybe\n", "row 3: fact is 'maybe'"),
        (b"id,fact\n\np0,1\r\n\r\np1,2\n", "row 5: fact is '2'"),
        (b"id,fact\np0,1\n,0\n", "row 3: a label without an id"),
        (b"id,fact\np0,1\n1.23457E+15,0\n", "has rounded the id"),
        (b'id,fact,note\np0,1,\np1,0,"oops\np2,0,\n', "never closed"),
        (b"id,fact (Ann),note,fact (Bo)\np0,1,,0\n", "columns 2 and 4 have the same heading"),
        (b"id,verdict\np0,1\n", "the columns 'id' and 'fact' or 'relevance'"),
        (b"PK\x03\x04\x14\x00", "save the sheet as CSV"),
        ("id,fact\np0,1\n".encode("utf-16"), "UTF-16"),
        (b'{"id":"p0","fact":{"score":1}}\n', "no record has the field 'human'"),
        (b"id,fact\nother,1\n", "no pair has the id of 1 of the 1 labels, such as 'other'"),
    ],
)
def test_labels_that_cannot_be_used_say_why(tmp_path, content, cause):
    assert cause in calibrate(THREE, "--labels", saved(tmp_path / "l", content), status=3).stderr


def test_a_sheet_past_its_limit_is_refused(tmp_path):
    sheet = saved(tmp_path / "l", b"id,fact\np0,1\n")
    os.truncate(sheet, (256 << 20) + 1)
    assert "the limit of 256 MiB" in calibrate(THREE, "--labels", sheet, status=3).stderr


def test_a_hash_is_the_same_id_in_upper_case(tmp_path):
    labels = saved(tmp_path / "l", b"id,fact\n9C41E07AB2D35F18,1\nP,1\n")
    records = [pair(id="9c41e07ab2d35f18"), pair(id="p")]
    assert on_fact(calibrate(records, "--labels", labels))[0]["n"] == 1


def test_a_label_that_fits_two_reports_is_named(tmp_path):
    labels = saved(tmp_path / "l", b"id,fact\np,1\n")
    records = [pair(id="p", report_key=key) for key in "ab"]
    assert "in several reports: 1" in calibrate(records, "--labels", labels).stderr


def test_a_later_label_wins(tmp_path):
    first = saved(tmp_path / "first", b"id,fact,relevance\np0,0,1\np2,0,\n")
    second = saved(tmp_path / "second", b"id,fact\np0,1\n")
    result = calibrate(THREE, "--labels", first, "--labels", second)
    assert [a["tp"] for a in result.records] == [1, 1]
    assert "reverses: 1" in result.stderr


@pytest.mark.parametrize("given", ["--by=host", "--format=table", "--sample=0", "--sample=1000001"])
def test_wrong_usage(given):
    calibrate([], "--sample=5", given, status=2)
