"""Running cite-judge against a scripted provider."""

import json

from support import run

CLAIM = "Ice is about 9% less dense than water."
QUOTE = "Ice is roughly 9% less dense than liquid water."
SOURCE = f"Water expands as it freezes.\n{QUOTE}\nThat is why lakes freeze from the top."


def pair(claim=CLAIM, text=SOURCE, **members):
    return {"claim": claim, "source": {"text": text}} | members


def pairs(count):
    """Each on a source of its own, so each takes a call."""
    return [pair(text=f"{SOURCE}\nPage {i}.", id=i) for i in range(count)]


def answer(verdict="supported", quotes=(QUOTE,), **changes):
    return {
        "relevant_reason": "It is about ice.",
        "relevant": "yes",
        "quotes": list(quotes),
        "reason": "It gives the figure.",
        "verdict": verdict,
    } | changes


def verdicts(result):
    return [record["fact"]["verdict"] for record in result.records]


class Judge:
    def __init__(self, protocol, server, cache):
        self.protocol, self.server, self.cache = protocol, server, cache
        self.requests = server.requests
        self.good = protocol.reply(answer())
        self.env = protocol.env(server.url)
        self.options = ["--judge", f"{protocol.name}:m1", "--cache", cache]

    def replies(self, *replies):
        self.server.on(self.protocol.path, *replies)

    def answers(self, *answers):
        self.replies(*map(self.protocol.reply, answers))

    def message(self, request):
        return json.loads(self.protocol.turns(request)[0]["content"])

    def answers_each(self, decide=lambda claim: answer(), **options):
        """Answers every claim of a call, shared or not."""

        def reply(request):
            message = self.message(request)
            shared = {k: decide(v["claim"]) for k, v in message.items() if k.startswith("claim_")}
            return self.protocol.reply(shared or decide(message["claim"]), **options)

        self.replies(reply)

    def run(self, records, *options, env=None, status=0):
        env = self.env | (env or {})
        return run("cite-judge", *self.options, *options, stdin=records, env=env, status=status)

    def one(self, record, *options, **keywords):
        (judged,) = self.run([record], *options, **keywords).records
        return judged
