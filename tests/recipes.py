"""Running the scripts of examples/."""

import os
import subprocess
from pathlib import Path

from support import ROOT, Result, environment

EXAMPLES = ROOT / "examples"


def private_cache(folder):
    """A default cache of its own for the recipes, which name none, with the user's models."""
    models = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cite-tools/models"
    models.mkdir(parents=True, exist_ok=True)
    (folder / "cite-tools").mkdir(parents=True)
    (folder / "cite-tools/models").symlink_to(models)
    return folder


def recipe(*command, status=0, env=None, stdin=b"", **options):
    env = environment(**(env or {}))
    command = list(map(str, command))
    done = subprocess.run(
        command, input=stdin, capture_output=True, env=env, timeout=600, **options
    )
    result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
    assert status is None or result.status == status, result.stderr
    return result
