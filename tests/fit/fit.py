"""Fits the embedded judge, and writes lib/judge/weights.inc and probes.inc.

    make fit DATA=FOLDER

The folder holds labelled pairs (`human.fact`), one NDJSON file for each set; cite-judging(7) names
the public sets. Only the weights are kept.

Probes read the model's token states. Support is then the product of two logistic regressions
over those and the other features. The regressions learn from probes that never saw the pair, so
that they trust them no more than new text deserves. Leaving out a whole set tells how the judge
does on a new kind of text, and leaving out fifths how it does on more of the same kinds.
"""

import argparse
import hashlib
import textwrap
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
from corpus import IDEOGRAPH_SET, ROOT, SEED, SETS, Corpus, model_digest, states
from damage import KINDS
from regression import fit_product, fit_ridge, predict_product

SUPPORT_SHRINKAGE = 0.6
TOPIC_SHRINKAGE = 2
ERROR_SHRINKAGE = 0.02
SHRINKAGE = 2e-4
# Beside the labelled pairs, which count for 1.
DAMAGED_SHARE = 0.4
# Accusing a good citation costs the reader more than passing a doubtful one.
SUPPORTED_WEIGHT = 1.1
# Most cited sources are on topic.
RELEVANT_ODDS = 4


def signed(up="", down="", either=""):
    """The features of a regression, each with the only sign that makes sense for it."""
    sides = ((f"bias {either}", 0), (up, 1), (down, -1))
    return {name: sign for names, sign in sides for name in names.split()}


COVERED = signed(
    up="support entailment entailed in_source in_sentence pairs_in_premise worst_clause",
    down="missing missing_run name_missing given_name_missing",
    either="length context_in_source",
)
FAITHFUL = signed(
    up="mean_error",
    down="""worst_error likely_error contradiction doubted_copy figure_missing given_figure_missing
    count_missing figure_rival figure_adrift name_split name_rival name_adrift opposite
    negation_added negation_dropped hedge_dropped""",
)
PROBED = ("support", "topic", "worst_error", "likely_error", "mean_error")
RELEVANT = signed(
    up="""topic entailment contradiction in_source in_premise in_sentence pairs_in_premise
    context_in_source topic_in_source""",
    either="length",
)


def unprobed(part):
    """For the models that the probes do not fit."""
    return {name: sign for name, sign in part.items() if name not in PROBED}


PLAIN = [unprobed(COVERED), unprobed(FAITHFUL)]


def labels(pairs, dimension="fact"):
    return np.array([pair["human"][dimension] for pair in pairs])


def within(name, pairs):
    return [pair for pair in pairs if pair["set"] == name]


def importance_of(pairs):
    """Each set counts for its share, and within it each label for half."""
    groups = [(pair["set"], pair["human"]["fact"]) for pair in pairs]
    sizes = Counter(groups)
    shares = np.array([SETS.get(group[0], 1) / sizes[group] for group in groups])
    return shares / shares.sum()


def mean_states(pairs):
    return np.array([states(pair).mean(axis=0) for pair in pairs])


def topic_task(natural, strangers, odds):
    """A source is on topic unless it was shuffled in. One labelled irrelevant may be either."""
    own = [pair for pair in natural if pair["human"].get("relevance", 1)]
    truth = np.r_[np.ones(len(own)), np.zeros(len(strangers))]
    return own + strangers, truth, np.where(truth, odds / len(own), 1 / len(strangers))


def fit_probes(natural, damaged, strangers):
    """Two for a claim's mean state. One for a token: is it the detail that was made wrong?"""
    means = mean_states(natural)
    support = fit_ridge(means, labels(natural), importance_of(natural), SUPPORT_SHRINKAGE)
    pairs, truth, importance = topic_task(natural, strangers, 1)
    topic = fit_ridge(mean_states(pairs), truth, importance, TOPIC_SHRINKAGE)
    rng = np.random.default_rng(SEED)
    sound = [rng.permutation(states(pair))[:12] for pair in natural if pair["human"]["fact"]]
    rows = sound + [states(pair)[pair["detail"]] for pair in damaged]
    wrong = np.repeat(np.r_[np.zeros(len(sound)), 1 - labels(damaged)], [len(r) for r in rows])
    error = fit_ridge(np.concatenate(rows), wrong, np.ones(len(wrong)), ERROR_SHRINKAGE)
    return {"support": support, "topic": topic, "error": error}


