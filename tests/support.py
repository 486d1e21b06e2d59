"""Running the built programs."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("CITE_BUILD", "build")
SANITIZED = "san" in BUILD.name
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no evaluation data in ../shared")


def program(name):
    """A program of ours, or else a driver from tests/unit."""
    return str(BUILD / ("bin" if name.startswith("cite-") else "unit") / name)


def environment(**changes):
    """The caller's, less its keys and endpoints. None removes a variable."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "ANTHROPIC_"))}
    kept |= {
        "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}",
        "no_proxy": "127.0.0.1,127.0.0.0/8,localhost,::1",
        "ASAN_OPTIONS": "exitcode=99",
        "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
    }
    return {k: str(v) for k, v in (kept | changes).items() if v is not None}


def ndjson(records):
    return "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records).encode()


@dataclass
class Result:
    status: int
    stdout: bytes
    stderr: str

    @property
    def text(self):
        return self.stdout.decode()

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.split(b"\n") if line]


def run(name, *args, stdin=b"", status=0, env=None, timeout=600, **options):
    """Runs a program on bytes, text or a list of records, and checks its exit status."""
    if isinstance(stdin, str):
        stdin = stdin.encode()
    done = subprocess.run(
        [program(name), *map(str, args)],
        input=stdin if isinstance(stdin, bytes) else ndjson(stdin),
        env=environment(**(env or {})),
        timeout=timeout,
        **({"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options),
    )
    result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
    assert result.status == status, f"{name} exited {result.status}:\n{result.stderr}"
    return result


def start(name, *args, env=None, **options):
    """Starts a program with pipes on all three streams."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [program(name), *map(str, args)]
    return subprocess.Popen(command, env=environment(**(env or {})), **(pipes | options))
