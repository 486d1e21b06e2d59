"""cite-audit, and the example that `make audit` runs."""

import json
import os
import resource
import shutil
import subprocess

import pytest
from support import BUILD, ROOT, environment, ndjson, program, run

EXAMPLE = ROOT / "examples" / "first-audit"


@pytest.fixture
def audit(tmp_path):
    def ran(*args, **options):
        return run("cite-audit", "--cache", tmp_path / "cache", *args, cwd=tmp_path, **options)

    return ran


@pytest.fixture
def dead_link(tmp_path, server):
    """A report that needs no model, and the arguments that audit it."""
    (tmp_path / "-my report.md").write_text(f"Ice floats on [water]({server.url}/gone).\n")
    return ["--allow-private", "--", "-my report.md"]


def test_the_example_has_each_kind_of_fault(audit, tmp_path):
    sources = ["--offline", "--sources", EXAMPLE / "sources.jsonl"]
    shown = audit(*sources, "--records=kept", "--html=page.html", EXAMPLE / "report.md").text
    assert shown.splitlines()[0] == (
        "Checked 8 of 12 sentences: 3 wrong, 1 doubtful, 1 unchecked, 1 uncited, 4 supported"
    )
    assert shown.splitlines()[2].endswith("report.md:17: wrong: the source says otherwise")
    assert "> Together the generators supplied about 470 watts" in shown.partition("Link works")[0]
    sarif = json.loads(run("cite-report", "--format", "sarif", tmp_path / "kept").text)
    assert sorted(
        (result["locations"][0]["physicalLocation"]["region"]["startLine"], result["ruleId"])
        for result in sarif["runs"][0]["results"]
    ) == [
        (12, "uncited-figure"),
        (17, "absent"),
        (17, "contradicted"),
        (20, "blocked"),
        (20, "off-topic"),
        (21, "dead-link"),
    ]
    assert "Link works" in shown
    assert "its sources say this between them" in (tmp_path / "page.html").read_text()


def test_gates_labels_and_baselines_are_handed_on(audit, dead_link, tmp_path):
    missed = audit("--records", "kept", "--fail-over", "dead=0", *dead_link, status=1)
    assert "-my report.md:1: wrong: dead link\n" in missed.text
    audit("--baseline", "kept", "--records", "kept", "--fail-over", "new=0", *dead_link)
    audit("--fail-under", "link_works=0.5", *dead_link, status=1)
    pair = json.loads((tmp_path / "kept").read_text().splitlines()[0])
    (tmp_path / "labels").write_bytes(ndjson([{"id": pair["id"], "human": {"fact": 1}}]))
    assert "wrong" not in audit("--labels", "labels", "--fail-over", "dead=0", *dead_link).text


def test_unfinished_work_outranks_a_gate_and_is_still_shown(audit, dead_link):
    result = audit("--offline", "--fail-under", "verified=1", *dead_link, status=3)
    assert ":1: unchecked: " in result.text


def test_a_lost_file_or_output_fails(audit, dead_link):
    assert "missing.md" in audit("missing.md", status=3).stderr
    assert "dead link" in audit(*dead_link, "missing.md", status=3).text
    audit("--html", "/dev/full", *dead_link, status=3)
    audit("--records", "/dev/full", *dead_link, status=3)
    with open("/dev/full", "wb") as full:
        audit(*dead_link, stdout=full, status=3)


def test_a_closed_pipe_costs_neither_page_nor_records(audit, dead_link, tmp_path):
    closed, writer = os.pipe()
    os.close(closed)
    audit("--html", "page", "--records", "kept", *dead_link, stdout=writer, status=3)
    os.close(writer)
    assert all("Ice floats" in (tmp_path / name).read_text() for name in ("page", "kept"))


def test_labels_may_come_from_a_pipe(audit, dead_link, tmp_path):
    audit("--records", "kept", *dead_link)
    pair = json.loads((tmp_path / "kept").read_text().splitlines()[0])
    labels = [{"id": pair["id"], "human": {"fact": 1}}]
    result = audit("--labels", "/dev/stdin", "--fail-over", "dead=0", *dead_link, stdin=labels)
    assert "1 supported" in result.text


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["--colour"], "unknown option '--colour'"),
        (["--html="], "missing argument for --html"),
        (["--html", "notes.md"], "will not overwrite the report 'notes.md'"),
        (["--html", "./out", "--records", "out"], "--html and --records name one file"),
        (["--html", "--records", "out"], "missing argument for --html"),
        (["--records", "-"], "name a file, not '-'"),
        (["--offline=yes"], "--offline takes no argument"),
        (["--timeout", "soon"], "invalid --timeout"),
        (["--fail-under", "luck=1"], "luck"),
        (["--level", "bad"], "invalid --level"),
        (["--judge", "oracle"], "oracle"),
    ],
)
def test_wrong_usage_is_named_before_any_work(audit, dead_link, server, args, said):
    result = audit(*args, *dead_link, status=2)
    assert said in result.stderr
    assert (result.text, server.requests) == ("", [])


