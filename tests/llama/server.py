"""A real llama-server with a small real model, as tests/llama/setup installs them."""

import contextlib
import http.client
import os
import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from providers import OpenAI

FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cite-tools-tests/llama"


@dataclass
class Llama:
    url: str
    key: str = "key-of-the-test-server"
    context: int = 2048
    model: str = "openai:smollm2"

    @property
    def env(self):
        return OpenAI.env(self.url, self.key)


def is_ready(port):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except ConnectionError:
            return False


@contextlib.contextmanager
def serve(log, *more_options):
    if not (FOLDER / "model.gguf").exists():
        pytest.skip("no llama-server: tests/llama/setup installs it, with micromamba")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    llama = Llama(f"http://127.0.0.1:{port}")
    # One thread: llama.cpp's threads spin, and crawl on a busy machine.
    options = f"--host 127.0.0.1 --port {port} --api-key {llama.key} --ctx-size {llama.context}"
    options += " --parallel 1 --threads 1 --seed 1 --jinja --no-warmup --offline"
    # So small a model would otherwise repeat itself until it is cut off.
    options += " --repeat-penalty 1.3"
    command = [FOLDER / "env/bin/llama-server", "--model", FOLDER / "model.gguf", *options.split()]
    command += more_options
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            deadline = time.monotonic() + 300
            while not is_ready(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield llama
        finally:
            process.kill()
