"""The embedded model beside PyTorch and ONNX Runtime, on the same weights, pairs and cores.

A pair is a claim of the labelled sets and the first 550 characters of its source. Our time is a
whole process, start to exit. A peer's leaves out imports, loading, tokenizing and a warm-up, and
is the better of two ways to use the cores: a pair on each, or all on batches of like length.
Each row gives the share of its classes that equal those of our float32.
The first run also exports the model to ONNX. An argument sets the number of pairs.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import BUILD, DATA, measure, peer_python

CORES = len(os.sched_getaffinity(0))
CLASSIFY = BUILD / "unit" / "classify"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
MODELS = CACHE / "cite-tools/models/hub/MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
SETS = ("wice", "lfqa", "gensearch", "factcheck", "expertqa")
BATCH = 4


def load_torch(folder, precision, threads):
    import torch
    from transformers import AutoModelForSequenceClassification as Model

    torch.set_num_threads(threads)
    model = Model.from_pretrained(folder, dtype=getattr(torch, precision)).eval()

    def infer(ids, mask):
        with torch.inference_mode():
            return model(torch.tensor(ids), torch.tensor(mask)).logits.tolist()

    return infer


def export_onnx(folder, path):
    import torch
    from transformers import AutoModelForSequenceClassification as Model

    model = Model.from_pretrained(folder, dtype=torch.float32).eval()
    ids = torch.ones(2, 16, dtype=torch.long)
    names = ["ids", "mask"]
    axes = {name: {0: "batch", 1: "tokens"} for name in names}
    torch.onnx.export(
        model, (ids, ids + 0), path, input_names=names, dynamic_axes=axes, dynamo=False
    )


def load_onnx(folder, precision, threads):
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    exact, path = (BUILD / f"model-{name}.onnx" for name in ("float32", precision))
    if not exact.exists():
        export_onnx(folder, exact)
    if not path.exists():
        quantize_dynamic(exact, path, op_types_to_quantize=["MatMul"], per_channel=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(path, options)
    return lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0].tolist()


def time_peer(infer, pairs, callers, batch):
    order = sorted(range(len(pairs)), key=lambda i: -len(pairs[i]))

    def work(start):
        rows = [pairs[i] for i in order[start : start + batch]]
        padding = [[0] * (len(rows[0]) - len(row)) for row in rows]
        ids = [row + pad for row, pad in zip(rows, padding, strict=True)]
        return infer(ids, [[1] * len(row) + pad for row, pad in zip(rows, padding, strict=True)])

    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(work, [0] * callers))
        began = time.perf_counter()
        logits = [row for rows in pool.map(work, range(0, len(pairs), batch)) for row in rows]
    return time.perf_counter() - began, [row for _, row in sorted(zip(order, logits, strict=True))]


def serve_as_peer(runtime, precision, path):
    """Runs in the peers' Python, and prints the seconds and the logits."""
    from tokenizers import Tokenizer

    folder = next(MODELS.iterdir())
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(512, strategy="only_first")
    pairs = [tokenizer.encode(p["premise"], p["hypothesis"]).ids for p in read(Path(path))]
    load = {"PyTorch": load_torch, "ONNX Runtime": load_onnx}[runtime]
    runs = [
        time_peer(load(folder, precision, CORES // callers), pairs, callers, batch)
        for callers, batch in ((CORES, 1), (1, BATCH))
    ]
    print(json.dumps(min(runs)))


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def run_peer(python, runtime, precision, path):
    command = [python, __file__, "--peer", runtime, precision, path]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def run_ours(precision, path):
    command, out = f"{CLASSIFY} --precision {precision}", path.with_suffix(".out")
    measure(f"head -1 {path} | {command}")
    seconds, megabytes = measure(f"{command} {path} > {out}")
    return seconds, [record["logits"] for record in read(out)], megabytes


def main(count):
    python = peer_python("torch", "transformers", "onnx", "onnxruntime")
    peers = [("PyTorch", "float32"), ("ONNX Runtime", "float32"), ("ONNX Runtime", "int8")]
    if "bf16" in Path("/proc/cpuinfo").read_text():
        peers.append(("PyTorch", "bfloat16"))
    records = [r for name in SETS for r in read(DATA / "labelled" / f"{name}.jsonl")]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "pairs.jsonl"
        with path.open("w") as out:
            for record in random.Random(1).sample(records, count):
                pair = {"premise": record["source"]["text"][:550], "hypothesis": record["claim"]}
                print(json.dumps(pair), file=out)
        ours, logits, megabytes = run_ours("auto", path)
        runs = {"cite-tools": (ours, logits), "cite-tools float32": run_ours("float32", path)[:2]}
        runs |= {" ".join(peer): run_peer(python, *peer, path) for peer in peers}
        one_pair, _ = measure(f"head -1 {path} | {CLASSIFY}")
    print(f"{count} pairs on {CORES} cores")
    for name, (seconds, logits) in runs.items():
        rows = list(zip(logits, runs["cite-tools float32"][1], strict=True))
        same = sum(a.index(max(a)) == b.index(max(b)) for a, b in rows) / count
        gap = max(abs(x - y) for a, b in rows for x, y in zip(a, b, strict=True))
        print(
            f"  {name:24} {count / seconds:6.1f} pairs/s {seconds / ours:6.2f} x"
            f" {same:7.1%} same class, logits within {gap:.5f}"
        )
    print(f"  one pair, start to exit: {one_pair:.2f} s; peak for all pairs: {megabytes:.0f} MB")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        serve_as_peer(*sys.argv[2:])
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 100)