def apply_probes(probes, pairs):
    """As lib/judge/inference.c does."""
    for pair in pairs:
        support, topic, error = (states(pair) @ w[:-1] + w[-1] for w in probes.values())
        values = support.mean(), topic.mean(), error.max(), max(0, error.max() + 2), error.mean()
        pair["features"].update(zip(PROBED, values, strict=True))


def fit_support(natural, damaged, parts=(COVERED, FAITHFUL)):
    pairs = natural + damaged
    importance = np.r_[importance_of(natural), np.full(len(damaged), DAMAGED_SHARE / len(damaged))]
    importance *= np.where(labels(pairs), SUPPORTED_WEIGHT, 1)
    return fit_product(pairs, labels(pairs), importance, parts, SHRINKAGE)


def fit_ideographs(pairs, prior):
    """One small set cannot teach every weight, so they stay near those for alphabets."""
    return fit_product(pairs, labels(pairs), importance_of(pairs), PLAIN, 10 * SHRINKAGE, prior)


def fit_relevance(natural, strangers, part=RELEVANT):
    return fit_product(*topic_task(natural, strangers, RELEVANT_ODDS), [part], SHRINKAGE)


def support_of(pairs, model):
    return predict_product(pairs, model) * [pair["ceiling"] for pair in pairs]


def accuracy(truth, p):
    good, bad = (100 * ((p[truth == side] >= 0.5) == side).mean() for side in (1, 0))
    return f"balanced {(good + bad) / 2:5.1f}  accepts good {good:5.1f}  rejects bad {bad:5.1f}"


def by_set(pair):
    return pair["set"]


def by_topic(pair):
    """One of five folds. Pairs on one question, or with one source, share theirs."""
    return zlib.crc32(pair["topic"].encode()) % 5


def split(pairs, fold_of, fold):
    return [p for p in pairs if fold_of(p) != fold], [p for p in pairs if fold_of(p) == fold]


def probe_unseen(corpus, fold_of):
    kinds = corpus.natural, corpus.damaged, corpus.strangers
    for fold in {fold_of(pair) for pair in corpus.natural}:
        seen, unseen = zip(*(split(pairs, fold_of, fold) for pairs in kinds), strict=True)
        apply_probes(fit_probes(*seen), sum(unseen, []))


def report_support(corpus, fold_of):
    """Sets each pair's `p` from weights that never saw its fold."""
    probe_unseen(corpus, fold_of)
    for fold in {fold_of(pair) for pair in corpus.natural}:
        natural, damaged = (
            split(pairs, fold_of, fold) for pairs in (corpus.natural, corpus.damaged)
        )
        unseen = natural[1] + damaged[1]
        for pair, p in zip(
            unseen, support_of(unseen, fit_support(natural[0], damaged[0])), strict=True
        ):
            pair["p"] = p
    accepted = {pair["id"] for pair in corpus.natural if pair["p"] >= 0.5}
    rows = {name: within(name, corpus.natural) for name in SETS}
    rows |= {
        k: [p for p in corpus.damaged if p["kind"] == k and p["id"] in accepted] for k in KINDS
    }
    for name, own in rows.items():
        print(f"  {name:16}", accuracy(labels(own), np.array([pair["p"] for pair in own])))


def report_calibration(natural):
    p, importance = np.array([pair["p"] for pair in natural]), importance_of(natural)
    for low in np.arange(0, 1, 0.2):
        inside = (p >= low) & (p < low + 0.2)
        supported = np.average(labels(natural)[inside], weights=importance[inside])
        share = importance[inside].sum()
        print(f"p from {low:.1f}: {share:4.0%} of pairs, of which {supported:4.0%} are supported")


