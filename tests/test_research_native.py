"""cite-research with the providers' own searches."""

import json

import pytest
from providers import Anthropic, OpenAI
from support import SHARED, needs_shared, run, start

ICE = "https://example.org/ice"
RESPONSES = "/v1/responses"


@pytest.fixture
def arguments(tmp_path):
    return ["--cache", tmp_path, "--call-retries=0", "--search=native"]


@pytest.fixture
def ask(server, arguments):
    def asked(protocol, *args, status=0):
        command = [*arguments, f"--model={protocol.name}:m", *args]
        env = protocol.env(server.url)
        (record,) = run("cite-research", *command, stdin="Why?\n", env=env, status=status).records
        return record

    return asked


def pairs_of(record):
    return [r for r in run("cite-extract", stdin=[record]).records if r["type"] == "pair"]


def recorded(name):
    return json.loads((SHARED / "data/reports/api" / name).read_text())


def response(status, *output, **members):
    usage = {"input_tokens": 500, "output_tokens": 50} if output else None
    stored = {"id": "resp_1", "object": "response", "status": status, "error": None}
    return stored | {"output": list(output), "usage": usage} | members


def web_search(status="completed", **action):
    action = action or {"type": "search", "query": "ice", "sources": [{"url": ICE}]}
    return {"type": "web_search_call", "status": status, "action": action}


def message(text=f"Ice floats ([example.org]({ICE}?utm_source=openai))."):
    return {"type": "message", "content": [{"type": "output_text", "text": text}]}


def use(number):
    search = {"name": "web_search", "input": {"query": f"q{number}"}}
    return {"type": "server_tool_use", "id": f"s{number}"} | search


def result(number, error=None):
    content = [
        {"type": "web_search_result", "url": f"{ICE}{number}", "encrypted_content": "x" * 999}
    ]
    if error:
        content = {"type": "web_search_tool_result_error", "error_code": error}
    return {"type": "web_search_tool_result", "tool_use_id": f"s{number}", "content": content}


def searches(*numbers):
    return [block for number in numbers for block in (use(number), result(number))]


def cited(number):
    citation = {"type": "web_search_result_location", "url": f"{ICE}{number}", "title": "Ice"}
    return {"type": "text", "text": "Ice floats.", "citations": [citation]}


def turn(stop, *blocks):
    return Anthropic.reply(None, stop) | {"content": list(blocks)}


@needs_shared
def test_openais_recorded_reply(server, ask):
    reply = recorded("openai-web-search.json")
    server.on(RESPONSES, reply)
    record = ask(OpenAI)
    assert [call["tool"] for call in record["calls"]] == ["search", "open_page", "find_in_page"]
    assert record["usage"]["input_tokens"] == reply["usage"]["input_tokens"]
    pairs = pairs_of(record)
    annotations = reply["output"][-1]["content"][0]["annotations"]
    assert {pair["url"] for pair in pairs} == {note["url"] for note in annotations}
    assert all(pair["seen"] for pair in pairs)


@needs_shared
def test_xais_recorded_reply_does_not_say_what_was_seen(server, ask):
    server.on(RESPONSES, recorded("xai-web-search.json"))
    record = ask(OpenAI)
    assert record["tool_calls"] == 1 and "urls_seen" not in record
    assert "https://x.ai/company" in record["article"]


@needs_shared
def test_anthropics_recorded_reply(server, ask):
    reply = recorded("anthropic-web-search.json")
    server.on(Anthropic.path, reply)
    record = ask(Anthropic)
    assert record["tool_calls"] == reply["usage"]["server_tool_use"]["web_search_requests"]
    assert record["urls_seen"] == [found["url"] for found in reply["content"][1]["content"]]
    pairs = pairs_of(record)
    urls = {note["url"] for block in reply["content"] for note in block.get("citations", [])}
    assert {pair["url"] for pair in pairs} == urls and all(pair["seen"] for pair in pairs)
    assert not any("Let me search" in pair["claim"] for pair in pairs)


