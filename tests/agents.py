"""Scripted models that call tools, behind servers as strict as the real ones."""

import itertools
import json

from providers import Anthropic, OpenAI
from support import run

IDS = itertools.count()


def search(query):
    return "search", {"query": query}


def read_page(url, **more):
    return "read_page", {"url": url} | more


class OpenAITools(OpenAI):
    no_tools = "none"
    cut_off = "length"

    @classmethod
    def calling(cls, *calls):
        def listed(name, arguments):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            function = {"name": name, "arguments": text}
            return {"id": f"call_{next(IDS)}", "type": "function", "function": function}

        return cls.reply(None, "tool_calls", tool_calls=[listed(*call) for call in calls])

    @classmethod
    def refusal(cls):
        return cls.reply(None, refusal="I will not.")

    @classmethod
    def too_long(cls):
        return cls.error(400, "invalid_request_error", code="context_length_exceeded")

    @staticmethod
    def results(request):
        return [m["content"] for m in request.json["messages"] if m["role"] == "tool"]

    @classmethod
    def fault(cls, request):
        waiting = []
        for message in cls.turns(request):
            if message["role"] == "tool":
                if not waiting or waiting.pop(0) != message["tool_call_id"]:
                    return "a result answers no call"
                if set(message) != {"role", "content", "tool_call_id"}:
                    return "a result has an unknown member"
            elif waiting:
                break
            for call in message.get("tool_calls", []):
                if not isinstance(json.loads(call["function"]["arguments"]), dict):
                    return "arguments are not an object"
                waiting.append(call["id"])
        if "tool_choice" in request.json and "tools" not in request.json:
            return "tool_choice without tools"
        return "a call has no result" if waiting else None


class AnthropicTools(Anthropic):
    no_tools = {"type": "none"}
    cut_off = "max_tokens"

    @classmethod
    def calling(cls, *calls):
        reply = cls.reply("", "tool_use")
        for name, arguments in calls:
            use = {"type": "tool_use", "id": f"toolu_{next(IDS)}", "name": name}
            reply["content"].append(
                use | {"input": {} if isinstance(arguments, str) else arguments}
            )
        return reply

    @classmethod
    def refusal(cls):
        return cls.reply("I", "refusal")

    @classmethod
    def too_long(cls):
        return cls.error(400, "invalid_request_error", "prompt is too long")

    @staticmethod
    def results(request):
        blocks = [block for message in request.json["messages"] for block in message["content"]]
        return [block["content"] for block in blocks if block["type"] == "tool_result"]

    @classmethod
    def fault(cls, request):
        waiting = []
        for number, message in enumerate(cls.turns(request)):
            blocks = message["content"]
            if message["role"] != ("user", "assistant")[number % 2]:
                return "roles must alternate"
            if [block.get("tool_use_id") for block in blocks[: len(waiting)]] != waiting:
                return "results must open the next message"
            if sum(block["type"] == "tool_result" for block in blocks) != len(waiting):
                return "a result answers no call"
            if any(block.get("text") == "" for block in blocks):
                return "an empty text block"
            waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if request.body.count(b'"cache_control"') > 4:
            return "too many cache marks"
        return "a call has no result" if waiting else None


PROTOCOLS = [OpenAITools, AnthropicTools]


class Desk:
    """One scripted server as provider, SearXNG and web, and cite-research aimed at it."""

    def __init__(self, protocol, server, cache):
        self.protocol, self.server, self.cache = protocol, server, cache
        self.env = protocol.env(server.url)
        self.page = server.on("/ice", "<title>Ice</title><p>Ice is 9% less dense than water.")
        self.report = f"Ice is 9% less dense than water ([Ice]({self.page}))."
        self.found({"url": self.page, "title": "Ice", "content": "Why ice floats."})

    def found(self, *results):
        self.server.on("/search", {"results": list(results)})

    def script(self, *turns):
        """A turn is a report, a list of calls, a reply, or a function of the request giving one."""

        def answer(turn, request):
            if fault := self.protocol.fault(request):
                return self.protocol.error(400, "invalid_request_error", fault)
            turn = turn(request) if callable(turn) else turn
            if isinstance(turn, list):
                return self.protocol.calling(*turn)
            return self.protocol.reply(turn) if isinstance(turn, str) else turn

        self.server.on(self.protocol.path, *(lambda r, t=turn: answer(t, r) for turn in turns))

    def until_told(self, *calls):
        return lambda request: self.report if "tool_choice" in request.json else list(calls)

    def requests(self, path=None):
        path = path or self.protocol.path
        return [request for request in self.server.requests if request.path.split("?")[0] == path]

    def results(self, turn=-1):
        return self.protocol.results(self.requests()[turn])

    def arguments(self, private=True):
        common = ["--model", f"{self.protocol.name}:m", "--cache", self.cache]
        common += ["--search", f"searxng:{self.server.url}", "--call-retries=0", "--retries=0"]
        return common + ["--witness=none", "--render=never"] + ["--allow-private"] * private

    def run(self, *args, stdin="Why does ice float?\n", private=True, **options):
        arguments = self.arguments(private) + list(args)
        return run("cite-research", *arguments, stdin=stdin, env=self.env, **options)

    def ask(self, *args, **options):
        (record,) = self.run(*args, **options).records
        return record
