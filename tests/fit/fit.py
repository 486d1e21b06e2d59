"""Fits the embedded judge's weights, and writes lib/judge/weights.inc.

    make fit DATA=FOLDER

The folder holds labelled pairs (`human.fact`), one NDJSON file for each set; cite-benchmarks(7)
names the public sets. Only the weights are kept. Support is the product of two logistic
regressions, fitted together on those pairs and on damaged copies of the supported ones. The table
gives each set's balanced accuracy when fitted on all sets, and when that set was left out.
"""

import argparse
import json
import random
import subprocess
from pathlib import Path

import numpy as np
from damage import KINDS, damage

ROOT = Path(__file__).resolve().parents[2]
SEED = 2027

# How much each set counts: less where it is small, or its labels are known to be noisy.
SETS = {
    "wice": 1,
    "lfqa": 1,
    "gensearch": 1,
    "factcheck": 1,
    "expertqa": 0.6,
    "prose": 0.6,
    "citint": 0.3,
    "attreval": 0.2,
}
IDEOGRAPH_SET = "citecheck"
DAMAGED_PER_KIND = 150
DAMAGED_SHARE = 0.2
SHRINKAGE = 2e-4

# The features of each regression, with the only sign that makes sense for each; 0 is either.
COVERED = {
    "bias": 0,
    "entailment": +1,
    "entailed": +1,
    "context_in_source": 0,
    "in_source": +1,
    "in_premise": +1,
    "in_sentence": +1,
    "pairs_in_premise": +1,
    "length": 0,
    "missing": -1,
    "missing_new": -1,
    "missing_run": -1,
    "worst_clause": +1,
    "absolute_missing": -1,
    "name_missing": -1,
    "given_name_missing": -1,
}
FAITHFUL = {"bias": 0, "entailment": +1, "entailed": +1, "correction_loss": +1} | dict.fromkeys(
    """figure_missing year_missing given_figure_missing count_missing figure_rival figure_adrift
    name_missing given_name_missing name_incomplete name_rival name_adrift opposite negation_added
    negation_dropped contradiction contradicted rare_name_adrift name_split correction_gain""".split(),
    -1,
)
# A rule, not a finding: a figure that the source does not state is all but never supported.
CEILINGS = {"figure_missing": -4, "year_missing": -4, "given_figure_missing": -2}
RELEVANT = {
    "bias": 0,
    "entailment": +1,
    "contradiction": +1,
    "in_source": +1,
    "in_sentence": +1,
    "pairs_in_premise": +1,
    "context_in_source": +1,
    "length": 0,
}


def load(folder, name):
    lines = (folder / f"{name}.jsonl").read_bytes().splitlines()
    return [json.loads(line) | {"set": name} for line in lines]


