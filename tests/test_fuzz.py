"""Each fuzz target, on its seeds and on every input that once broke it."""

import subprocess

import pytest
from support import BUILD, ROOT, environment

FUZZ = ROOT / "tests/fuzz"
TARGETS = sorted(source.stem for source in FUZZ.glob("*.c") if source.stem != "main")


@pytest.mark.parametrize("target", TARGETS)
def test_saved_inputs(target):
    inputs = list((FUZZ / "inputs" / target).iterdir())
    assert inputs
    done = subprocess.run(
        [BUILD / "targets" / target, *inputs],
        env=environment(LSAN_OPTIONS=f"suppressions={FUZZ / 'known-leaks.txt'}"),
        capture_output=True,
        timeout=60,
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
