"""Supported claims with one detail made wrong, since labelled sets have too few of those."""

import re

FIGURE = re.compile(r"(?<![\w.,/-])\d[\d,]*(?:\.\d+)?(?<!,)(?![\w/-])")
NAME = re.compile(r"(?<=[a-z,;] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*")
AUXILIARY = re.compile(
    r"\b(is|are|was|were|can|could|will|should|does|did|has been)\b(?!['’])( not)?"
)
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


def put(claim, spot, text):
    return claim[: spot.start()] + text + claim[spot.end() :]


def shared(pattern, claim, source, rng):
    spots = [spot for spot in pattern.finditer(claim) if spot[0] in source]
    return rng.choice(spots) if spots else None


def is_year(figure):
    return len(figure) == 4 and figure[:2] in ("17", "18", "19", "20")


def altered_figure(claim, source, rng):
    if not (spot := shared(FIGURE, claim, source, rng)):
        return None
    if is_year(spot[0]):
        new = str(int(spot[0]) + rng.choice((-10, -5, -3, -1, 1, 2, 6)))
    else:
        new = rng.choice([d for d in "123456789" if d != spot[0][0]]) + spot[0][1:]
    return put(claim, spot, new)


def borrowed(pattern):
    """Something else of the same kind, from elsewhere in the source."""

    def borrow(claim, source, rng):
        if not (spot := shared(pattern, claim, source, rng)):
            return None
        others = [
            other
            for other in pattern.findall(source)
            if is_year(other) == is_year(spot[0]) and not any(w in claim for w in other.split())
        ]
        return put(claim, spot, rng.choice(others)) if others else None

    return borrow


def turned(claim, source, rng):
    stated = set(re.findall("[a-z]+", source))
    spots = [s for s in re.finditer(r"\b[a-z]+\b", claim) if s[0] in OPPOSITE and s[0] in stated]
    spot = rng.choice(spots) if spots else None
    return spot and put(claim, spot, OPPOSITE[spot[0]])


def denied(claim, _source, rng):
    spots = list(AUXILIARY.finditer(claim))
    spot = rng.choice(spots) if spots else None
    if not spot or spot[2]:
        return spot and put(claim, spot, spot[1])
    verb, *rest = spot[1].split()
    return put(claim, spot, " ".join([verb, "not", *rest]))


KINDS = {
    "altered figure": altered_figure,
    "borrowed figure": borrowed(FIGURE),
    "borrowed name": borrowed(NAME),
    "turned": turned,
    "denied": denied,
}


def damage(supported, per_kind, rng):
    """Yields (kind, original, claim), up to `per_kind` of each kind."""
    for kind, change in KINDS.items():
        order = rng.sample(supported, len(supported))
        made = ((r, change(r["claim"], r["source"]["text"], rng)) for r in order)
        yield from [(kind, r, claim) for r, claim in made if claim][:per_kind]
