"""Finding, downloading, checking and keeping models."""

import hashlib
import json
import resource
import struct
import time

import pytest
import tiny_model
from servers import Reply, Server
from support import ndjson, run, start

PAIR = {"premise": "a cat sat", "hypothesis": "a dog ran"}
NAME, REVISION = "acme/tiny", "5" * 40
LISTING = f"/api/models/{NAME}/revision/main"
TENSORS = f"/{NAME}/resolve/{REVISION}/model.safetensors"
MIB = 1 << 20
FILES = tiny_model.files()
WHOLE = FILES["model.safetensors"]


@pytest.fixture
def env(tmp_path, server):
    return {"XDG_CACHE_HOME": tmp_path / "cache", "HF_ENDPOINT": server.url, "HF_TOKEN": None}


@pytest.fixture
def classify(env):
    def call(model=NAME, **options):
        return run("classify", "--model", model, stdin=[PAIR], env=env, **options)

    return call


@pytest.fixture
def logits_of(classify, tmp_path):
    def call(files):
        return classify(tiny_model.write(tmp_path / "model", files)).records[0]["logits"]

    return call


def ranged(request):
    start = int(request.headers.get("Range", "bytes=0-")[6:-1])
    if start >= len(WHOLE):
        return Reply(status=416)
    headers = {"Content-Range": f"bytes {start}-{len(WHOLE) - 1}/{len(WHOLE)}"}
    return Reply(WHOLE[start:], 206, headers) if start else Reply(WHOLE)


def broken_off(request):
    request.handler.send(Reply(WHOLE[:100_000], headers={"Content-Length": len(WHOLE)}))


def listing(files):
    large = {"lfs": {"sha256": hashlib.sha256(WHOLE).hexdigest(), "size": len(WHOLE)}}
    listed = [{"rfilename": name} | (large if "safetensors" in name else {}) for name in files]
    return {"sha": REVISION, "siblings": listed}


@pytest.fixture
def hub(server):
    server.on(LISTING, listing(FILES))
    for name, data in FILES.items():
        server.on(f"/{NAME}/resolve/{REVISION}/{name}", data)
    server.on(TENSORS, ranged)
    return server


@pytest.fixture
def stored(env):
    folder = env["XDG_CACHE_HOME"] / "cite-tools/models/hub" / NAME / REVISION
    folder.mkdir(parents=True)
    return folder


def ranges(hub):
    return [request.headers["Range"] for request in hub.requests if request.path == TENSORS]


def test_classes_are_read_by_their_labels(logits_of):
    a, b, c = logits_of(FILES)
    labels = {"0": "CONTRADICTION", "1": "Entailment", "2": "neutral"}
    assert logits_of(tiny_model.files(id2label=labels)) == [b, c, a]


def test_a_model_of_two_classes_never_contradicts(logits_of):
    a, b, _ = logits_of(tiny_model.files(id2label={"0": "entailment", "1": "not_entailment"}))
    found = logits_of(tiny_model.files(id2label={"0": "unsupported", "1": "supported"}))
    assert found[:2] == [b, a]
    assert found[2] < min(a, b) - 10


@pytest.mark.parametrize("dtype", ["F16", "BF16"])
def test_every_type_of_tensor_reads_the_same(logits_of, dtype):
    assert logits_of(tiny_model.files(dtype)) == logits_of(FILES)


def test_a_config_saved_on_windows_reads_the_same(logits_of):
    text = json.dumps(tiny_model.CONFIG, indent=2).replace("\n", "\r\n")
    assert logits_of(FILES | {"config.json": text.encode("utf-8-sig")}) == logits_of(FILES)


def test_new_weights_in_a_folder_are_noticed(classify, tmp_path):
    [before] = classify(tiny_model.write(tmp_path / "model", FILES)).records
    [after] = classify(tiny_model.write(tmp_path / "model", tiny_model.files(seed=2))).records
    assert before["logits"] != after["logits"]
    assert before["identity"] != after["identity"]


def config(**changes):
    return {"config.json": json.dumps(tiny_model.CONFIG | changes).encode()}


def tokenizer(**changes):
    return {"tokenizer.json": json.dumps(tiny_model.TOKENIZER | changes).encode()}


def tensors(data):
    return {"model.safetensors": data}


