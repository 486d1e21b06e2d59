"""Calls to providers: requests, every documented failure, pace, money and keys."""

import json
import socket
import threading
import time
from email.utils import formatdate

import pytest
from providers import KEY, Anthropic, OpenAI
from scripted_judge import Judge, answer, pair, pairs, verdicts
from servers import Reply, Server
from support import run

NOW = {"retry-after-ms": "1"}


def numeric(status, message, **members):
    """The error of llama.cpp, vLLM and OpenRouter."""
    return {"error": {"code": status, "message": message} | members}


def gemini(status, word, message, *details):
    error = {"code": status, "message": message, "status": word, "details": list(details)}
    return Reply([{"error": error}], status)


def quota(name):
    return {"violations": [{"quotaId": f"GenerateRequests{name}PerProjectPerModel"}]}


def cases(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=table)


def test_openai_request(llm):
    llm.replies(llm.good)
    llm.one(pair(), "--effort", "low")
    (request,) = llm.requests
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.headers["Content-Type"] == "application/json"
    body = request.json
    assert [turn["role"] for turn in body.pop("messages")] == ["system", "user"]
    form = body.pop("response_format")
    assert (form["type"], form["json_schema"]["strict"]) == ("json_schema", True)
    assert body == {"model": "m1", "max_tokens": 2048, "temperature": 0, "reasoning_effort": "low"}


def test_anthropic_request(server, tmp_path):
    llm = Judge(Anthropic, server, tmp_path)
    llm.replies(llm.good)
    llm.one(pair(), "--effort", "low", env={"OPENAI_API_KEY": "another"})
    (request,) = llm.requests
    assert request.headers["x-api-key"] == KEY
    assert request.headers["anthropic-version"] == "2023-06-01"
    assert "Authorization" not in request.headers
    body = request.json
    assert body["output_config"]["effort"] == "low"
    assert body["output_config"]["format"]["type"] == "json_schema"
    assert (body["model"], body["max_tokens"]) == ("m1", 2048)
    assert [turn["role"] for turn in body["messages"]] == ["user"]


@pytest.mark.parametrize(
    "name, url, expected",
    [
        ("openai:m", None, "https://api.openai.com/v1 max_completion_tokens"),
        ("anthropic:m", None, "https://api.anthropic.com/v1 max_tokens"),
        ("anthropic:m", " http://h:1/v1/ ", "http://h:1/v1 max_tokens"),
        ("OpenAI:a/b:8b", "http://h:1/v1/", "http://h:1/v1 max_tokens"),
        (
            "openai:m",
            "https://openrouter.ai/api/v1",
            "https://openrouter.ai/api/v1 max_tokens provider",
        ),
    ],
)
def test_services_differ(name, url, expected):
    # This driver sends nothing.
    env = {"OPENAI_BASE_URL": url, "ANTHROPIC_BASE_URL": url}
    found = run("provider", name, env=env).records[0]
    members = [key for key in found["body"] if key != "messages"]
    assert " ".join([found["url"], *members]) == expected
    assert ("_API_KEY is not set" in found["unusable"]) == found["url"].startswith("https")


@cases(
    "protocol, failure",
    {
        "openai 429": (
            OpenAI,
            OpenAI.error(429, "requests", headers=NOW, code="rate_limit_exceeded"),
        ),
        "openai 408": (OpenAI, OpenAI.error(408, "timeout", headers=NOW)),
        "openai 409": (OpenAI, OpenAI.error(409, "conflict", headers=NOW)),
        "openai 500": (OpenAI, OpenAI.error(500, "server_error", headers=NOW)),
        "advised": (OpenAI, OpenAI.error(400, "odd", headers=NOW | {"x-should-retry": "true"})),
        "gateway": (OpenAI, Reply("<h1>Bad Gateway</h1>", 502, NOW)),
        "not JSON": (OpenAI, Reply("<h1>Welcome</h1>", 200, NOW)),
        "closed": (OpenAI, None),
        "short body": (OpenAI, Reply('{"cho', 200, {"Content-Length": 99, "Connection": "close"})),
        "llama.cpp loading": (OpenAI, Reply(numeric(503, "Loading model"), 503, NOW)),
        "openrouter 200": (OpenAI, Reply(numeric(502, "The model is down"), 200, NOW)),
        "openrouter ending": (OpenAI, Reply(OpenAI.reply(answer("absent"), "error"), 200, NOW)),
        "openrouter 503": (OpenAI, Reply(numeric(503, "No route"), 503, NOW)),
        "gemini minute": (
            OpenAI,
            gemini(
                429,
                "RESOURCE_EXHAUSTED",
                "Check your billing.",
                quota("PerMinute"),
                {"retryDelay": "0.01s"},
            ),
        ),
        "anthropic 429": (Anthropic, Anthropic.error(429, "rate_limit_error", headers=NOW)),
        "anthropic 500": (Anthropic, Anthropic.error(500, "api_error", headers=NOW)),
        "anthropic 529": (Anthropic, Anthropic.error(529, "overloaded_error", headers=NOW)),
        "anthropic closed": (Anthropic, None),
    },
)
def test_passing_failure_is_retried(server, tmp_path, protocol, failure):
    llm = Judge(protocol, server, tmp_path)
    llm.replies(failure, llm.good)
    assert llm.one(pair())["fact"]["score"] == 1
    assert len(llm.requests) == 2