def test_a_long_response_is_made_in_the_background(server, ask):
    server.on(RESPONSES, response("queued"))
    ignored = web_search("searching")
    done = response(
        "completed",
        web_search(),
        web_search(type="open_page", url="https://b.example/"),
        ignored,
        message(),
    )
    server.on(f"{RESPONSES}/resp_1", response("in_progress"), done)
    record = ask(OpenAI, "--depth=2", "--effort=low")
    sent = server.requests[0].json
    assert "up to 2 tool calls" in sent.pop("instructions")
    assert sent == {
        "model": "m",
        "input": "Why?",
        "background": True,
        "reasoning": {"effort": "low"},
        "tools": [{"type": "web_search"}],
        "max_tool_calls": 2,
        "include": ["web_search_call.action.sources"],
    }
    assert [request.method for request in server.requests] == ["POST", "GET", "GET"]
    assert (record["tool_calls"], record["urls_seen"]) == (2, [ICE, "https://b.example/"])
    assert record["usage"] == {"calls": 1, "input_tokens": 500, "output_tokens": 50}
    assert [(pair["claim"], pair["seen"]) for pair in pairs_of(record)] == [("Ice floats.", True)]


@pytest.mark.parametrize("expired", [False, True])
def test_a_killed_run_collects_its_job(server, arguments, ask, expired):
    process = start("cite-research", *arguments, "--model=openai:m", env=OpenAI.env(server.url))
    done = response("completed", web_search(), message())
    server.on(RESPONSES, response("queued"), done)
    gone = OpenAI.error(404, "invalid_request_error", "Response with id 'resp_1' not found.")
    server.on(f"{RESPONSES}/resp_1", lambda _: process.kill(), gone if expired else done)
    process.communicate(b"Why?\n")
    assert ask(OpenAI)["article"].startswith("Ice floats")
    assert server.count(RESPONSES) == 1 + expired


def test_a_server_without_background_jobs(server, ask):
    refusal = OpenAI.error(400, "invalid_request_error", "Argument not supported: background")
    server.on(RESPONSES, refusal, response("completed", web_search(), message()))
    assert ask(OpenAI)["tool_calls"] == 1
    assert "background" not in server.requests[1].json and server.requests[1].json["max_tool_calls"]


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (response("failed", error={"message": "The server had an error."}), "had an error"),
        (response("cancelled"), "cancelled"),
        (response("incomplete", incomplete_details={"reason": "content_filter"}), "content_filter"),
        (response("incomplete", incomplete_details={"reason": "max_output_tokens"}), "cut off"),
        (response("completed", web_search("failed"), message("I found nothing.")), "1 of 1"),
    ],
)
def test_a_job_that_the_provider_failed_is_started_again(server, ask, ending, words):
    server.on(RESPONSES, response("queued"), response("completed", message()))
    server.on(f"{RESPONSES}/resp_1", ending)
    failed = ask(OpenAI, status=3)
    assert failed["article"] is None and words in failed["error"]
    assert ask(OpenAI)["article"].startswith("Ice floats")


def test_a_refusal_and_a_cut_off_response(server, ask):
    refusal = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}
    cut = message(f"Ice floats ([a]({ICE})). It melts ([b](https://exam")
    details = {"incomplete_details": {"reason": "max_output_tokens"}}
    server.on(RESPONSES, response("completed", refusal), response("incomplete", cut, **details))
    refused, shortened = ask(OpenAI), ask(OpenAI, "--reply-tokens=99")
    assert (refused["article"], refused["ending"], shortened["ending"]) == (
        "",
        "refused",
        "cut_off",
    )
    assert [pair["url"] for pair in pairs_of(shortened)] == [ICE]


