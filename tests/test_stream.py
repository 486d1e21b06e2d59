"""The record stream that every filter shares."""

import gzip
import json
import os
import random

import pytest
from support import ndjson, run, start

ALPHABET = 'ab "\\/\n\t\x00\x1f\x7fé冰\u2028😀{}[],:'


def random_text(rng):
    return "".join(rng.choices(ALPHABET, k=rng.randrange(40)))


def random_value(rng, depth=0):
    kinds = [
        lambda: random_text(rng),
        lambda: rng.choice([None, True, False, 0, -1.5e-7, 2**70]),
        lambda: [random_value(rng, depth + 1) for _ in range(rng.randrange(3))],
        lambda: {random_text(rng): random_value(rng, depth + 1) for _ in range(rng.randrange(3))},
    ]
    return rng.choice(kinds[: 4 if depth < 4 else 2])()


def test_order_survives_concurrency_and_the_window():
    rng = random.Random(1)
    records = [{"n": n, "delay": 0.02 * (rng.random() < 0.005)} for n in range(10_000)]
    assert run("relay", stdin=records).records == records


def test_other_fields_keep_their_exact_text():
    line = b'{"big":9007199254740993,"one":1.0,"e":1E+400,"o":{"a": [ 1 ]},"n":NaN,"s":"\\u00e9"'
    out = run("relay", "--copy", "s", stdin=line + b"}\n").stdout
    assert out == line + ',"copy":"é"}\n'.encode()


@pytest.mark.parametrize("ascii_only", [True, False])
def test_any_json_comes_back_and_any_string_is_read(ascii_only):
    rng = random.Random(2)
    records = [{"x": random_value(rng), "é": {"b": random_text(rng)}} for _ in range(2000)]
    lines = "".join(json.dumps(r, ensure_ascii=ascii_only) + "\n" for r in records)
    out = run("relay", "--copy", "é.b", stdin=lines).records
    assert out == [r | {"copy": r["é"]["b"]} for r in records]


def test_damaged_lines_are_refused_exactly_when_python_refuses_them():
    rng = random.Random(3)
    lines, valid = [], []
    for _ in range(3000):
        line = json.dumps({"a": random_value(rng), "b": random_value(rng)})
        at = rng.randrange(1, len(line))
        line = line[:at] + rng.choice(["", *'"\\,:{}[]0-.e u\t']) + line[at + rng.randrange(2) :]
        lines.append(line)
        try:
            valid.append(json.loads(line))
        except ValueError:
            continue
    result = run("relay", stdin="\n".join(lines), status=3)
    assert result.records == valid
    assert result.stderr.count("\n") == len(lines) - len(valid)


def test_a_lone_surrogate_reads_as_the_replacement_character():
    out = run("relay", "--copy", "s", stdin='{"s":"a\\ud83db"}').records
    assert out[0]["copy"] == "a\ufffdb"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"a": 1', "malformed JSON at byte 8: it ends too early"),
        (b"{'a': 1}", "malformed JSON at byte 2: expected a key in double quotes"),
        (b'{"a": 1} x', "malformed JSON at byte 9: text after the end of the object"),
        (b"# A report", "malformed JSON at byte 1: expected an object"),
        (b'{"a": "caf\xe9"}', "invalid UTF-8 at byte 11"),
        (b'[{"a": 1}]', "expected one JSON object a line; convert the file with \"jq -c '.[]'\""),
        (b'{"a":' + b"[" * 100_000, "malformed JSON at byte 206: nested too deeply"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named_and_the_stream_goes_on(line, cause):
    result = run("relay", stdin=b'{"n":1}\n' + line + b'\n{"n":2}\n', status=3)
    assert result.records == [{"n": 1}, {"n": 2}]
    assert result.stderr == f"relay: -:2: {cause}\n"


def test_a_line_over_the_limit_is_passed_over():
    result = run("relay", stdin=b"x" * (130 << 20) + b'\n{"n":2}', status=3)
    assert result.records == [{"n": 2}]
    assert result.stderr == "relay: -:1: line longer than the limit of 128 MiB\n"


def test_windows_files_and_blank_lines_read_like_clean_ones():
    out = run("relay", stdin=b'\xef\xbb\xbf{"n":1}\r\n\r\n  \n{"n":2}').stdout
    assert out == b'{"n":1}\n{"n":2}\n'


def test_unreadable_files_are_named_and_the_others_read(tmp_path):
    (tmp_path / "wide").write_text('{"n":1}\n', encoding="utf-16")
    (tmp_path / "good").write_bytes(ndjson([{"n": 2}]))
    result = run("relay", "missing", "wide", ".", "good", cwd=tmp_path, status=3)
    assert result.records == [{"n": 2}]
    assert result.stderr.splitlines() == [
        "relay: missing: cannot open: No such file or directory",
        "relay: wide: UTF-16 text, not UTF-8; convert it with 'iconv -f UTF-16 -t UTF-8'",
        "relay: .: cannot read: Is a directory",
    ]


def test_a_file_of_another_kind_is_named_once(tmp_path):
    (tmp_path / "packed").write_bytes(gzip.compress(ndjson({"n": n} for n in range(999))))
    (tmp_path / "report.md").write_text("# Ice\n\nIt floats.\n")
    (tmp_path / "records.md").write_bytes(ndjson([{"n": 2}]))
    result = run("relay", "packed", "report.md", "records.md", cwd=tmp_path, status=3)
    assert result.records == [{"n": 2}]
    assert result.stderr.splitlines() == [
        "relay: packed: compressed; unpack it with 'zcat FILE'",
        "relay: report.md: a report, not records; give it to cite-extract first",
    ]


def test_processes_that_share_a_pipe_tear_no_line(tmp_path):
    records = [{"n": n, "text": "x" * 30000} for n in range(100)]
    (tmp_path / "in").write_bytes(ndjson(records))
    reader, writer = os.pipe()
    processes = [start("relay", tmp_path / "in", stdout=writer) for _ in range(8)]
    os.close(writer)
    with open(reader, "rb") as shared:
        assert sorted(json.loads(line)["n"] for line in shared) == sorted([*range(100)] * 8)
    assert [process.communicate()[1] for process in processes] == [b""] * 8


def test_an_ambiguous_option_is_told_from_an_unknown_one():
    said = run("cite-fetch", "--max=1", status=2).stderr.splitlines()[0]
    assert said.startswith("cite-fetch: '--max=1' could be any of ")
    assert sorted(said.split()[6:]) == ["--max-age", "--max-bytes", "--max-chars"]


def test_a_wrong_type_is_named_and_the_record_kept():
    result = run("relay", "--copy", "s", stdin=[{"s": 5}], status=3)
    assert result.records == [{"s": 5}]
    assert result.stderr == "relay: -:1: wrong type for 's': expected string, found number\n"


def test_output_does_not_wait_for_the_end_of_input():
    with start("relay") as relay:
        for line in (b'{"n":1}\n', b'{"n":2}\n'):
            relay.stdin.write(line)
            relay.stdin.flush()
            assert relay.stdout.readline() == line


def test_a_full_disk_and_a_closed_pipe_are_named():
    with open("/dev/full", "wb") as full:
        result = run("relay", stdin=[{"n": 1}], stdout=full, status=3)
    assert result.stderr == "relay: cannot write the output: No space left on device\n"
    with start("relay") as relay:
        relay.stdout.close()
        relay.stdin.write(b"{}\n")
        relay.stdin.close()
        assert relay.stderr.read() == b"relay: cannot write the output: Broken pipe\n"
        assert relay.wait() == 3
