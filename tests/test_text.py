"""Figures by value, languages, and the choice of passages."""

import random

import pytest
from support import SHARED, needs_shared, run


def read(claim, text="", **more):
    return run("text", stdin=[{"claim": claim, "text": text} | more]).records[0]


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("1200 ships", "1,200 ships"),
        ("seven ships", "7 ships"),
        ("25 ships", "twenty-five ships"),
        ("12 percent", "12%"),
        ("12%", "11.6 per cent"),
        ("21%", "a share of 0.21"),
        ("half of them", "50% of them"),
        ("$1.2 billion", "USD 1,230 million"),
        ("5 million dollars", "$5M"),
        ("$3.5bn", "3,5 Milliarden dollars"),
        ("41.3 million tonnes", "4130万吨"),
        ("about 300 people", "312 people"),
        ("over 100,000 patents", "104,512 patents"),
        ("3,500+ grants", "3,540 grants"),
        ("5 to 10 million", "between 5 million and 10 million"),
        ("10 miles", "16 km"),
        ("100 °C", "212 °F"),
        ("two hours", "120 minutes"),
        ("March 14, 2019", "14 March 2019"),
        ("14th of March 2019", "2019-03-14"),
        ("14 March 2019", "2019年3月14日"),
        ("3 April 2019", "03/04/2019"),
        ("in 2020", "the 2019-20 season"),
        ("the 1990s", "in 1994"),
        ("COVID-19 and the B52", ""),
        ("$391 billion", "Revenue in millions of dollars\n2024 | 391,035"),
        ("5 million users", "5m users"),
        ("25% of them", "a quarter of them"),
        ("one in five adults", "20% of adults"),
        ("0.5 percentage points", "50 basis points"),
        ("fell by 2.3%", "growth was -2.3%"),
        ("rose 19% to $96.8 billion", "up 19%, at $96.77 billion"),
        ("the 16th century", "in 1540"),
        ("539 BC", "in 539 B.C."),
        ("100 Mbps", "100 Mb/s"),
        ("12.5 MB/s", "100 megabits per second"),
        ("300 million m/s", "3 × 10⁸ m/s"),
        ("1.5×10^-12 g", "1.5 x 10⁻¹² grams"),
        ("Python 3.10", "version 3.10 of Python"),
        ("HR 1.5", "HR 1.52"),
    ],
)
def test_a_figure_may_be_said_another_way(claimed, stated):
    assert read(claimed, stated)["unstated"] == []


@pytest.mark.parametrize(
    ("claimed", "stated", "unstated"),
    [
        ("21%", "12%", "21%"),
        ("12.5%", "12.8%", "12.5%"),
        ("300 people", "340 people", "300"),
        ("about 900 people", "800 people", "900"),
        ("over 200 ships", "150 ships", "200"),
        ("over 200 ships", "under 200 ships", "200"),
        ("$5 billion", "$5 million", "$5 billion"),
        ("€5 million", "$5 million", "€5 million"),
        ("10 miles", "10 km", "10 miles"),
        ("in 2020", "in 2021", "2020"),
        ("growth was 2.3%", "growth was -2.3%", "2.3%"),
        ("14 °C", "−14 °C", "14 °C"),
        ("down to 10°C", "down to −10°C", "10°C"),
        ("Python 3.1", "Python 3.10", "3.1"),
        ("100 MB/s", "100 Mb/s", "100 MB"),
        ("5 MW", "5 mW", "5 MW"),
        ("2×10^30 kg", "2×10^31 kg", "2×10^30 kg"),
        ("3%", "3 percentage points", "3%"),
        ("500 yen", "500 yuan", "500 yen"),
        ("in 2000", "in 2004", "2000"),
        ("March 15, 2019", "14 March 2019", "March 15"),
    ],
)
def test_another_value_is_another_figure(claimed, stated, unstated):
    assert read(claimed, stated)["unstated"] == [unstated]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The museum of Los Angeles is on the Rue de la Paix.", "English"),
        ("Der Hafen friert im Winter nicht zu.", "German"),
        ("Le port ne gèle pas en hiver et il est ouvert.", "French"),
        ("港口的 GPS 系统冬季不结冰。", "Chinese"),
        ("港は冬に凍りません。", "Japanese"),
        ("6,100 qubits", ""),
    ],
)
def test_languages(text, language):
    assert read(text)["language"] == language


FILLER = "".join(f"Nothing of note happened on day {n} of the voyage.\n" for n in range(400))


def test_a_row_comes_with_its_header():
    rows = "".join(f"Port {n} | {n} | {n * 7}\n" for n in range(300))
    text = FILLER + "Harbour | Cranes | Berths\n" + rows + "Bergen | 7 | 31\n" + FILLER
    chosen = "\n".join(read("Bergen has 31.", text, max=120)["passages"]).split("\n")
    assert chosen.index("Harbour | Cranes | Berths") < chosen.index("Bergen | 7 | 31")


def test_chinese_is_matched_without_spaces():
    text = "今天的天气很好。" * 300 + "卑尔根港冬季不结冰。" + "明天可能会下雨。" * 300
    assert "卑尔根港冬季不结冰。" in "".join(read("卑尔根港不会结冰", text, max=40)["passages"])


def test_passages_are_verbatim_in_order_and_within_the_limit():
    rng = random.Random(4)
    pieces = ["ice ", "Floats. ", "\n", "  ", "冰。", "é", " | ", "12.5 ", "x" * 700]
    records = [
        {
            "claim": "ice floats",
            "text": "a" + "".join(rng.choices(pieces, k=rng.randrange(200))),
            "max": rng.choice([1, 10, 100, 1000]),
        }
        for _ in range(300)
    ]
    for record in run("text", stdin=records).records:
        assert 0 < len("\n".join(record["passages"])) <= record["max"]
        at = 0
        for passage in record["passages"]:
            at = record["text"].index(passage, at) + len(passage)


@needs_shared
def test_the_excerpt_keeps_the_evidence_of_supported_claims():
    pairs = run("relay", SHARED / "data/labelled/wice.jsonl").records
    supported = [p | {"text": p["source"]["text"]} for p in pairs if p["human"]["fact"]]
    kept = [
        all(line in "\n".join(r["passages"]) for line in r["human"]["evidence"])
        for r in run("text", stdin=supported).records
    ]
    assert sum(kept) >= 0.97 * len(kept)
