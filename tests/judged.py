"""Judged records written by rule, for the programs that only read them."""

import hashlib


def says(verdict, reason="a reason", evidence=(), **more):
    score = {"supported": 1, "unreadable": None, "not_a_claim": None, "error": None}.get(verdict, 0)
    return {"score": score, "verdict": verdict, "reason": reason, "evidence": [*evidence]} | more


def read(verdict, *args, url="https://example.org/a", **more):
    """A citation whose page was read and judged."""
    fact = says(verdict, *args, **more)
    return {
        "url": url,
        "source": {
            "state": "ok",
            "title": "A page",
            "text": "\n".join(["Top.", *fact["evidence"]]),
        },
        "link": {"works": True, "state": "ok", "status": 200},
        "relevance": {"score": 1, "reason": "same topic"},
        "fact": fact,
    }


def failed(state, status=None, url=None):
    """A citation whose page could not be read."""
    return {
        "url": url or f"https://example.org/{state}",
        "source": {"state": state, "status": status, "text": ""},
        "link": {"works": False, "state": state, "status": status},
        "fact": says("unreadable"),
    }


def report(*sentences, name="r.md", meta=None, uncounted=0):
    """Records for (claim, citation, ...) tuples, a paragraph each, so on lines 1, 3, 5 and on.

    A claim with no citation is an uncited figure.
    """
    common = {"report": name, "report_key": digest(name, meta), "meta": meta or {}}
    markdown, pairs, figures = "", [], []
    for i, (claim, *citations) in enumerate(sentences):
        markers = [f"[{n + 1}]" for n in range(len(citations))]
        text = claim + "".join(markers)
        span = {"start": len(markdown), "end": len(markdown) + len(text)}
        place = {"line": 2 * i + 1, "sentence": i + 1, "span": span, "claim": claim}
        markdown += text + "\n\n"
        figures += [] if citations else [place]
        for marker, citation in zip(markers, citations, strict=True):
            own = {"id": digest(name, meta, claim, marker), "siblings": len(citations)}
            pairs.append(common | place | own | {"marker": marker} | citation)
    whole = {"markdown": markdown, "sentences": len(sentences) + uncounted, "pairs": len(pairs)}
    return [*pairs, {"type": "report", "uncited_figures": figures} | common | whole]


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def mixed():
    """A sentence of each level, with the worst last."""
    differs = {"claim": ["330"], "source": ["300"]}
    quote = "When it opened in 1889 the tower stood 300 metres tall, not 3000."
    return report(
        ("The tower is made of iron.", read("supported", "it says so", ["It is of iron."])),
        ("It has 1,665 steps.",),
        ("It is repainted often.", failed("bot_wall", 403)),
        ("It sways in the wind.", read("partial", "no wind is named", ["It moves."], p=0.4)),
        ("It has three floors.", failed("not_found", 404)),
        (
            "It was 330 metres tall.",
            read("contradicted", "it gives 300", [quote], sure=True, differs=differs, p=0.01),
        ),
        uncounted=4,
    )
