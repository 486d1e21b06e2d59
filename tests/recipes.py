"""Running the scripts of examples/."""

import os
import subprocess
from pathlib import Path

from support import ROOT, Result, environment

EXAMPLES = ROOT / "examples"


def private_cache(folder):
    """A default cache for the recipes, which name none. Only downloads are shared with the user."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    downloads = "cite-tools/models/hub"
    (home / downloads).mkdir(parents=True, exist_ok=True)
    (folder / downloads).parent.mkdir(parents=True)
    (folder / downloads).symlink_to(home / downloads)
    return folder


def recipe(*command, status=0, env=None, stdin=b"", **options):
    env = environment(**(env or {}))
    command = list(map(str, command))
    done = subprocess.run(
        command, input=stdin, capture_output=True, env=env, timeout=600, **options
    )
    result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
    assert result.status == status, result.stderr
    return result
