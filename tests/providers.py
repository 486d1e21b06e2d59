"""The two LLM protocols as their makers document them, for the scripted server."""

import json

from servers import Reply

KEY = "sk-test-0123456789abcdef/ghij"


def as_text(content):
    return content if content is None or isinstance(content, str) else json.dumps(content)


class OpenAI:
    name = "openai"
    path = "/v1/chat/completions"

    @staticmethod
    def env(url, key=KEY):
        # Both are set, so that no mistake in a test can reach a real provider.
        return {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url, "OPENAI_API_KEY": key}

    @staticmethod
    def reply(content, ending="stop", tokens=(100, 20), **message):
        message = {"role": "assistant", "content": as_text(content), "refusal": None} | message
        return {
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": ending}],
            "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]},
        }

    @staticmethod
    def error(status, kind, message="It went wrong.", headers=None, **members):
        error = {"message": message, "type": kind, "param": None, "code": None} | members
        return Reply({"error": error}, status, headers or {})

    @staticmethod
    def system(request):
        return request.json["messages"][0]["content"]

    @staticmethod
    def turns(request):
        return request.json["messages"][1:]

    @staticmethod
    def schema(request):
        return request.json["response_format"]["json_schema"]["schema"]


class Anthropic:
    name = "anthropic"
    path = "/v1/messages"

    @staticmethod
    def env(url, key=KEY):
        return {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": key}

    @staticmethod
    def reply(content, ending="end_turn", tokens=(100, 20), **members):
        blocks = [{"type": "thinking", "thinking": '{"verdict": "no"}', "signature": "x"}]
        if content is not None:
            blocks.append({"type": "text", "text": as_text(content)})
        usage = {"input_tokens": tokens[0], "output_tokens": tokens[1]}
        return {
            "type": "message",
            "content": blocks,
            "stop_reason": ending,
            "usage": usage,
        } | members

    @staticmethod
    def error(status, kind, message="It went wrong.", headers=None, **members):
        error = {"type": kind, "message": message} | members
        return Reply({"type": "error", "error": error, "request_id": "r"}, status, headers or {})

    @staticmethod
    def system(request):
        return request.json["system"]

    @staticmethod
    def turns(request):
        return request.json["messages"]

    @staticmethod
    def schema(request):
        return request.json["output_config"]["format"]["schema"]