SPENT = [
    "credit_balance_exhausted",
    "organization_usage_limit_exceeded",
    *(f"{whose}_spend_limit_exceeded" for whose in ("organization", "project", "api_key")),
]


@cases(
    "protocol, failure, words",
    {
        "openai key": (OpenAI, OpenAI.error(401, "invalid_request_error"), "check OPENAI_API_KEY"),
        "openai region": (OpenAI, OpenAI.error(403, "request_forbidden", "Not here."), "Not here."),
        "openai model": (OpenAI, OpenAI.error(404, "x", code="model_not_found"), "model's name"),
        "openai quota": (OpenAI, OpenAI.error(429, "insufficient_quota", "Pay."), "429: Pay."),
        **{code: (OpenAI, OpenAI.error(429, "x", "Pay.", code=code), "Pay.") for code in SPENT},
        "long wait": (OpenAI, OpenAI.error(429, "x", headers={"Retry-After": 900}), "900 seconds"),
        "openrouter 402": (OpenAI, Reply(numeric(402, "No credit"), 402), "No credit"),
        "openrouter 200": (OpenAI, Reply(numeric(402, "No credit")), "402: No credit"),
        "gemini key": (OpenAI, gemini(400, "INVALID_ARGUMENT", "API key not valid."), "not valid"),
        "gemini day": (
            OpenAI,
            gemini(429, "RESOURCE_EXHAUSTED", "Quota.", quota("PerDay")),
            "Quota.",
        ),
        "anthropic key": (
            Anthropic,
            Anthropic.error(401, "authentication_error"),
            "ANTHROPIC_API_KEY",
        ),
        "anthropic model": (Anthropic, Anthropic.error(404, "not_found_error"), "model's name"),
        "anthropic 402": (Anthropic, Anthropic.error(402, "billing_error", "Pay."), "Pay."),
        "anthropic 403": (Anthropic, Anthropic.error(403, "billing_error", "Pay."), "Pay."),
        "anthropic spend": (
            Anthropic,
            Anthropic.error(
                429,
                "rate_limit_error",
                "Pay.",
                details={"error_code": "enforced_spend_limit_reached"},
            ),
            "Pay.",
        ),
        "anthropic credit": (
            Anthropic,
            Anthropic.error(400, "invalid_request_error", "Your credit balance is too low."),
            "too low",
        ),
        "anthropic usage": (
            Anthropic,
            Anthropic.error(
                400, "invalid_request_error", "You have reached your API usage limits."
            ),
            "usage limits",
        ),
    },
)
def test_lasting_failure_stops_at_once(server, tmp_path, protocol, failure, words):
    llm = Judge(protocol, server, tmp_path)
    llm.replies(llm.good, failure)
    result = llm.run(pairs(5), "--concurrency", 1, "--claims-per-call", 1, status=3)
    assert len(llm.requests) == 2
    assert verdicts(result) == ["supported"] + ["error"] * 4
    assert result.stderr.count(words) == 1
    for record in result.records[1:]:
        assert record["fact"]["score"] is None and record["relevance"]["score"] is None
        assert words in record["fact"]["reason"]


def test_stopped_run_is_finished_by_piping_it_again(either_llm):
    either_llm.replies(either_llm.protocol.error(401, "authentication_error"))
    stopped = either_llm.run(pairs(200), status=3)
    assert len(either_llm.requests) <= 16
    assert [record["id"] for record in stopped.records] == list(range(200))
    either_llm.replies(either_llm.good)
    assert verdicts(either_llm.run(stopped.stdout)) == ["supported"] * 200


