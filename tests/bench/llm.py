"""The LLM judge beside the published way of calling one.

A loopback server takes 500 ms a call, runs 64 at once, and answers 429 to any more. Both sides
judge the same 1,000 pairs, each with a source of its own, so that none shares a call. Ours runs
with default options and an empty cache. The peer is the paper's method on OpenAI's own client:
two calls a pair, fifteen at once. One round, as waiting makes up nearly all of the time.
"""

import asyncio
import json
import os
import sys
import tempfile
import threading
import time
from pathlib import Path

from timing import ROOT, compare, peer_python

PAIRS = 1000
QUOTE = "Ice is roughly 9% less dense than liquid water."


async def peer(path):
    from openai import AsyncOpenAI

    client, slots = AsyncOpenAI(max_retries=5), asyncio.Semaphore(15)

    async def ask(rubric, line):
        async with slots:
            turns = [{"role": "system", "content": rubric}, {"role": "user", "content": line}]
            reply = await client.chat.completions.create(model="m", messages=turns)
            print(json.loads(reply.choices[0].message.content)["verdict"])

    lines = Path(path).read_text().splitlines()
    await asyncio.gather(
        *(ask(rubric, line) for line in lines for rubric in ("Relevant?", "True?"))
    )


def main():
    sys.path.append(str(ROOT / "tests"))
    from providers import OpenAI
    from servers import Server

    slots = threading.Semaphore(64)
    answer = {"relevant_reason": "Ice.", "relevant": "yes", "quotes": [QUOTE]}
    answer |= {"reason": "It says so.", "verdict": "supported"}

    def reply(request):
        if not slots.acquire(blocking=False):
            return OpenAI.error(429, "requests", headers={"Retry-After": 1})
        time.sleep(0.5)
        slots.release()
        return OpenAI.reply(answer)

    with Server() as server, tempfile.TemporaryDirectory() as folder:
        server.on(OpenAI.path, reply)
        os.environ.update(OpenAI.env(server.url), no_proxy="127.0.0.1")
        path = Path(folder, "pairs.jsonl")
        texts = (f"Page {i}. {'Water expands as it freezes. ' * 170}{QUOTE}" for i in range(PAIRS))
        path.write_text(
            "".join(json.dumps({"claim": QUOTE, "source": {"text": t}}) + "\n" for t in texts)
        )
        commands = {
            "cite-judge": f"cite-judge --judge openai:m --cache {folder} {path}",
            "two calls a pair, 15 at once": f"{peer_python('openai')} {__file__} --peer {path}",
        }
        compare(f"{PAIRS} pairs, 500 ms a call, 64 at once", commands, rounds=1)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        asyncio.run(peer(sys.argv[2]))
    else:
        main()
