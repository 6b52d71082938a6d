"""A running `dateline serve`, and a headless Chromium to visit it with."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# With none on PATH, Playwright takes its own.
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS)), None)
_QUIET = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)


@contextmanager
def serving(warehouse, *flags):
    """Gives the server's address, which ends in a slash."""
    command = [sys.executable, "-m", "dateline", "serve", "--port", "0", "--warehouse", warehouse]
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