@cases(
    "protocol, failure",
    {
        "openai context": (
            OpenAI,
            OpenAI.error(400, "x", "Says so.", code="context_length_exceeded"),
        ),
        "openai other": (OpenAI, OpenAI.error(400, "invalid_request_error", "Says so.")),
        "advised": (OpenAI, OpenAI.error(500, "x", "Says so.", {"x-should-retry": "false"})),
        "llama.cpp": (
            OpenAI,
            Reply(numeric(400, "Says so.", type="exceed_context_size_error"), 400),
        ),
        "vllm": (OpenAI, Reply({"object": "error", "message": "Says so.", "code": 400}, 400)),
        "ollama": (OpenAI, Reply({"error": "Says so."}, 400)),
        "anthropic size": (Anthropic, Anthropic.error(413, "request_too_large", "Says so.")),
        "anthropic other": (Anthropic, Anthropic.error(400, "invalid_request_error", "Says so.")),
    },
)
def test_bad_request_fails_its_own_pair(server, tmp_path, protocol, failure):
    llm = Judge(protocol, server, tmp_path)
    llm.replies(failure, llm.good)
    result = llm.run(pairs(2), "--concurrency", 1, "--claims-per-call", 1, status=3)
    assert verdicts(result) == ["error", "supported"]
    assert "Says so." in result.records[0]["fact"]["reason"] and "Says so." in result.stderr
    assert len(llm.requests) == 2


@cases(
    "protocol, reply, words",
    {
        "refusal": (OpenAI, OpenAI.reply(None, refusal="I cannot."), "refused: I cannot."),
        "filter": (OpenAI, OpenAI.reply(answer(), "content_filter"), "withheld"),
        "moderation": (OpenAI, Reply(numeric(403, "Your input was flagged"), 403), "flagged"),
        "length": (OpenAI, OpenAI.reply(answer(), "length"), "cut off"),
        "null": (OpenAI, OpenAI.reply(None), "malformed"),
        "no choices": (OpenAI, {"choices": "none"}, "malformed"),
        "anthropic refusal": (
            Anthropic,
            Anthropic.reply(answer(), "refusal", stop_details={"category": "bio"}),
            "refused: bio",
        ),
        "max_tokens": (Anthropic, Anthropic.reply(answer(), "max_tokens"), "cut off"),
        "window": (Anthropic, Anthropic.reply("{", "model_context_window_exceeded"), "cut off"),
        "thoughts only": (Anthropic, Anthropic.reply(None), "malformed"),
    },
)
def test_non_answer_is_asked_again_and_left_null(server, tmp_path, protocol, reply, words):
    llm = Judge(protocol, server, tmp_path)
    llm.replies(reply, reply, reply, reply, llm.good)
    failed = llm.one(pair(), status=3)
    assert (failed["fact"]["verdict"], failed["fact"]["score"]) == ("error", None)
    assert failed["relevance"]["score"] is None
    assert words in failed["fact"]["reason"]
    assert len(llm.requests) == 3
    assert llm.one(failed)["fact"]["score"] == 1


def test_a_model_that_reasons_at_length_gets_room(either_llm):
    ending = "length" if either_llm.protocol is OpenAI else "max_tokens"

    def reply(request):
        if request.json["max_tokens"] < 3000:
            return either_llm.protocol.reply(None, ending, tokens=(100, 2048))
        return either_llm.protocol.reply(answer(), tokens=(100, 3000))

    either_llm.replies(reply)
    result = either_llm.run(pairs(3), "--concurrency", 1, "--claims-per-call", 1)
    assert verdicts(result) == ["supported"] * 3
    assert [request.json["max_tokens"] for request in either_llm.requests] == [
        2048,
        6144,
        6144,
        6144,
    ]
    assert result.records[0]["usage"] == {"input_tokens": 200, "output_tokens": 5048}


@cases(
    "protocol, complaints",
    {
        "reasoning model": (
            OpenAI,
            {
                "max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.",
                "temperature": "Unsupported value: 'temperature' does not support 0.",
            },
        ),
        "no schemas": (OpenAI, {"response_format": "This response_format type is unavailable."}),
        "opus": (Anthropic, {"temperature": "`temperature` is deprecated for this model."}),
        "older": (Anthropic, {"output_config": "This model does not support output format."}),
    },
)
def test_refused_settings_are_dropped_for_good(server, tmp_path, protocol, complaints):
    llm = Judge(protocol, server, tmp_path)

    def reply(request):
        for member, message in complaints.items():
            if member in request.json:
                return protocol.error(400, "invalid_request_error", message)
        return llm.good

    llm.replies(reply)
    assert verdicts(llm.run(pairs(3), "--concurrency", 1, "--call-retries", 0)) == ["supported"] * 3
    assert len(llm.requests) == 3 + len(complaints)
    assert ("max_completion_tokens" in llm.requests[-1].json) == ("max_tokens" in complaints)


