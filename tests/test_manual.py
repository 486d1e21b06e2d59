"""The manual agrees with the programs, and its examples work."""

import json
import re
import shutil

import pytest
from manual import NAMES, PAGES, choices, examples, flags, options, source
from providers import Anthropic, OpenAI
from recipes import EXAMPLES, private_cache, recipe
from scripted_judge import answer
from servers import Reply, Server
from support import ndjson, program

# cite-records(5) gives these once for all programs.
UNIVERSAL = {"--help", "--version"}
OF_PARALLEL = {"--joblog", "--pipe"}


@pytest.mark.parametrize("name", NAMES)
def test_the_page_names_every_option_and_choice(name):
    page = source(f"{name}.1")
    assert set(options(name)) - UNIVERSAL <= flags(page)
    for item in re.findall(r"^\.It Fl .*", page, re.M):
        assert flags(item) <= set(options(name))
        option, *words = item.split()[2:]
        argument = options(name)[f"-{option}"]
        assert bool(argument) == bool({"Ar", "Cm"} & set(words)), item
        if "|" in argument:
            assert all(re.search(rf"\b{word}\b", page) for word in choices(argument)), item
            assert "Cm" not in words or set(choices(argument)) <= set(words), item


@pytest.mark.parametrize("page", PAGES)
def test_a_page_names_no_option_or_page_that_is_missing(page):
    ours = {option for name in NAMES for option in options(name)}
    assert flags(source(page)) <= ours | OF_PARALLEL
    linked = re.findall(r"\bXr (cite-\S+) (\d)", source(page))
    assert {".".join(link) for link in linked} <= set(PAGES)


@pytest.mark.parametrize("name", NAMES)
def test_each_program_has_an_example(name):
    assert any(name in example for example in examples(f"{name}.1"))


class Desk:
    """The files that the examples name, and one server for every host that they name."""

    def __init__(self, folder, server):
        self.files, self.server = folder / "files", server
        self.env = Anthropic.env(server.url) | OpenAI.env(server.url)
        self.env |= {"XDG_CACHE_HOME": private_cache(folder / "cache"), "EDITOR": "cat"}
        self.files.mkdir()
        self.report = self.serve_first_audit()
        self.serve_models()
        self.write_files()

    def serve_first_audit(self):
        example = EXAMPLES / "first-audit"
        for row in map(json.loads, (example / "sources.jsonl").read_text().splitlines()):
            body = (example / row["file"]).read_text() if "file" in row else row["text"]
            self.server.on(row["url"].removeprefix("https:/"), Reply(body, row["status"]))
        self.server.on("/", (example / "pages/power.html").read_text())
        return (example / "report.md").read_text().replace("https:/", self.server.url)

    def serve_models(self):
        def reply(protocol, request):
            if "tools" in request.json:
                return protocol.reply(self.report)
            claims = json.loads(protocol.turns(request)[0]["content"])
            verdict = answer("absent", quotes=())
            shared = {key: verdict for key in claims if key.startswith("claim_")}
            return protocol.reply(shared or verdict)

        for protocol in (Anthropic, OpenAI):
            self.server.on(protocol.path, lambda request, p=protocol: reply(p, request))
        self.server.on("/search", {"results": []})

    def write_files(self):
        (self.files / "report.md").write_text(self.report)
        (self.files / "m1.jsonl").write_bytes(ndjson([{"id": 1, "article": self.report}]))
        questions = [{"id": n, "prompt": f"Where is Voyager {n}?"} for n in range(25)]
        (self.files / "query.jsonl").write_bytes(ndjson(questions))
        (self.files / "urls.txt").write_text(f"{self.server.url}/\n{self.server.url}/gone\n")
        self.run(
            """
            for model in m1 m2; do cite-extract --meta model=$model report.md; done |
                cite-fetch | cite-linkcheck | tee fetched.jsonl | cite-judge >judged.jsonl
            for copy in judged.ndjson main.jsonl branch.jsonl; do cp judged.jsonl $copy; done
            grep '"m1"' judged.jsonl >shard-1
            grep '"m2"' judged.jsonl >shard-2
            jq -c 'select(.type == "pair") | {id, human: {fact: 1}}' judged.jsonl >labels.jsonl
            jq -rs '"id,fact", (.[] | "\\(.id),1")' labels.jsonl >labels.csv
            """,
            self.files,
        )

    def run(self, script, folder):
        script = re.sub(r"https://example\.org|http://localhost:\d+", self.server.url, script)
        assert "://" not in script.replace(self.server.url, ""), "a host that is not ours"
        stand_ins = f"""
            cite-audit() {{ {program("cite-audit")} --allow-private "$@"; }}
            cite-fetch() {{ {program("cite-fetch")} --allow-private "$@"; }}
            cite-linkcheck() {{ {program("cite-linkcheck")} --allow-private "$@"; }}
            cite-research() {{ {program("cite-research")} --search native "$@"; }}
            llama-server() {{ :; }}
            vim() {{ cat "$2"; }}
        """
        script = stand_ins + script.replace("~/Downloads/", "")
        return recipe("bash", "-e", "-o", "pipefail", "-c", script, cwd=folder, env=self.env)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with Server() as server:
        yield Desk(tmp_path_factory.mktemp("desk"), server)


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(script, id=f"{page}-{number}")
        for page in PAGES
        for number, script in enumerate(examples(page), 1)
    ],
)
def test_an_example_runs_and_has_a_result(desk, script, tmp_path):
    folder = shutil.copytree(desk.files, tmp_path / "files")
    shown = desk.run(script, folder).text
    written = [folder / name for name in re.findall(r"> ?([a-z]+\.[a-z]+)", script)]
    assert all(file.stat().st_size for file in written)
    assert written or shown.strip() not in ("", "null")