@pytest.mark.parametrize("option", ["--sources", "--labels"])
def test_an_input_is_never_overwritten(audit, dead_link, tmp_path, option):
    (tmp_path / "mine").write_text("{}\n")
    result = audit(option, "mine", "--records", "./mine", *dead_link, status=2)
    assert "will not overwrite the input './mine'" in result.stderr
    assert (tmp_path / "mine").read_text() == "{}\n"


@pytest.mark.parametrize("option", ["--html", "--records"])
@pytest.mark.parametrize("text", ["A report.\n", '{"id": 1, "article": "A report."}\n'])
def test_only_an_earlier_audit_is_overwritten(audit, dead_link, tmp_path, option, text):
    (tmp_path / "mine").write_text(text)
    assert "not from an earlier audit" in audit(option, "mine", *dead_link, status=2).stderr
    assert (tmp_path / "mine").read_text() == text

    (tmp_path / "mine").write_text("")
    (tmp_path / "mine").chmod(0o640)
    for _ in range(2):
        audit(option, "mine", *dead_link)
    assert "Ice floats" in (tmp_path / "mine").read_text()
    assert (tmp_path / "mine").stat().st_mode & 0o777 == 0o640


def test_an_output_with_no_folder_is_named_before_any_work(audit, dead_link, server):
    assert "cannot write 'no/page'" in audit("--html", "no/page", *dead_link, status=3).stderr
    assert not server.requests


def test_a_full_disk_spares_the_earlier_page(audit, dead_link, tmp_path):
    audit("--html", "page", *dead_link)
    before = (tmp_path / "page").read_bytes()
    limit = (len(before) // 2,) * 2
    audit(
        "--html=page",
        *dead_link,
        status=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
    )
    assert (tmp_path / "page").read_bytes() == before
    assert not (tmp_path / "page.part").exists()


def test_a_failed_audit_does_not_become_the_baseline(audit, dead_link, tmp_path):
    audit("--records", "kept", stdin="It has 3 legs.\n")
    before = (tmp_path / "kept").read_text()
    both = ["--baseline", "kept", "--records", "./kept"]
    assert "stays as it was" in audit(*both, "--fail-over", "new=0", *dead_link, status=1).stderr
    audit(*both, *dead_link, "missing.md", status=3)
    assert (tmp_path / "kept").read_text() == before
    audit(*both, *dead_link)
    assert "Ice floats" in (tmp_path / "kept").read_text()


def test_a_mended_link_can_be_fetched_anew(audit, dead_link, server):
    for options, requests in (([], 1), ([], 1), (["--max-age", "0"], 2)):
        audit(*options, "--witness", "none", "--render", "never", *dead_link)
        assert server.count("/gone") == requests


def test_a_cell_is_judged_and_shown_with_its_headers(audit, tmp_path):
    (tmp_path / "ports.md").write_text(
        "| Port | Cranes |\n| --- | --- |\n| Bergen | 7 [1] |\n| Narvik | 7 [1] |\n\n"
        "Could Bergen grow [1]?\n\n[1] https://ports.example/bergen\n"
    )
    page = {"url": "https://ports.example/bergen", "text": "The port of Bergen has seven cranes."}
    (tmp_path / "pages").write_bytes(ndjson([page]))
    shown = audit("--offline", "--sources", "pages", "ports.md").text
    assert shown.splitlines()[0].endswith(" 1 supported, 1 with no claim")
    assert "  Narvik, Cranes: 7\n  - the source never mentions Narvik <" in shown


def test_it_finds_its_programs_beside_itself(tmp_path):
    (tmp_path / "link").symlink_to(program("cite-audit"))
    done = subprocess.run(
        [tmp_path / "link", "--cache", tmp_path],
        input=b"It has 3 legs.\n",
        capture_output=True,
        env=environment(PATH=os.defpath),
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"Checked 0 of 1 sentence: 1 uncited\n")


def test_a_filter_that_is_killed_fails_the_audit(tmp_path):
    for path in (BUILD / "bin").iterdir():
        (tmp_path / path.name).symlink_to(path)
    for name in ("cite-audit", "cite-linkcheck"):
        (tmp_path / name).unlink()
    shutil.copy(program("cite-audit"), tmp_path)
    (tmp_path / "cite-linkcheck").write_text("#!/bin/sh\ncat\nkill -9 $$\n")
    (tmp_path / "cite-linkcheck").chmod(0o755)
    command = [tmp_path / "cite-audit", "--cache", tmp_path / "cache"]
    assert subprocess.run(command, input=b"Hi.\n", capture_output=True).returncode == 3


def test_help_and_version():
    assert run("cite-audit", "--help").text.startswith("usage: cite-audit [OPTION ...]")
    ours, theirs = (run(name, "--version").text for name in ("cite-audit", "cite-report"))
    assert ours == theirs.replace("cite-report", "cite-audit")
