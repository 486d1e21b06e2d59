"""Supported claims with one detail made wrong, since labelled sets have too few of those.

Each change is also made in claim and source alike, where it leaves the claim supported. Without
those, a probe would learn that "not" and unexpected names are wrong in themselves.
"""

import re

FIGURE = re.compile(r"(?<![\w.,/-])\d[\d,]*(?:\.\d+)?(?<!,)(?![\w/-])")
NAME = re.compile(r"(?<=[a-z,;] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b")
LOWER_WORD = re.compile(r"\b[a-z]+\b(?!['’])")
VERB = re.compile(r"\b(is|are|was|were|can|could|will|should|does|did|has been)( not)? (\w+)")
CERTAIN = re.compile(r"\b(is|are|was|were|will|has|have) (\w{4,})")
MODALS = ("may ", "might ", "could possibly ")
HEDGED = {"is": "be ", "are": "be ", "was": "have been ", "were": "have been ", "will": ""}
HEDGED |= {"has": "have ", "have": "have "}
TURNS = """
    raise/lower raised/lowered increase/reduce increased/reduced increases/decreases
    increasing/decreasing grew/fell higher/lower high/low highest/lowest more/less most/least
    large/small larger/smaller largest/smallest long/short longer/shorter faster/slower
    better/worse best/worst strong/weak older/younger early/late earlier/later before/after
    first/last above/below north/south northern/southern east/west eastern/western won/lost
    bought/sold opened/closed public/private positive/negative possible/impossible
    likely/unlikely common/rare male/female same/different hot/cold inside/outside
"""
OPPOSITE = {a: b for turn in TURNS.split() for a, b in (turn.split("/"), turn.split("/")[::-1])}


def whole(text):
    return rf"(?<!\w){re.escape(text)}(?!\w)"


def shared(pattern, pair):
    """Where the claim has something of this kind that the passage has too."""
    spots = pattern.finditer(pair["statement"])
    return [spot for spot in spots if re.search(whole(spot[0]), pair["premise"])]


def is_year(figure):
    return len(figure) == 4 and figure[:2] in ("17", "18", "19", "20")


def altered_figures(pair, _stranger, rng):
    for spot in shared(FIGURE, pair):
        if is_year(spot[0]):
            yield spot, str(int(spot[0]) + rng.choice((-10, -5, -3, -1, 1, 2, 6)))
        else:
            yield spot, rng.choice([d for d in "123456789" if d != spot[0][0]]) + spot[0][1:]


def borrowed(pattern, from_stranger=False):
    """Something else of the same kind, from elsewhere in the source or from another."""

    def changes(pair, stranger, rng):
        found = pattern.findall((stranger if from_stranger else pair)["source"]["text"])
        new = [o for o in found if not any(word in pair["statement"] for word in o.split())]
        for spot in shared(pattern, pair):
            if alike := [other for other in new if is_year(other) == is_year(spot[0])]:
                yield spot, rng.choice(alike)

    return changes


def turns(pair, _stranger, _rng):
    return ((spot, OPPOSITE[spot[0]]) for spot in shared(LOWER_WORD, pair) if spot[0] in OPPOSITE)


def denials(pair, _stranger, _rng):
    for spot in VERB.finditer(pair["statement"]):
        verb, *rest = spot[1].split()
        yield spot, " ".join([verb, *([] if spot[2] else ["not"]), *rest, spot[3]])


def hedges(pair, _stranger, rng):
    for spot in shared(CERTAIN, pair):
        yield spot, f"{rng.choice(MODALS)}{HEDGED[spot[1]]}{spot[2]}"


# How many of each to make. A third as many are made in both, and a sixth in the source alone.
KINDS = {
    "altered figure": (altered_figures, 120),
    "borrowed figure": (borrowed(FIGURE), 180),
    "borrowed name": (borrowed(NAME), 270),
    "foreign name": (borrowed(NAME, from_stranger=True), 90),
    "turned": (turns, 180),
    "denied": (denials, 180),
    "hedged": (hedges, 90),
}


def variants(pair, spot, new, number):
    """Yields (claim, its other wording, source, fact) for one change."""
    claim, source = pair["statement"], pair["source"]["text"]
    changed = claim[: spot.start()] + new + claim[spot.end() :]
    if new.startswith(MODALS):
        # A claim may be less certain than its source, but not more.
        hedged = re.sub(whole(spot[0]), new, source)
        yield (claim, changed, hedged, 0) if number % 4 else (changed, claim, hedged, 1)
        return
    yield changed, claim, source, 0
    if number % 3 == 0 and re.search(whole(spot[0]), pair["premise"]):
        if number % 6 == 0:
            yield claim, changed, re.sub(whole(spot[0]), new, source), 0
        if claim.count(spot[0]) == 1 and new not in claim:
            yield changed, claim, re.sub(whole(spot[0]), new, source), 1


def damage(supported, rng):
    """Yields pairs with their `kind` and `original`. `twin` differs from the claim in one spot."""
    for kind, (changes, count) in KINDS.items():
        order = rng.sample(supported, len(supported))
        choices = ((pair, list(changes(pair, rng.choice(order), rng))) for pair in order)
        for number, (pair, found) in enumerate([c for c in choices if c[1]][:count]):
            spot, new = rng.choice(found)
            for claim, twin, source, fact in variants(pair, spot, new, number):
                yield pair | {
                    "claim": claim,
                    "source": {"text": source},
                    "human": {"fact": fact},
                    "kind": kind,
                    "original": pair,
                    "twin": twin,
                }
