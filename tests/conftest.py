from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from graphwiki import Wiki
from tests.support import ERAS, connected, server_process, write_files

pytest_plugins = ["tests.browsing"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _clean_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAPHWIKI_CACHE_DIR", str(tmp_path_factory.mktemp("shared-cache")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("no-global-gitignore")))
        for name in ("WIKI_PATH", "DEBUG", "GRAPHWIKI_TOKEN"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHWIKI_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def make_wiki(tmp_path):
    return lambda files: write_files(tmp_path / "wiki", files)


@pytest.fixture
def open_wiki(make_wiki):
    return lambda files, **options: Wiki.open(make_wiki(files), **options)


@pytest.fixture(scope="session")
def sample():
    return Wiki.sample()


@pytest.fixture
def serve(cache):
    """Starts `graphwiki serve` with some arguments, and connects a client to it."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            connected(server_process(cache, *arguments), **options)
        )


@pytest.fixture(scope="session", params=ERAS)
def served_sample(request, tmp_path_factory):
    with connected(
        server_process(tmp_path_factory.mktemp("cache"), "--sample"), mode=request.param
    ) as session:
        yield session
