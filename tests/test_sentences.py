import random

import pytest
from support import run

# A bar marks each place where a sentence ends.
CASES = [
    "Ice floats. |Water is denser! |Is it? |Yes",
    "One line\n|Another.\n|\n|A third.",
    "Dr. Lee met Mr. J. R. Smith in St. Louis. |They talked.",
    "It rose 3.5% to $1.2 bn. |Version 2.0.1 is out.",
    "Fruit, e.g. Apples, is sweet, i.e. Sugary. |See Fig. 3 and No. 5.",
    "The answer is no. |Lee et al. (2020) agree, as do Kim et al. |However, we do not.",
    "The U.S. Senate met at 3 p.m. on Monday in the U.S. |The vote failed.",
    "Apple Inc. CEO Tim Cook spoke. |Oranges have vitamin C. |Sailors knew it.",
    "It took 30 ms. |Ms. Lee ran it at 25 °C. |Cooling helped, at 5 V. |It held.",
    "See https://example.org/a.b?c=d.e for more. |Node.js is fast.",
    "He said, “We failed. We will do better.” |Nobody believed it.",
    'She asked "Why? Who says so?" and left. |He said "stop." |Then he left.',
    "An “unclosed quote runs on. |Still the next one stands.",
    "It is cold (see Sec. 2. It has more). |It is wet.",
    "Sales fell. |iPhone sales rose. |mRNA decays. |E. coli grows.",
    "1. Ice floats.[3][4] |It is light... and cold.",
    "冰会浮在水上。|密度约为0.92 g/cm³！|对吗？|他说：“很冷。快走。”|然后走了。",
    '他走了。|"很冷。快走。"|很好。',
    'It has non-i.i.d. data (see "Why…" / more). |It works.',
    "《谁在说话？》是一本书。|很好。",
    "Das ist z.B. Eis bzw. Schnee. |Él llegó. |É. Borel aussi.",
]


def split(text):
    return run("sentences", stdin=text).records


@pytest.mark.parametrize("case", CASES)
def test_sentences_end_at_the_bars(case):
    assert split(case.replace("|", "")) == case.split("|")


def test_any_text_is_split_without_loss():
    rng = random.Random(1)
    parts = [*'.!?"“”()[]\n 。…1', "U.S", "The", "et al", "冰", "é"]
    text = "".join(rng.choices(parts, k=50_000))
    found = split(text)
    assert "".join(found) == text
    assert all(sentence and "\n" not in sentence[:-1] for sentence in found)


@pytest.mark.parametrize("unit", [".", "(", "a.", "(A. ", ".)", "e.g. ", ".[1]", ". "])
def test_repetitive_text_takes_linear_time(unit):
    text = unit * 400_000
    assert "".join(run("sentences", stdin=text, timeout=60).records) == text
