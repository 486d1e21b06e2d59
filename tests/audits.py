"""Judged records, made up for the tests of the statistics and for their benchmark."""

import random

SCORES = {"supported": 1, "partial": 0, "contradicted": 0, "absent": 0, "unsupported": 0}
WORKS = {"ok": True, "no_text": True, "not_cached": None, "no_url": None, "supplied": None}


def pair(verdict="supported", state="ok", *, report="r", sure=None, relevant=1, **fields):
    score = SCORES.get(verdict)
    return {
        "type": "pair",
        "report": report,
        "report_key": f"{report} {fields.get('meta')}",
        "link": {"works": WORKS.get(state, False), "state": state},
        "relevance": {"score": None if score is None else relevant},
        "fact": {"score": score, "verdict": verdict} | ({"sure": True} if sure else {}),
    } | fields


def report(name="r", pairs=1, **fields):
    head = {"type": "report", "report": name, "report_key": f"{name} {fields.get('meta')}"}
    return head | {"pairs": pairs, "unresolved": 0} | fields


def numbered(pairs):
    """Gives each pair an id, a sentence and a URL of its own, where it has none."""
    return [
        {"id": f"p{i}", "sentence": i, "url": f"https://example.org/{i}"} | fields
        for i, fields in enumerate(pairs)
    ]


def rate_around(rng, mean, correlation):
    """One report's own rate, such that two of its citations have this correlation."""
    strength = 1 / correlation - 1 if correlation else 1e9
    return rng.betavariate(mean * strength, (1 - mean) * strength)


def study(seed, questions=12, models=("m1", "m2"), sentences=12):
    """Each model's report on each question, with every kind of result in it."""
    rng = random.Random(seed)
    states = ["ok"] * 16 + ["not_found", "paywall", "timeout", "not_cached"]
    failures = ["partial", "absent", "absent", "contradicted", "not_a_claim", "error"]
    count = 0
    for question in range(questions):
        for model in models:
            name, calls = f"q{question}", rng.randint(1, 40)
            meta = {"model": model, "depth": 2 + question % 2 * 8, "tool_calls": calls}
            rate, first = rate_around(rng, 0.7, 0.15), count
            pages = [
                (f"https://site{rng.randrange(40)}.example/{question}/{i}", rng.choice(states))
                for i in range(sentences // 2 + 3)
            ]
            for sentence in range(1, rng.randint(sentences // 2, sentences * 3 // 2) + 1):
                cited = rng.sample(pages, rng.choice([1, 1, 1, 2, 3]))
                attribution = rng.choice(["direct", "direct", "backward"])
                for url, state in cited:
                    count += 1
                    verdict = "supported" if rng.random() < rate else rng.choice(failures)
                    yield pair(
                        verdict if state == "ok" else "unreadable",
                        state,
                        report=name,
                        sure=verdict != "supported" and rng.random() < 0.4,
                        relevant=int(verdict != "absent" or rng.random() < 0.5),
                        id=f"{rng.getrandbits(64):016x}",
                        meta=meta,
                        sentence=sentence,
                        siblings=len(cited),
                        claim=f"Claim {sentence} of the answer to question {question}.",
                        attribution=attribution,
                        url=url,
                        usage={"input_tokens": 900, "output_tokens": 60},
                    )
            yield report(name, count - first, meta=meta)