def test_a_paused_turn_is_sent_back_with_what_is_left_of_the_cap(server, ask):
    first = [{"type": "thinking", "thinking": "Hm.", "signature": "a"}, *searches(1, 2), use(3)]
    second = [result(3), *searches(4)]
    last = [*searches(5), use(6), result(6, "max_uses_exceeded"), cited(2)]
    server.on(
        Anthropic.path,
        turn("pause_turn", *first),
        turn("pause_turn", *second),
        turn("end_turn", *last),
    )
    record = ask(Anthropic, "--depth=5")
    sent = [request.json for request in server.requests]
    assert [request["tools"][0]["max_uses"] for request in sent] == [5, 3, 1]
    assert sent[2]["messages"][1:] == [{"role": "assistant", "content": first + second}]
    assert [call["query"] for call in record["calls"]] == ["q1", "q2", "q3", "q4", "q5"]
    assert record["usage"] == {"calls": 3, "input_tokens": 300, "output_tokens": 60}
    assert [(pair["url"], pair["seen"]) for pair in pairs_of(record)] == [(f"{ICE}2", True)]


def test_a_turn_paused_at_the_cap_is_told_to_write(server, ask):
    server.on(
        Anthropic.path, turn("pause_turn", *searches(1, 2), use(3)), turn("end_turn", cited(1))
    )
    assert ask(Anthropic, "--depth=2")["tool_calls"] == 2
    sent = server.requests[1].json
    assert sent["tool_choice"] == {"type": "none"} and sent["messages"][1]["content"] == searches(
        1, 2
    )
    assert "Write the report now" in sent["messages"][2]["content"]


def test_a_paused_turn_outlives_an_outage(server, ask):
    outage = Anthropic.error(500, "api_error")
    server.on(Anthropic.path, turn("pause_turn", *searches(1)), outage, turn("end_turn", cited(1)))
    assert ask(Anthropic, status=3)["article"] is None
    assert ask(Anthropic)["tool_calls"] == 1
    assert server.requests[2].json == server.requests[1].json


def test_a_paused_turn_that_outgrows_the_context(server, ask):
    def small(request):
        if len(request.body) > 4000:
            return Anthropic.error(400, "invalid_request_error", "prompt is too long")
        return turn("end_turn", cited(8))

    server.on(Anthropic.path, turn("pause_turn", *searches(*range(1, 9))), small)
    record = ask(Anthropic)
    assert (record["tool_calls"], record["shortened"]) == (8, True)
    assert server.requests[-1].json["messages"][1]["content"] == searches(7, 8)


def test_thoughts_that_the_server_no_longer_takes_are_left_out(server, ask):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "a"}
    refusal = Anthropic.error(
        400, "invalid_request_error", "Invalid `signature` in `thinking` block"
    )
    server.on(
        Anthropic.path,
        turn("pause_turn", thought, *searches(1)),
        refusal,
        turn("end_turn", cited(1)),
    )
    assert ask(Anthropic)["ending"] == "complete"
    assert server.requests[-1].json["messages"][1]["content"] == searches(1)


def test_a_turn_that_never_ends_is_the_providers_failure(server, ask):
    server.on(Anthropic.path, turn("pause_turn"))
    most = ask(Anthropic, "--depth=3", "--dry-run")["max_calls"]
    assert "pauses" in ask(Anthropic, "--depth=3", status=3)["error"]
    assert len(server.requests) == most == 5


@pytest.mark.parametrize(("code", "status"), [("unavailable", 3), ("query_too_long", 0)])
def test_whose_fault_a_failed_search_is(server, ask, code, status):
    nothing = {"type": "text", "text": "I found nothing."}
    server.on(Anthropic.path, turn("end_turn", use(1), result(1, code), nothing))
    record = ask(Anthropic, status=status)
    assert record["article"] == (None if status else "I found nothing.")
    assert record["calls"] == [{"tool": "search", "query": "q1", "error": code}]


def test_a_server_of_ones_own_is_not_assumed_to_search(server):
    env = OpenAI.env(server.url)
    done = run("cite-research", "--model=openai:m", stdin="Why?\n", env=env, status=2)
    assert "--search" in done.stderr and not server.requests
