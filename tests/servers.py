"""A scripted HTTP server on loopback."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """A body is bytes, text, or a dict or list to send as JSON."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, time.monotonic(), self)
        reply = self.server.reply_to(request)
        if reply is None:
            self.close_connection = True
        else:
            self.send(reply)

    do_CONNECT = do_OPTIONS = do_POST = do_GET

    def send(self, reply):
        time.sleep(reply.delay)
        body, kind = reply.body, "text/html"
        if isinstance(body, dict | list):
            body, kind = json.dumps(body), "application/json"
        if isinstance(body, str):
            body = body.encode()
        self.send_response(reply.status)
        headers = {"Content-Type": kind, "Content-Length": len(body)} | reply.headers
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


@dataclass
class Request:
    method: str
    path: str
    headers: object
    body: bytes
    time: float
    handler: Handler

    @property
    def json(self):
        return json.loads(self.body)


class Server(ThreadingHTTPServer):
    """Answers what `on` has scripted, 404 otherwise, and keeps every request."""

    request_queue_size = 1024

    def __init__(self, host="127.0.0.1", port=0):
        super().__init__((host, port), Handler)
        self.url = f"http://{host}:{self.server_port}"
        self.requests = []
        self.scripts = {}
        self.lock = threading.Lock()

    def on(self, path, *replies):
        """Scripts a path, or "*" for all others, and returns its URL.

        Replies are given in turn, and the last repeats. Each is a Reply, a body, or a function of
        the Request that returns one; or None, to close the connection on what it has written.
        """
        self.scripts[path] = list(replies)
        return self.url + path

    def count(self, path):
        return sum(request.path == path for request in self.requests)

    def reply_to(self, request):
        with self.lock:
            self.requests.append(request)
            paths = (request.path, request.path.split("?")[0], "*")
            missing = [Reply("Not Found", 404)]
            script = next((self.scripts[p] for p in paths if p in self.scripts), missing)
            reply = script.pop(0) if len(script) > 1 else script[0]
        if callable(reply):
            reply = reply(request)
        return reply if reply is None or isinstance(reply, Reply) else Reply(reply)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
