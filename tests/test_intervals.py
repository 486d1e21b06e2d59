"""Intervals against known truth, in seeded simulations, and against values from other software.

Each simulation is one run: its trials are the groups of `--by trial`.
"""

import math
import random
from statistics import mean

import pytest
from audits import numbered, pair, rate_around
from support import run

TRIALS = 500
# Three standard errors either side of 95%, for that many trials.
ABOUT_95 = pytest.approx(0.95, abs=0.03)
AT_LEAST = 0.92


def line(trial, name, score, more=""):
    return f'{{"trial":{trial},"report":"{name}","fact":{{"score":{score:d}}}{more}}}\n'


def size(rng, typical):
    return max(1, round(rng.lognormvariate(math.log(typical), 0.7)))


def coverage(intervals, truth):
    assert len(intervals) == TRIALS
    return mean(low <= truth <= high for low, high in intervals)


def simulate(reports, truth, correlation, typical):
    rng = random.Random(1)
    lines = []
    for trial in range(TRIALS):
        for name in range(reports):
            rate = rate_around(rng, truth, correlation)
            lines += [line(trial, name, rng.random() < rate) for _ in range(size(rng, typical))]
    return run("cite-summarize", "--by=trial", stdin="".join(lines)).records


@pytest.mark.parametrize(
    ("reports", "correlation", "typical"), [(1, 0, 60), (6, 0.2, 30), (25, 0.2, 15), (200, 0.3, 3)]
)
def test_intervals_cover_the_true_rate_95_times_in_100(reports, correlation, typical):
    found = simulate(reports, 0.65, correlation, typical)
    assert coverage([s["fact_check"]["ci"] for s in found], 0.65) == ABOUT_95
    assert coverage([s["report_mean"]["fact_check"]["ci"] for s in found], 0.65) == ABOUT_95


@pytest.mark.parametrize(("reports", "truth"), [(2, 0.65), (3, 0.65), (10, 0.97)])
def test_few_reports_or_few_failures_do_not_overstate(reports, truth):
    found = simulate(reports, truth, 0.3, 30)
    assert coverage([s["fact_check"]["ci"] for s in found], truth) >= AT_LEAST


def test_one_report_has_wilsons_interval():
    """statsmodels: proportion_confint(61, 80, method="wilson") is 0.65859, 0.84235."""
    pairs = numbered([pair()] * 61 + [pair("absent")] * 19)
    [summary] = run("cite-summarize", stdin=pairs).records
    assert summary["fact_check"] == {"k": 61, "n": 80, "rate": 0.7625, "ci": [0.6585, 0.8424]}


def test_a_link_cited_often_in_one_report_is_one_trial():
    """Wilson's interval for 3 of 4 is 0.30064, 0.95441."""
    links = [pair(url=f"https://example.org/{i}") for i in range(3)]
    links.append(pair("unreadable", "not_found", url="https://example.org/gone"))
    [summary] = run("cite-summarize", stdin=numbered(links * 20)).records
    assert summary["link_works"] == {"k": 60, "n": 80, "rate": 0.75, "ci": [0.3006, 0.9545]}


def test_pairing_by_question_narrows_a_difference_and_keeps_its_coverage():
    def compare(paired):
        rng = random.Random(2)
        lines = []
        for trial in range(TRIALS):
            for question in range(20):
                ease = rng.uniform(0.15, 0.85)
                for model, edge in (("a", 0), ("b", 0.1)):
                    name = question if paired else f"{question}{model}"
                    more = f',"meta":{{"model":"{model}"}}'
                    rate = (ease if paired else rng.uniform(0.15, 0.85)) + edge
                    rate += rng.uniform(-0.05, 0.05)
                    lines += [line(trial, name, rng.random() < rate, more) for _ in range(16)]
        found = run("cite-summarize", "--by=trial", "--compare=meta.model=a", stdin="".join(lines))
        assert {c["shared_questions"] for c in found.records} == {20 if paired else 0}
        intervals = [c["fact_check"]["ci"] for c in found.records]
        assert coverage(intervals, 0.1) == ABOUT_95
        return mean(high - low for low, high in intervals)

    assert compare(paired=True) < 0.65 * compare(paired=False)


TRUTH, SENSITIVITY, SPECIFICITY = 0.6, 0.75, 0.85
JUDGED = TRUTH * SENSITIVITY + (1 - TRUTH) * (1 - SPECIFICITY)


@pytest.fixture(scope="module")
def reviewed():
    """A judge that errs, and labels for 15% of what it passes and 30% of what it fails."""
    rng = random.Random(3)
    lines = []
    for trial in range(TRIALS):
        for name in range(40):
            rate = rate_around(rng, TRUTH, 0.05)
            for _ in range(size(rng, 10)):
                good = rng.random() < rate
                score = rng.random() < (SENSITIVITY if good else 1 - SPECIFICITY)
                more = f',"id":"{len(lines)}"'
                if rng.random() < (0.15 if score else 0.3):
                    more += f',"human":{{"fact":{good:d}}}'
                lines.append(line(trial, name, score, more))
    return "".join(lines)


def test_corrected_rate_finds_the_truth_that_the_judge_misses(reviewed):
    found = run("cite-summarize", "--by=trial", stdin=reviewed).records
    corrected = [s["corrected"]["fact_check"] for s in found]
    assert mean(s["fact_check"]["rate"] for s in found) == pytest.approx(JUDGED, abs=0.005)
    assert coverage([s["fact_check"]["ci"] for s in found], TRUTH) < 0.3
    assert mean(c["rate"] for c in corrected) == pytest.approx(TRUTH, abs=0.006)
    assert coverage([c["ci"] for c in corrected], TRUTH) == ABOUT_95


def test_agreement_from_an_uneven_sample_finds_the_judges_true_quality(reviewed, tmp_path):
    (tmp_path / "pairs").write_text(reviewed)
    result = run("cite-calibrate", "--by=trial", "--labels", tmp_path / "pairs", tmp_path / "pairs")
    found = [a for a in result.records if a["dimension"] == "fact"]
    accuracy = TRUTH * SENSITIVITY + (1 - TRUTH) * SPECIFICITY
    chance = TRUTH * JUDGED + (1 - TRUTH) * (1 - JUDGED)
    truths = {
        "balanced_accuracy": (SENSITIVITY + SPECIFICITY) / 2,
        "kappa": (accuracy - chance) / (1 - chance),
        "sensitivity": SENSITIVITY,
        "specificity": SPECIFICITY,
    }
    for name, truth in truths.items():
        assert mean(a[name] for a in found) == pytest.approx(truth, abs=0.01), name
        assert coverage([a[f"{name}_ci"] for a in found], truth) == ABOUT_95, name