@pytest.mark.parametrize(
    "words, read, cut", [(9000, 4000, True), (3000, 4096, True), (3000, 4500, False)]
)
def test_a_prompt_cut_in_silence_is_no_verdict(llm, words, read, cut):
    llm.replies(OpenAI.reply(answer("absent", []), tokens=(read, 20)))
    fact = llm.one(pair(text="glacier " * words), status=3 * cut)["fact"]
    assert fact["verdict"] == ("error" if cut else "absent")
    assert (f"read only {read} tokens" in fact["reason"]) == cut


def test_a_reply_past_the_limit_is_not_paid_for_again(llm):
    llm.replies(b'{"choices": "' + b"x" * (32 << 20))
    assert "limit of 32 MiB" in llm.one(pair(), status=3)["fact"]["reason"]
    assert len(llm.requests) == 1


def test_retries_run_out(either_llm):
    either_llm.replies(either_llm.protocol.error(500, "api_error", headers=NOW))
    assert "answered 500" in either_llm.one(pair(), status=3)["fact"]["reason"]
    assert len(either_llm.requests) == 6


def test_a_server_that_is_down_ends_the_run_early(llm):
    llm.replies(OpenAI.error(500, "server_error", headers=NOW))
    assert verdicts(llm.run(pairs(300), "--call-retries", 1, status=3)) == ["error"] * 300
    assert len(llm.requests) < 200


def test_no_server(llm):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = OpenAI.env(f"http://127.0.0.1:{closed.getsockname()[1]}")
        fact = llm.one(pair(), "--call-retries", 0, env=env, status=3)["fact"]
    assert fact["score"] is None and "no answer from 127.0.0.1" in fact["reason"]


def test_timeout(llm):
    llm.replies(Reply(llm.good, delay=5))
    failed = llm.one(pair(), "--call-timeout", 0.2, "--call-retries", 0, status=3)
    assert failed["fact"]["score"] is None and failed["usage"]["estimated"]


@cases(
    "failure",
    {
        "milliseconds": lambda: OpenAI.error(
            429, "x", headers={"retry-after-ms": 400, "Retry-After": 999}
        ),
        "seconds": lambda: OpenAI.error(429, "x", headers={"Retry-After": 1}),
        "date": lambda: OpenAI.error(
            429, "x", headers={"Retry-After": formatdate(time.time() + 2, usegmt=True)}
        ),
        "gemini": lambda: gemini(429, "RESOURCE_EXHAUSTED", "Wait.", {"retryDelay": "0.4s"}),
        "openai allowance": lambda: Reply(
            OpenAI.reply(answer()),
            headers={"x-ratelimit-remaining-requests": "0", "x-ratelimit-reset-requests": "0m0.4s"},
        ),
        "anthropic allowance": lambda: Reply(
            OpenAI.reply(answer()),
            headers={
                "anthropic-ratelimit-input-tokens-remaining": "0",
                "anthropic-ratelimit-input-tokens-reset": time.strftime(
                    "%FT%TZ", time.gmtime(time.time() + 2)
                ),
            },
        ),
    },
)
def test_waits_as_told(llm, failure):
    llm.replies(lambda request: failure(), llm.good)
    llm.run(pairs(2), "--concurrency", 1, "--claims-per-call", 1)
    assert llm.requests[1].time - llm.requests[0].time >= 0.39


def test_slows_to_what_the_server_bears(either_llm):
    slots = threading.Semaphore(3)

    def reply(request):
        if not slots.acquire(blocking=False):
            return either_llm.protocol.error(
                429, "rate_limit_error", headers={"retry-after-ms": 50}
            )
        time.sleep(0.01)
        slots.release()
        return either_llm.good

    either_llm.replies(reply)
    assert verdicts(either_llm.run(pairs(100))) == ["supported"] * 100
    assert len(either_llm.requests) < 170


