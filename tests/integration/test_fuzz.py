"""Read broken pages, and tag and compare their texts, under AddressSanitizer.

It runs for FUZZ_MINUTES (60) from FUZZ_SEED (0), and needs gcc. It stops at a crash, a leak or a
hang, and leaves that page as fuzz/page.html in the work folder.
"""

import ctypes
import faulthandler
import gc
import os
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from tests.integration.testbed.calls import call_command

ROOT = Path(__file__).parents[2]
SOURCES = sorted((ROOT / "udfs/compiled").glob("*.pyx"))
URL = "https://harbour.example/news/ferry"
HANG_SECONDS = 20
# Every so many pages, one is read so many times over, which must not take more memory.
LEAK_EVERY, LEAK_READINGS = 100, 20


def build(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    flags = ["-O1", "-g", "-shared", "-fPIC", "-fwrapv", "-fsanitize=address"]
    headers = f"-I{sysconfig.get_path('include')}"
    for source in SOURCES:
        in_c, built = work / f"{source.stem}.c", work / f"{source.stem}.so"
        subprocess.run([sys.executable, "-m", "cython", source, "-o", in_c], check=True)
        subprocess.run(["gcc", *flags, headers, in_c, "-o", built], check=True)


def fuzz(work: Path, minutes: float, first_seed: int) -> None:
    import udfs.compiled

    udfs.compiled.__path__ = [str(work)]
    from tests.udfs.extract.soup import soup
    from udfs.context.read import read_context
    from udfs.extract.model import PageRefused
    from udfs.extract.read import read_page
    from udfs.group.comparison import compare_texts
    from udfs.group.signatures import signature
    from udfs.overlap.tokens import tokenize

    def read(page: bytes) -> None:
        text = read_page(page, URL).text
        for language in ("en", "zh"):
            read_context(text, language=language)
        signature(text)
        compare_texts(tokenize(text), tokenize(page.decode(errors="surrogateescape")))

    allocated = ctypes.CDLL(None)["__sanitizer_get_current_allocated_bytes"]
    allocated.restype = ctypes.c_size_t

    def held_after(page: bytes, readings: int) -> int:
        for _ in range(readings):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            with suppress(PageRefused):
                read(page)
        if readings > 1:
            sys._clear_type_cache()  # it holds on to the names that were looked up
            gc.collect()
        return allocated()

    end = time.monotonic() + 60 * minutes
    for pages, seed in enumerate(count(first_seed), 1):
        (work / "page.html").write_bytes(page := soup(seed))
        held_after(page, 1)
        if pages % LEAK_EVERY == 0:
            # Caches fill and free lists settle, but a leak goes on in every round.
            held = [held_after(page, LEAK_READINGS) for _ in range(4)]
            if all(held[n + 1] - held[n] >= 16 * LEAK_READINGS for n in range(3)):
                raise SystemExit(f"Page {seed} leaks: {held} bytes")
        if time.monotonic() > end:
            print(f"{pages:,} pages in {minutes:g} minutes: no crash, leak or hang")
            return


def test_broken_pages_cause_no_crash_leak_or_hang(work):
    build(folder := work / "fuzz")
    # With C++'s library too, or the sanitizer cannot follow its exceptions.
    asks = (["gcc", f"-print-file-name={name}"] for name in ("libasan.so", "libstdc++.so.6"))
    libraries = " ".join(subprocess.check_output(ask, text=True).strip() for ask in asks)
    # Python frees little at exit, so the sanitizer's own search for leaks would find thousands.
    env = {"LD_PRELOAD": libraries, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONMALLOC": "malloc"}
    minutes, seed = float(os.getenv("FUZZ_MINUTES", "60")), int(os.getenv("FUZZ_SEED", "0"))
    command = call_command(sys.executable, fuzz, folder, minutes, seed)
    subprocess.run(command, cwd=ROOT, env=os.environ | env, check=True)