def measure(pairs, options):
    """Adds `features`, exactly as cite-judge computes them."""
    asked = ({k: p.get(k) for k in ("claim", "context", "source")} for p in pairs)
    done = subprocess.run(
        [ROOT / "build/unit/features", *options],
        input="".join(json.dumps(a) + "\n" for a in asked).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return [p | json.loads(line) for p, line in zip(pairs, done.stdout.splitlines(), strict=True)]


def matrix(pairs, signs):
    return np.array([[p["features"][name] for name in signs] for p in pairs])


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def predict(pairs, model):
    return np.prod([sigmoid(matrix(pairs, part) @ list(part.values())) for part in model], axis=0)


def fit(pairs, truth, importance, parts, prior=None, shrinkage=SHRINKAGE):
    """Weights for a product of logistic regressions, by projected Adam, shrunk toward `prior`."""
    xs = [matrix(pairs, signs) for signs in parts]
    cuts = np.cumsum([len(signs) for signs in parts])[:-1]
    signs = np.array([sign for part in parts for sign in part.values()])
    centre = np.array([w for part in prior for w in part.values()]) if prior else 0.0 * signs
    spread = np.concatenate([np.maximum(x.std(axis=0), 0.3) for x in xs])
    pull = shrinkage * np.array([name != "bias" for part in parts for name in part]) * spread**2
    weights, momentum, energy = centre + 0.1 * signs, 0, 0
    importance = importance / importance.sum()
    ceilings = np.array([CEILINGS.get(name, np.inf) for part in parts for name in part])
    steps = 1500
    for step in range(steps):
        ps = [sigmoid(x @ w) for x, w in zip(xs, np.split(weights, cuts), strict=True)]
        p = np.prod(ps, axis=0)
        error = importance * (p - truth) / (1 - p + 1e-9)
        slope = np.concatenate([x.T @ (error * (1 - q)) for x, q in zip(xs, ps, strict=True)])
        slope += pull * (weights - centre)
        momentum, energy = 0.9 * momentum + 0.1 * slope, 0.99 * energy + 0.01 * slope**2
        weights -= 0.03 * (1 - step / steps) / spread * momentum / (np.sqrt(energy) + 1e-9)
        weights[weights * signs < 0] = 0
        weights = np.minimum(weights, ceilings)
    fitted = zip(parts, np.split(weights.round(3), cuts), strict=True)
    return [dict(zip(part, w, strict=True)) for part, w in fitted]


def balanced_importance(pairs, truth, shares):
    """Each set counts for its share, and within it each label for half."""
    groups = [(p["set"], t) for p, t in zip(pairs, truth, strict=True)]
    sizes = {group: groups.count(group) for group in set(groups)}
    return np.array([shares.get(group[0], 1) / sizes[group] for group in groups])


def labels(pairs, dimension="fact"):
    return np.array([p["human"][dimension] for p in pairs])


def balanced_accuracy(truth, p):
    return 50 * ((p[truth == 1] >= 0.5).mean() + (p[truth == 0] < 0.5).mean())


def fit_support(natural, damaged):
    """A damaged copy is set against its original, so that only the damage tells them apart."""
    pairs = natural + damaged + [d["original"] for d in damaged]
    truth = np.concatenate([labels(natural), np.zeros(len(damaged)), np.ones(len(damaged))])
    importance = balanced_importance(natural, labels(natural), SETS)
    each = importance.sum() * DAMAGED_SHARE / len(damaged) / 2
    importance = np.concatenate([importance, np.full(2 * len(damaged), each)])
    return fit(pairs, truth, importance, [COVERED, FAITHFUL])


def fit_ideographs(pairs, prior):
    """One small set cannot teach every weight, so they stay near those for alphabets."""
    truth = labels(pairs)
    return fit(pairs, truth, np.ones(len(pairs)), [COVERED, FAITHFUL], prior, 10 * SHRINKAGE)


def shuffled(pairs, count, rng):
    """Claims with the source of another question in their set."""

    def topic(pair):
        return pair.get("context", pair["claim"]).split("\n")[0]

    for pair in rng.sample(pairs, count):
        others = [
            other
            for other in pairs
            if other["set"] == pair["set"]
            and topic(other) != topic(pair)
            and other["source"] != pair["source"]
        ]
        yield pair | {"source": rng.choice(others)["source"], "human": {"relevance": 0}}


def fit_relevance(natural, strangers):
    """A source is on topic unless it was shuffled in. "Irrelevant" labels often are, so stay out."""
    own = [p for p in natural if p["human"].get("relevance", 1)]
    truth = np.array([1] * len(own) + [0] * len(strangers))
    importance = np.where(truth, 2 / len(own), 1 / len(strangers))
    return fit(own + strangers, truth, importance, [RELEVANT])


def report_support(natural, damaged, model):
    print(f"{'':16}{'fitted':>8}{'left out':>10}")
    for name in SETS:
        own = [p for p in natural if p["set"] == name]
        rest = fit_support(*([p for p in side if p["set"] != name] for side in (natural, damaged)))
        scores = [balanced_accuracy(labels(own), predict(own, m)) for m in (model, rest)]
        print(f"{name:16}{scores[0]:8.1f}{scores[1]:10.1f}")
    for kind in KINDS:
        copies = [d for d in damaged if d["kind"] == kind]
        accepted = predict([d["original"] for d in copies], model) >= 0.5
        print(f"{kind:16}{100 * (predict(copies, model)[accepted] < 0.5).mean():8.1f}")


def report_ideographs(pairs, model, prior):
    """With only one such set, fifths of it are left out in turn."""
    unseen = np.zeros(len(pairs))
    for fold in range(5):
        rest = [p for i, p in enumerate(pairs) if i % 5 != fold]
        unseen[fold::5] = predict(pairs[fold::5], fit_ideographs(rest, prior))
    scores = [balanced_accuracy(labels(pairs), p) for p in (predict(pairs, model), unseen)]
    print(f"{IDEOGRAPH_SET:16}{scores[0]:8.1f}{scores[1]:10.1f}")


def report_relevance(natural, strangers, model):
    def share(pairs):
        return f"{100 * (predict(pairs, model) >= 0.5).mean():.1f}% of {len(pairs)}"

    print("relevant: own sources", share(natural), "and shuffled ones", share(strangers))
    for name in SETS:
        own = [p for p in natural if p["set"] == name and "relevance" in p["human"]]
        if own:
            score = balanced_accuracy(labels(own, "relevance"), predict(own, model))
            print(f"relevance on {name}: {score:.1f}")


def as_c(support, ideographs, relevance):
    def members(part, tabs):
        return "".join(f"{tabs}.{name} = {w:g},\n" for name, w in part.items() if w)

    text = "/* Written by tests/fit/fit.py. */\n"
    for name, model in (("alphabet", support), ("ideograph", ideographs)):
        text += f"\nstatic const struct weights {name}_weights = {{\n"
        for label, part in zip(("covered", "faithful"), model, strict=True):
            text += f"\t.{label} = {{\n" + members(part, "\t\t") + "\t},\n"
        text += "};\n"
    text += "\nstatic const struct features relevance_weights = {\n"
    return text + members(relevance[0], "\t") + "};\n"


def gather(folder, options):
    rng = random.Random(SEED)
    natural = measure([p for name in SETS for p in load(folder, name)], options)
    supported = [p for p in natural if p["human"]["fact"] and p["set"] not in ("citint", "prose")]
    copies = [
        original | {"claim": claim, "kind": kind, "original": original}
        for kind, original, claim in damage(supported, DAMAGED_PER_KIND, rng)
    ]
    # The last two sets have many pairs on each topic, so a shuffled source is often on topic.
    distinct = [p for p in natural if p["set"] not in ("prose", "citint")]
    strangers = list(shuffled(distinct, 200, rng))
    return natural, measure(copies, options), measure(strangers, options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    args, options = parser.parse_known_args()

    natural, damaged, strangers = gather(args.folder, options)
    chinese = measure(load(args.folder, IDEOGRAPH_SET), [*options, "--multilingual"])
    support = fit_support(natural, damaged)
    ideographs = fit_ideographs(chinese, support)
    relevance = fit_relevance(natural, strangers)
    (ROOT / "lib/judge/weights.inc").write_text(as_c(support, ideographs, relevance))
    report_support(natural, damaged, support)
    report_ideographs(chinese, ideographs, support)
    report_relevance(natural, strangers, relevance)


if __name__ == "__main__":
    main()
