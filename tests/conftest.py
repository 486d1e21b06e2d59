import pytest
from llama.server import serve
from servers import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("llama") / "server.log") as running:
        yield running


def pytest_unconfigure(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (
        len(stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped")
    )
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" * bool(skipped)))
