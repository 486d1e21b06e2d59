"""The embedded model's tokens and arithmetic.

model_expected.jsonl holds what Hugging Face's tokenizers and transformers (float32) give for the
default model. Where a row has `repeat`, its premise is said that many times.
"""

import json
import os
import platform
import random
from pathlib import Path

import pytest
import tiny_model
from support import run

EXPECTED = [
    row | {"premise": row["premise"] * row.get("repeat", 1)}
    for row in map(json.loads, Path(__file__).with_name("model_expected.jsonl").open())
]
SHORT = [row for row in EXPECTED if "ids" in row]
x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86 instructions")


def logits(pairs, *args, **options):
    pairs = [{"premise": p["premise"], "hypothesis": p["hypothesis"]} for p in pairs]
    return [r["logits"] for r in run("classify", *args, stdin=pairs, **options).records]


@pytest.fixture(scope="module")
def tokenize():
    run("classify", stdin=[{}])
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    [path] = cache.glob("cite-tools/models/hub/*/DeBERTa-v3-base-mnli-fever-anli/*/tokenizer.json")

    def ids(pairs, *args):
        pairs = [{"premise": premise, "hypothesis": hypothesis} for premise, hypothesis in pairs]
        return [r["ids"] for r in run("tokenize", "--tokenizer", path, *args, stdin=pairs).records]

    return ids


def test_tokens_equal_the_reference(tokenize):
    pairs = [(row["premise"], row["hypothesis"]) for row in SHORT]
    assert tokenize(pairs) == [row["ids"] for row in SHORT]


def test_markers_in_text_stay_text(tokenize):
    [ids] = tokenize([("no [SEP] yes[CLS] [PAD] [UNK] [MASK]", "\uff3bSEP\uff3d")])
    assert [i for i in ids if i in (0, 1, 2, 3, 128000)] == [1, 2, 2]


def test_a_long_pair_loses_its_premise_first(tokenize):
    [[_, cat, _, dog, _]] = tokenize([("cat", "dog")])
    counts = [(100, 5), (100, 100), (2, 100)]
    found = tokenize([("cat " * a, "dog " * b) for a, b in counts], "--limit", 43)
    assert [(ids.count(cat), ids.count(dog)) for ids in found] == [(35, 5), (10, 30), (2, 38)]


def test_float32_equals_the_reference():
    found = logits(EXPECTED, "--precision", "float32")
    assert found == [pytest.approx(row["logits"], abs=0.001) for row in EXPECTED]


@pytest.mark.parametrize("isa", [None, pytest.param("AVX2", marks=x86_only)])
def test_the_default_precision_keeps_the_answers(isa):
    found = logits(EXPECTED, env={"ONEDNN_MAX_CPU_ISA": isa})
    assert found == [pytest.approx(row["logits"], abs=0.3) for row in EXPECTED]


@x86_only
@pytest.mark.parametrize("isa", ["SSE41", "AVX2", "AVX512_CORE", "ALL"])
def test_int8_sums_are_exact_at_their_limits(isa):
    [found] = run("multiply", env={"ONEDNN_MAX_CPU_ISA": isa}).records
    assert found["checked"] > 10_000
    assert found["largest"] > 5 * 2**15
    assert found["wrong"] == 0


def test_the_real_model_is_blind_to_neighbours_and_threads():
    assert logits(SHORT, "--threads", 1) == logits(SHORT[::-1], "--threads", 4)[::-1]


@pytest.fixture
def tiny(tmp_path):
    """Runs a tiny model on pairs of every length."""
    rng = random.Random(1)
    pairs = [
        {"premise": "".join(rng.choices("abcdefg", k=length)), "hypothesis": "h"}
        for length in [*range(40), *range(490, 520)]
    ]
    folder = tiny_model.write(tmp_path / "model", tiny_model.files())

    def classify(*args, step=1, **env):
        env["XDG_CACHE_HOME"] = tmp_path
        return logits(pairs[::step], "--model", folder, *args, env=env)[::step]

    return classify


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "int8"])
def test_no_pair_leaves_a_trace_on_the_next(tiny, precision):
    forwards = tiny("--precision", precision, "--threads", 1)
    assert forwards == tiny("--precision", precision, "--threads", 3, step=-1)
    assert len({tuple(row) for row in forwards}) > 50


@pytest.mark.parametrize("isa", ["SSE41", "ALL"])
@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_every_precision_is_close_to_float32(tiny, precision, isa):
    found = tiny("--precision", precision, ONEDNN_MAX_CPU_ISA=isa)
    assert found == [pytest.approx(row, abs=0.03) for row in tiny("--precision", "float32")]


@x86_only
def test_a_precision_that_the_processor_lacks_falls_back(tmp_path):
    folder = tiny_model.write(tmp_path / "model", tiny_model.files())
    env = {"XDG_CACHE_HOME": tmp_path, "ONEDNN_MAX_CPU_ISA": "AVX2"}
    asked, exact, narrow = (
        run("classify", "--model", folder, "--precision", precision, stdin=[{}], env=env)
        for precision in ("bfloat16", "float32", "int8")
    )
    assert "no fast bfloat16; using float32" in asked.stderr
    assert asked.records == exact.records
    assert narrow.records[0]["identity"] != exact.records[0]["identity"]