def test_reaches_sixty_four_at_once(llm):
    together = threading.Barrier(64, timeout=60)

    def reply(request):
        # The first 48 answers open the window from 16 to 64.
        if llm.requests.index(request) >= 48:
            together.wait()
        return llm.good

    llm.replies(reply)
    assert verdicts(llm.run(pairs(112), "--call-retries", 0)) == ["supported"] * 112


def test_usage_counts_cached_input(server, tmp_path):
    llm = Judge(Anthropic, server, tmp_path)
    reply = Anthropic.reply(answer())
    reply["usage"] |= {"cache_creation_input_tokens": 30, "cache_read_input_tokens": 7}
    llm.replies(reply)
    result = llm.run(pairs(2))
    assert result.records[0]["usage"] == {"input_tokens": 137, "output_tokens": 20}
    assert "used 2 calls, 274 input and 40 output tokens" in result.stderr


def test_missing_usage_is_estimated_and_still_capped(llm):
    llm.replies(llm.good | {"usage": None})
    result = llm.run(pairs(9), "--max-tokens", 3000, status=3)
    assert sum("estimated" in record["usage"] for record in result.records) == len(llm.requests)
    assert 1 <= len(llm.requests) <= 3


@pytest.mark.parametrize("headers", [{}, {"Content-Length": 99, "Connection": "close"}])
def test_an_answer_that_is_lost_counts_against_the_cap(llm, headers):
    llm.replies(Reply('{"choices": [', 200, NOW | headers))
    llm.one(pair(), "--max-calls", 1, status=3)
    assert len(llm.requests) == 1


def test_cap_on_calls(either_llm):
    either_llm.replies(either_llm.good)
    result = either_llm.run(pairs(30), "--max-calls", 7, status=3)
    assert len(either_llm.requests) == verdicts(result).count("supported") == 7
    assert result.stderr.count("--max-calls") == 1
    assert verdicts(either_llm.run(result.stdout, "--max-calls", 23)) == ["supported"] * 30


def test_cap_on_tokens_holds_with_many_at_once(either_llm):
    either_llm.replies(either_llm.protocol.reply(answer(), tokens=(900, 100)))
    result = either_llm.run(pairs(60), "--max-tokens", 20_000, status=3)
    assert 19 <= len(either_llm.requests) <= 20
    assert sum(sum(record["usage"].values()) for record in result.records) == 1000 * len(
        either_llm.requests
    )


def files_under(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_key_that_is_echoed_goes_nowhere(either_llm):
    echo = json.dumps(either_llm.protocol.reply(answer(reason=f"Key {KEY}."))).replace("/", "\\/")
    either_llm.replies(
        echo, either_llm.protocol.error(401, "authentication_error", f"Bad key {KEY}.")
    )
    result = either_llm.run(pairs(2), "--concurrency", 1, status=3)
    assert sorted(verdicts(result)) == ["error", "supported"]
    kept = files_under(either_llm.cache)
    assert b"Key *" in kept and "Bad key *" in result.stderr
    assert b"0123456789" not in result.stdout + result.stderr.encode() + kept


@pytest.mark.parametrize("status", [301, 307])
def test_redirect_is_not_followed(either_llm, status):
    with Server() as other:
        either_llm.replies(Reply("", status, {"Location": other.on("/", either_llm.good)}))
        assert "redirect" in either_llm.one(pair(), status=3)["fact"]["reason"]
        assert other.requests == []


def test_password_in_the_address_is_not_shown(llm):
    llm.replies(OpenAI.error(404, "x"))
    result = llm.run(
        [pair()], env=OpenAI.env(llm.server.url.replace("//", "//me:hunter2@")), status=3
    )
    assert "404" in result.stderr and "hunter2" not in result.text + result.stderr


@pytest.mark.parametrize(
    "key, header", [(None, None), ("", None), (f" {KEY}\r\n", f"Bearer {KEY}")]
)
def test_key_is_optional_and_trimmed(llm, key, header):
    llm.replies(llm.good)
    llm.one(pair(), env={"OPENAI_API_KEY": key})
    assert llm.requests[0].headers["Authorization"] == header


@pytest.mark.parametrize(
    "variable, value",
    [("OPENAI_API_KEY", "secret\nX-Other: 1"), ("OPENAI_BASE_URL", "127.0.0.1:1/secret")],
)
def test_unusable_setting_is_named(llm, variable, value):
    result = llm.run([pair()], env={variable: value}, status=3)
    assert variable in result.stderr and "secret" not in result.text + result.stderr
    assert llm.requests == []
