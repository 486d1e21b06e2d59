"""How soon the review page answers, with 2,000 pairs in one report.

Each pair has a finding and an excerpt of 5,000 characters. Headless Chromium draws the page without
a GPU at 1280 x 800. An action is timed inside the page, from the event to the end of the next
frame, and loading from the start of navigation. Each figure is the median of five.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import ROOT, compare

sys.path.append(str(ROOT / "tests"))

from browser import Browser  # noqa: E402
from judged import read, report  # noqa: E402
from support import ndjson  # noqa: E402

PAIRS = 2000
ROUNDS = 5
FRAME = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
PRESS = "document.body.dispatchEvent(new KeyboardEvent('keydown', {{key: '{}', bubbles: true}}))"
ACTIONS = {
    "next finding": PRESS.format("j"),
    "label a pair": PRESS.format("n"),
    "back to the list": f"{PRESS.format('j')}; {PRESS.format('Escape')}",
    "toggle a filter": "document.querySelector('#filters button').click()",
    "search": "search.value = search.value ? '' : 'ab'; search.dispatchEvent(new Event('input'))",
    "toggle blind mode": PRESS.format("b"),
}


def records():
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghij", k=5)) for _ in range(999)]

    def prose(length):
        return " ".join(chance.choices(words, k=length))

    def citation():
        judged = read("absent", prose(10), [prose(30)], sure=chance.random() < 0.5)
        judged["source"]["text"] += prose(800)
        return judged

    return report(*((prose(25), citation()) for _ in range(PAIRS)))


def milliseconds(browser, action, since="performance.now()"):
    steps = f"const began = {since}; {action}; {FRAME}; return performance.now() - began"
    return browser.js(f"(async () => {{ {steps} }})()")


def main(folder):
    judged, page = folder / "judged.ndjson", folder / "page.html"
    judged.write_bytes(ndjson(records()))
    formats = {f: f"cite-report --format {f} {judged}" for f in ("html", "text", "sarif")}
    compare(f"Writing {PAIRS:,} findings", formats)
    subprocess.run(f"{formats['html']} > {page}", shell=True, check=True)
    print(f"The page, {page.stat().st_size / 1e6:.1f} MB")
    with Browser(folder / "profile") as browser:
        loads = []
        for _ in range(ROUNDS):
            browser.open(page)
            loads.append(milliseconds(browser, "", since="0"))
        print(f"  {'load':36} {median(loads):9.0f} ms")
        for name, action in ACTIONS.items():
            taken = median(milliseconds(browser, action) for _ in range(ROUNDS))
            print(f"  {name:36} {taken:9.0f} ms")
            browser.open(page)


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
    main(Path(temporary))
