"""What the tests of cite-fetch and cite-linkcheck share."""

import re
import time
from dataclasses import dataclass
from pathlib import Path

from servers import Reply
from support import run, start

PROSE = (
    "Ice floats because its lattice is open, which makes it less dense than liquid water. "
    "Lakes therefore freeze from the top down, and the fish below live through the winter. "
    "The lattice collapses on melting, and the water is densest a few degrees above that point."
)
PROXY_VARIABLES = [
    case(f"{name}_proxy")
    for name in ("http", "https", "all", "no")
    for case in (str.lower, str.upper)
]


def article(text=PROSE, head=""):
    return f"<html><head><title>Ice</title>{head}</head><body><article><p>{text}</p></article>"


def redirect(target, status=302, **headers):
    return Reply(status=status, headers={"Location": target} | headers)


def raw(data):
    """A reply that writes these bytes and hangs up."""
    return lambda request: request.handler.wfile.write(data) and None


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def peak_megabytes(child):
    """Of a program that is still running."""
    status = Path(f"/proc/{child.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) / 1024


@dataclass
class Filters:
    """Runs the two filters on one cache, with no proxy, no witness and no browser."""

    cache: Path
    defaults: tuple = ("--allow-private", "--witness", "none", "--render", "never")

    def prepare(self, options, env):
        options = ["--cache", self.cache, "--retries", 0, *self.defaults, *options]
        return options, dict.fromkeys(PROXY_VARIABLES) | (env or {})

    def run(self, items, *options, name="cite-fetch", env=None, **rest):
        """Each item is a record or a URL."""
        options, env = self.prepare(options, env)
        records = [{"url": item} if isinstance(item, str) else item for item in items]
        return run(name, *options, stdin=records, env=env, **rest)

    def start(self, *options, name="cite-fetch", env=None, **rest):
        options, env = self.prepare(options, env)
        return start(name, *options, env=env, **rest)

    def sources(self, items, *options, **rest):
        return [record["source"] for record in self.run(items, *options, **rest).records]

    def source(self, item, *options, **rest):
        return self.sources([item], *options, **rest)[0]

    def states(self, items, *options, **rest):
        return [source["state"] for source in self.sources(items, *options, **rest)]

    def links(self, items, *options, **rest):
        done = self.run(items, *options, name="cite-linkcheck", **rest)
        return [record["link"] for record in done.records]

    def link(self, item, *options, **rest):
        return self.links([item], *options, **rest)[0]
