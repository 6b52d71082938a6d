"""Tests that are too slow for CI, or need root and servers. Run them with `-m integration`."""

from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)  # before `-m` picks by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.integration)


@pytest.fixture(scope="session")
def work(request):
    """A folder in .pytest_cache. It keeps environments and jars for the next run, and the logs."""
    return request.config.cache.mkdir("integration")