def report_bands(natural):
    """For the cascade, which sends the pairs inside a band to an LLM."""
    p, importance = np.array([pair["p"] for pair in natural]), importance_of(natural)
    wrong = (p >= 0.5) != labels(natural)
    for low, high in ((0.3, 0.7), (0.25, 0.75), (0.2, 0.8), (0.1, 0.9)):
        inside = (p > low) & (p < high)
        share, errors = importance[inside].sum(), importance[inside & wrong].sum()
        rest = 1 - np.average(wrong[~inside], weights=importance[~inside])
        print(
            f"band {low} to {high}: {share:.0%} of pairs, {errors / importance[wrong].sum():.0%} of"
            f" errors; the rest are {rest:.0%} right"
        )


def report_ideographs(pairs, prior):
    """With only one such set, fifths of it are left out in turn."""
    p = np.zeros(len(pairs))
    for fold in range(5):
        rest = [pair for i, pair in enumerate(pairs) if i % 5 != fold]
        p[fold::5] = support_of(pairs[fold::5], fit_ideographs(rest, prior))
    print(f"{IDEOGRAPH_SET:16}", accuracy(labels(pairs), p))


def report_relevance(corpus, model):
    pairs = corpus.natural + corpus.strangers
    truth = np.r_[np.ones(len(corpus.natural)), np.zeros(len(corpus.strangers))]
    print(
        "relevance, own against shuffled sources:", accuracy(truth, predict_product(pairs, model))
    )
    for name in SETS:
        if own := [pair for pair in within(name, corpus.natural) if "relevance" in pair["human"]]:
            found = accuracy(labels(own, "relevance"), predict_product(own, model))
            print(f"relevance, labels of {name}:", found)


def write(name, text):
    (ROOT / "lib/judge" / name).write_text(f"/* Written by tests/fit/fit.py. */\n{text}")


def write_weights(models):
    def members(part, tabs):
        return "".join(f"{tabs}.{name} = {w:g},\n" for name, w in part.items() if w)

    text = ""
    for name, model in models.items():
        text += f"\nstatic const struct weights {name}_weights = {{\n"
        for label, part in zip(("covered", "faithful", "relevant"), model, strict=True):
            text += f"\t.{label} = {{\n" + members(part, "\t\t") + "\t},\n"
        text += "};\n"
    write("weights.inc", text)


def write_probes(probes, model):
    text = ""
    for name, probe in probes.items():
        lines = textwrap.wrap(" ".join(f"{w:.5f}f," for w in probe), 72, break_on_hyphens=False)
        text += f"\nstatic const float {name}_probe[] = {{\n\t" + "\n\t".join(lines) + "\n};\n"
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    defines = f'\n#define PROBED_MODEL \\\n\t"{model}"\n#define PROBES_DIGEST "{digest}"\n'
    write("probes.inc", defines + text)


def fit_all(corpus):
    print("Each set left out in turn")
    report_support(corpus, by_set)
    print("A fifth of each set left out in turn")
    report_support(corpus, by_topic)
    plain = fit_support(corpus.natural, corpus.damaged, PLAIN)
    relevance = fit_relevance(corpus.natural, corpus.strangers)
    plain_relevance = fit_relevance(corpus.natural, corpus.strangers, unprobed(RELEVANT))
    write_weights(
        {
            "probed": fit_support(corpus.natural, corpus.damaged) + relevance,
            "plain": plain + plain_relevance,
            "ideograph": fit_ideographs(corpus.ideographs, plain) + plain_relevance,
        }
    )
    probes = fit_probes(corpus.natural, corpus.damaged, corpus.strangers)
    write_probes(probes, model_digest(corpus.natural[0]))
    report_ideographs(corpus.ideographs, plain)
    report_calibration(corpus.natural)
    report_bands(corpus.natural)
    report_relevance(corpus, relevance)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    fit_all(Corpus(parser.parse_args().folder))
