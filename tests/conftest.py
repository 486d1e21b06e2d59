import pytest
from llama.server import serve
from providers import Anthropic, OpenAI
from retrieval import Filters
from scripted_judge import Judge
from servers import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture(params=[OpenAI, Anthropic], ids=lambda protocol: protocol.name)
def either_llm(request, server, tmp_path):
    return Judge(request.param, server, tmp_path / "cache")


@pytest.fixture
def llm(server, tmp_path):
    return Judge(OpenAI, server, tmp_path / "cache")


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("llama") / "server.log") as running:
        yield running


@pytest.fixture
def filters(tmp_path):
    return Filters(tmp_path / "cache")


def pytest_unconfigure(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (
        len(stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped")
    )
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" * bool(skipped)))