REFUSALS = {
    "its model_type is 'bert'": config(model_type="bert"),
    "'DebertaV2ForMaskedLM', not a classifier": config(architectures=["DebertaV2ForMaskedLM"]),
    "its conv_kernel_size is not 0": config(conv_kernel_size=3),
    "has 'positive', but must name": config(id2label={"0": "positive", "1": "negative"}),
    "2 or 3 classes, and has 1": config(id2label={"0": "LABEL_0"}),
    "no usable num_hidden_layers": config(num_hidden_layers="two"),
    "has no deberta.encoder.layer.2.": config(num_hidden_layers=3),
    "is not 256 by 64, as config.json says": config(intermediate_size=256),
    "more tokens than the model": config(vocab_size=10),
    "config.json is not a JSON object": {"config.json": b""},
    "tokenizer.json is cut short": {"tokenizer.json": FILES["tokenizer.json"][:-9]},
    "no Unigram vocabulary": tokenizer(model={"type": "BPE", "vocab": {"a": 0}}),
    "normalizer that is not DeBERTa-v3's": tokenizer(normalizer={"type": "Lowercase"}),
    "does not hold all of": tensors(WHOLE[: len(WHOLE) // 2]),
    "its header cannot be read": tensors(b""),
    "header larger than the limit of 1 MiB": tensors(struct.pack("<Q", MIB + 1) + bytes(MIB + 1)),
    "config.json is larger than the limit of 1 MiB": config(note="x" * MIB),
    "num_hidden_layers, of 48 at most": config(num_hidden_layers=49),
    "git lfs pull": tensors(b"version https://git-lfs.github.com/spec/v1\n"),
    "not a number": tensors(WHOLE[:-4] + struct.pack("<f", float("nan"))),
    'of type "I32"': tensors(WHOLE.replace(b'"F32"', b'"I32"')),
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_an_unsuitable_or_damaged_model_is_refused(classify, tmp_path, reason):
    folder = tiny_model.write(tmp_path / "model", FILES | REFUSALS[reason])
    result = classify(folder, status=3)
    assert f"cannot use the model '{folder}'" in result.stderr
    assert reason in result.stderr


def test_a_wrong_name_is_explained(classify, tmp_path, server):
    assert "config.json': No such file" in classify(tmp_path, status=3).stderr
    for name in ("./gone", "../gone", "gone", "a/b/c", "a/b?c"):
        assert "neither a folder nor a hub name" in classify(name, status=3).stderr
    assert not server.requests
    assert "HTTP status 404" in classify("acme/gone", status=3).stderr


def test_a_model_is_downloaded_once(classify, hub, logits_of):
    first = classify()
    assert first.records[0]["logits"] == logits_of(FILES)
    assert "downloading the model" in first.stderr
    hub.requests.clear()
    again = classify()
    assert (again.records, again.stderr, hub.requests) == (first.records, "", [])


def test_the_default_is_fetched_only_when_needed_and_must_match_its_checksum(env, server):
    server.on("*", FILES["config.json"])
    run("classify", env=env)
    assert not server.requests
    result = run("classify", stdin=[PAIR] * 3, env=env, status=3)
    assert "wrong checksum" in result.stderr
    assert len(result.records) == 3
    [request] = server.requests
    assert request.path.endswith("/resolve/6f5cf0a2b59cabb106aca4c287eed12e357e90eb/config.json")


def test_an_unsuitable_model_is_refused_before_its_weights_come(classify, hub):
    hub.on(LISTING, listing(["config.json", "spm.model"]), listing(FILES))
    assert "it has no tokenizer.json" in classify(status=3).stderr
    hub.on(f"/{NAME}/resolve/{REVISION}/config.json", config(model_type="bart")["config.json"])
    assert "not a DeBERTa-v3" in classify(status=3).stderr
    assert not ranges(hub)


def test_a_gated_model_needs_a_token(classify, hub, env):
    def gate(request):
        return WHOLE if request.headers["Authorization"] == "Bearer hf_key" else Reply(status=401)

    hub.on(TENSORS, gate)
    assert "needs HF_TOKEN" in classify(status=3).stderr
    env["HF_TOKEN"] = "hf_key"
    classify()


def test_a_broken_download_resumes(classify, hub):
    hub.on(TENSORS, broken_off, Reply(status=503), ranged)
    classify()
    assert ranges(hub) == [None, "bytes=100000-", "bytes=100000-"]


def test_a_download_resumes_at_another_host_which_never_sees_the_token(classify, hub, env):
    env["HF_TOKEN"] = "hf_key"
    with Server() as store:
        hub.on(TENSORS, Reply(status=302, headers={"Location": store.on("/x", broken_off, ranged)}))
        classify()
    seen = [(r.headers["Range"], r.headers["Authorization"]) for r in store.requests]
    assert seen == [(None, None), ("bytes=100000-", None)]


def test_a_server_that_ignores_ranges_serves_too(classify, hub):
    hub.on(TENSORS, broken_off, WHOLE)
    classify()
    assert len(ranges(hub)) == 2


@pytest.mark.parametrize(
    ("left", "asked"),
    [
        (WHOLE[:5000], ["bytes=5000-"]),
        (WHOLE, [f"bytes={len(WHOLE)}-"]),
        (bytes(5000), ["bytes=5000-", None]),
    ],
    ids=["half", "whole", "wrong"],
)
def test_what_an_earlier_run_left_is_used_if_sound(classify, hub, stored, left, asked):
    (stored / "model.safetensors.part").write_bytes(left)
    classify()
    assert ranges(hub) == asked
    assert (stored / "model.safetensors").read_bytes() == WHOLE
    assert not list(stored.glob("*.part"))


def test_a_killed_download_leaves_nothing_that_the_next_run_does_not_use(classify, hub, env):
    def half_then_kill(request):
        broken_off(request)
        [partial] = env["XDG_CACHE_HOME"].rglob("*.part")
        while partial.stat().st_size < 100_000:
            time.sleep(0.01)
        child.kill()

    hub.on(TENSORS, half_then_kill, ranged)
    child = start("classify", "--model", NAME, env=env)
    child.communicate(ndjson([PAIR]))
    classify()
    assert ranges(hub)[-1] == "bytes=100000-"
    assert not list(env["XDG_CACHE_HOME"].rglob("*.part"))


def test_a_download_that_was_finished_some_other_way_is_cleared_away(classify, hub, stored):
    (stored / "model.safetensors.part").write_bytes(WHOLE[:5000])
    (stored / "model.safetensors").write_bytes(WHOLE)
    classify()
    assert not ranges(hub) and not list(stored.glob("*.part"))


def test_a_download_stops_at_its_limit(classify, hub, stored):
    hub.on(f"/{NAME}/resolve/{REVISION}/config.json", bytes(2 * MIB))
    assert "larger than the limit of 1 MiB" in classify(status=3).stderr
    assert not list(stored.iterdir())


def test_cite_judge_does_not_take_an_outage_for_wrong_usage(env, hub):
    hub.on(LISTING, Reply(status=503, headers={"Retry-After": 0}))
    result = run("cite-judge", "--judge", f"local:{NAME}", env=env, status=3)
    assert "HTTP status 503" in result.stderr


def test_a_wrong_download_is_not_kept(classify, hub, stored):
    hub.on(TENSORS, WHOLE[:-1] + b"?")
    assert "wrong checksum" in classify(status=3).stderr
    assert not list(stored.glob("model.safetensors*"))


def test_a_full_disk_is_named_and_the_download_resumes_later(classify, hub):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    assert "File too large" in classify(status=3, preexec_fn=limit).stderr
    classify()
    assert ranges(hub) == [None, "bytes=50000-"]


@pytest.mark.parametrize("name", FILES)
def test_a_file_damaged_later_is_downloaded_again(classify, hub, stored, name):
    before = classify().records
    (stored / name).write_bytes(FILES[name][:-50])
    result = classify()
    assert result.records == before
    assert "is damaged; downloading it again" in result.stderr


@pytest.mark.parametrize("place", ["packed/*", "vocabularies/*/*"])
def test_what_is_prepared_is_kept_and_made_again_when_damaged(classify, hub, env, place):
    before = classify().records
    [packed] = env["XDG_CACHE_HOME"].glob(f"cite-tools/models/{place}")
    good, inode = packed.read_bytes(), packed.stat().st_ino
    classify()
    assert packed.stat().st_ino == inode
    for damaged in (b"", good[:-1], good[:1000] + bytes(5000) + good[6000:]):
        packed.write_bytes(damaged)
        assert classify().records == before
        assert packed.read_bytes() == good


def test_a_folder_runs_where_nothing_can_be_cached(classify, logits_of, env, tmp_path):
    expected = logits_of(FILES)
    env["XDG_CACHE_HOME"] = tmp_path / "model" / "config.json"
    result = classify(tmp_path / "model")
    assert result.records[0]["logits"] == expected
    assert "each start will be slow" in result.stderr


def test_processes_that_start_together_download_once(hub, env, tmp_path):
    hub.on(TENSORS, Reply(WHOLE, delay=0.3))
    (tmp_path / "pair").write_bytes(ndjson([PAIR]))
    children = [start("classify", "--model", NAME, tmp_path / "pair", env=env) for _ in range(6)]
    outputs = {child.communicate()[0] for child in children}
    assert [child.returncode for child in children] == [0] * 6
    assert len(outputs) == 1
    assert hub.count(TENSORS) == 1
