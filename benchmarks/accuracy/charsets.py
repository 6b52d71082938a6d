"""How many real pages each way of turning bytes into text gets wrong, and its CPU time.

python -m benchmarks.accuracy.charsets EVAL_FOLDER

Each page is read with no HTTP header, as from a dump of `url` and `html`. The right text is the one
that a browser shows with the header. Peers that are not installed are left out.
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet as pq
from resiliparse.parse.encoding import detect_encoding
from w3lib.encoding import html_to_unicode

from udfs.content import as_text

SETS = ("text-*", "dates-*", "pagetype-*", "snippets-*", "sites")
# Of the pages that are not ASCII, one in so many is also read with a character cut.
CUT_EVERY = 10
_NO_EVIDENCE = re.compile("[\0-\x7f\ufffd\ufeff]+")
_BEFORE_A_TAG = re.compile(rb"[\x80-\xff]{2}(?=<)")


def decoders() -> dict[str, Callable[[bytes, str], str]]:
    found: dict[str, Callable[[bytes, str], str]] = {
        "Dateline": lambda body, url: as_text(body, None, url),
        "w3lib": lambda body, url: html_to_unicode(None, body, url=url)[1],
        "uchardet": lambda body, _: body.decode(detect_encoding(body, max_len=0), "replace"),
    }
    with suppress(ImportError):
        import chardet

        options = {"prefer_superset": True} if int(chardet.__version__.split(".")[0]) >= 7 else {}
        found[f"chardet {chardet.__version__}"] = lambda body, _: body.decode(
            chardet.detect(body, **options)["encoding"] or "utf-8", "replace"
        )
    with suppress(ImportError):
        from charset_normalizer import from_bytes

        found["charset-normalizer"] = lambda body, _: str(from_bytes(body).best() or "")
    with suppress(ImportError):
        from bs4.dammit import UnicodeDammit

        found["UnicodeDammit"] = lambda body, _: (
            UnicodeDammit(body, ["utf-8"], is_html=True).unicode_markup or ""
        )
    return found


def cases(folder: Path) -> Iterator[tuple[str, bytes, str, str]]:
    """The form, the bytes, the URL and the right text."""
    for path in sorted(path for name in SETS for path in folder.glob(f"{name}/pages.parquet")):
        batches = pq.ParquetFile(path).iter_batches(50, columns=["url", "html", "content_type"])
        for number, page in enumerate(row for batch in batches for row in batch.to_pylist()):
            body, url = page["html"], page["url"]
            text = html_to_unicode(page["content_type"], body, url=url)[1]
            yield "whole", body, url, text
            if number % CUT_EVERY == 0 and (pair := _BEFORE_A_TAG.search(body)):
                yield "cut", body[: pair.end() - 1] + body[pair.end() :], url, text


def is_right(found: str, text: str) -> bool:
    """Of the characters outside ASCII, one and a hundredth of the rest may be missing."""
    if found == text:
        return True
    got, wanted = (Counter(_NO_EVIDENCE.sub("", each)) for each in (found, text))
    allowed = 1 + wanted.total() / 100
    return (wanted - got).total() <= allowed and (got - wanted).total() <= allowed + 1


def main(folder: Path) -> None:
    peers, pages = decoders(), Counter[str]()
    wrong, seconds = Counter[tuple[str, str]](), dict.fromkeys(peers, 0.0)
    for form, body, url, text in cases(folder):
        pages[form] += 1
        for name, decode in peers.items():
            start = time.process_time()
            found = decode(body, url)
            seconds[name] += (time.process_time() - start) * (form == "whole")
            wrong[name, form] += not is_right(found, text)
    print(f"| | Wrong of {pages['whole']:,} | Wrong of {pages['cut']} cut | CPU ms a page |")
    print("| --- | --- | --- | --- |")
    for name in peers:
        each = 1000 * seconds[name] / pages["whole"]
        print(f"| {name} | {wrong[name, 'whole']} | {wrong[name, 'cut']} | {each:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
