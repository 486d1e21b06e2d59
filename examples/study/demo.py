"""Runs a command beside a scripted world on loopback, whose address is in $DEMO_URL.

The world has a chat server, a SearXNG and a few pages about an invented town. No model writes the
reports: this script does, with the faults that each scripted "model" is given below. Everything
after that, from retrieval to the judge and the tables, is real.
"""

import json
import os
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

# Each page's fact, and the same got wrong.
FACTS = {
    "harbour": (
        "The harbour of Port Ellery landed 8,400 tonnes of fish in 2019",
        "The harbour of Port Ellery landed 31,000 tonnes of fish in 2019",
    ),
    "lighthouse": (
        "The lighthouse at Port Ellery was first lit in 1872",
        "The lighthouse at Port Ellery was first lit in 1926",
    ),
    "seawall": (
        "The sea wall of Port Ellery is 2.3 kilometres long",
        "The sea wall of Port Ellery is 14 kilometres long",
    ),
    "ferry": (
        "The ferry from Port Ellery to the mainland takes 45 minutes",
        "The ferry from Port Ellery to the mainland takes three hours",
    ),
}
BACKGROUND = (
    "Port Ellery is a small town on the western side of its island. Its council keeps these pages "
    "for residents and visitors, and checks each figure against the town's own records."
)

# The chance of citing nothing at all; of a wrong figure; and what each tool call adds to that.
MODELS = {
    "scripted-careful": (0.0, 0.1, 0.005),
    "scripted-hasty": (0.0, 0.2, 0.02),
    "scripted-lazy": (0.6, 0.4, 0.0),
}
INVENTED_LINKS = 0.08


def write_report(model: str, question: str, calls: int, site: str) -> str:
    chance = random.Random(f"{model} {question} {calls}").random
    uncited, wrong, wrong_per_call = MODELS[model]
    if chance() < uncited:
        return "Port Ellery is a town by the sea."
    lines = ["# Port Ellery (a scripted report)\n"]
    for page, versions in FACTS.items():
        claim = versions[chance() < wrong + wrong_per_call * calls]
        path = f"archive/{page}" if chance() < INVENTED_LINKS else page
        lines.append(f"- {claim} ([{page}]({site}/{path})).")
    return "\n".join(lines)


def next_turn(request: dict[str, Any], site: str) -> dict[str, Any]:
    """Searches and reads by turns, two calls at once, until it is told to write."""
    question = request["messages"][1]["content"]
    calls = sum(message["role"] == "tool" for message in request["messages"])
    if request.get("tool_choice") == "none" or "tools" not in request:
        return {"content": write_report(request["model"], question, calls, site)}
    page = list(FACTS)[calls // 2 % len(FACTS)]
    wanted = {"search": {"query": question}, "read_page": {"url": f"{site}/{page}"}}
    return {
        "tool_calls": [
            {"id": f"{name}{calls}", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for name, arguments in wanted.items()
        ]
    }


class World(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def send(self, status: int, kind: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant"} | next_turn(request, f"http://{self.headers['Host']}")
        self.send(200, "application/json", json.dumps({"choices": [{"message": message}]}))

    def do_GET(self) -> None:
        page = self.path[1:]
        if page.startswith("search?"):
            results = [{"url": f"http://{self.headers['Host']}/{p}", "title": p} for p in FACTS]
            self.send(200, "application/json", json.dumps({"results": results}))
        elif page in FACTS:
            body = f"<title>Port Ellery: {page}</title><p>{FACTS[page][0]}.<p>{BACKGROUND}"
            self.send(200, "text/html", body)
        else:
            self.send(404, "text/plain", "Not found")

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256


def main() -> int:
    with Server(("127.0.0.1", 0), World) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        added = {"DEMO_URL": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}
        # The descriptors of make's job server must reach the inner make.
        return subprocess.call(sys.argv[1:], env=os.environ | added, close_fds=False)


if __name__ == "__main__":
    sys.exit(main())
