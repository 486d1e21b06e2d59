"""A DeBERTa-v3 classifier with random weights, small enough to make in every test."""

import json
import math
import random
import string
import struct

HIDDEN, WIDE, LAYERS, BUCKETS = 64, 192, 2, 16
PIECES = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "\u2581", *string.ascii_letters]

CONFIG = {
    "model_type": "deberta-v2",
    "architectures": ["DebertaV2ForSequenceClassification"],
    "id2label": {"0": "entailment", "1": "neutral", "2": "contradiction"},
    "hidden_size": HIDDEN,
    "intermediate_size": WIDE,
    "num_hidden_layers": LAYERS,
    "num_attention_heads": 1,
    "vocab_size": len(PIECES),
    "max_position_embeddings": 512,
    "position_buckets": BUCKETS,
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": "p2c|c2p",
}

TOKENIZER = {
    "normalizer": {"type": "Strip", "strip_left": True, "strip_right": True},
    "pre_tokenizer": {"type": "Metaspace"},
    "model": {"type": "Unigram", "vocab": [[piece, -1.0] for piece in PIECES]},
}


def shapes(classes):
    """The classifier comes last, so that all else is the same for any number of classes."""
    modules = {"deberta.embeddings.LayerNorm": [HIDDEN], "deberta.encoder.LayerNorm": [HIDDEN]}
    for number in range(LAYERS):
        layer = {f"attention.self.{n}_proj": [HIDDEN, HIDDEN] for n in ("query", "key", "value")}
        layer |= {
            "attention.output.dense": [HIDDEN, HIDDEN],
            "attention.output.LayerNorm": [HIDDEN],
            "intermediate.dense": [WIDE, HIDDEN],
            "output.dense": [HIDDEN, WIDE],
            "output.LayerNorm": [HIDDEN],
        }
        modules |= {f"deberta.encoder.layer.{number}.{n}": shape for n, shape in layer.items()}
    modules |= {"pooler.dense": [HIDDEN, HIDDEN], "classifier": [classes, HIDDEN]}
    yield "deberta.embeddings.word_embeddings.weight", [len(PIECES), HIDDEN]
    yield "deberta.encoder.rel_embeddings.weight", [2 * BUCKETS, HIDDEN]
    for name, shape in modules.items():
        yield f"{name}.weight", shape
        yield f"{name}.bias", shape[:1]


def encode(values, dtype):
    if dtype == "BF16":
        return b"".join(struct.pack("<f", value)[2:] for value in values)
    return struct.pack(f"<{len(values)}{'e' if dtype == 'F16' else 'f'}", *values)


def safetensors(classes=3, dtype="F32", seed=1):
    """Every type holds its values exactly."""
    header, data, rng = {}, b"", random.Random(seed)
    for name, shape in shapes(classes):
        step = 1 / 128 if len(shape) == 1 else 1 / 512
        values = [(byte - 128) * step for byte in rng.randbytes(math.prod(shape))]
        raw = encode(values, dtype)
        span = [len(data), len(data) + len(raw)]
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": span}
        data += raw
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def files(dtype="F32", seed=1, **changes):
    config = CONFIG | changes
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(TOKENIZER).encode(),
        "model.safetensors": safetensors(len(config["id2label"]), dtype, seed),
    }


def write(folder, contents):
    folder.mkdir(exist_ok=True)
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    return folder
