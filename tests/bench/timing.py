"""What the benchmarks share: finding programs and peers, and timing them in turn."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("CITE_BUILD", "build")
DATA = Path(os.environ.get("CITE_DATA", ROOT.parent / "shared" / "data"))
os.environ["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"


def peer_python(*packages):
    """A Python that has these packages: $CITE_PEER_PYTHON, or one set up under the build folder."""
    if "CITE_PEER_PYTHON" in os.environ:
        return os.environ["CITE_PEER_PYTHON"]
    python = BUILD / "peers" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", BUILD / "peers"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    return str(python)


def measure(command, statuses=(0,)):
    """Seconds of a shell command, whose output is discarded, and its largest process's MB."""
    with tempfile.NamedTemporaryFile("r") as peak:
        # A child of ours would count our own memory as its peak.
        timed = ["/usr/bin/time", "-qf", "%M", "-o", peak.name]
        began = time.perf_counter()
        status = subprocess.call(
            [*timed, "bash", "-o", "pipefail", "-c", command], stdout=subprocess.DEVNULL
        )
        seconds = time.perf_counter() - began
        if status not in statuses:
            sys.exit(f"status {status} from: {command}")
        return seconds, int(peak.read()) / 1024


def compare(title, commands, rounds=5, statuses=(0,)):
    """Times {name: command}, ours first, taking turns. Prints and returns the medians."""
    runs = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(measure(command, statuses))
    seconds = {name: median(s for s, _ in found) for name, found in runs.items()}
    ours = next(iter(seconds.values()))
    print(title)
    for name, taken in seconds.items():
        peak = max(megabytes for _, megabytes in runs[name])
        print(f"  {name:36} {taken:9.3f} s {peak:7.0f} MB {taken / ours:7.2f} x", flush=True)
    return seconds
