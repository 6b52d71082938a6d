from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from dateline.cli import main
from jobs.engine.session import Spark

EXAMPLE_CRAWL = Path(__file__).parents[1] / "examples" / "crawl"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def spark():
    started = Spark()
    yield started.session
    started.stop()


@pytest.fixture(scope="session")
def dateline(spark):
    """Run a command in this process, on the shared session, and check its exit status."""

    def run(*words, status=0):
        assert main([str(word) for word in words]) == status

    return run


@pytest.fixture(scope="session")
def example_warehouse(dateline, tmp_path_factory):
    """The path of the example crawl's warehouse. Copy it before you change it."""
    warehouse = tmp_path_factory.mktemp("example") / "warehouse"
    dateline("run", EXAMPLE_CRAWL, "--warehouse", warehouse)
    return warehouse
