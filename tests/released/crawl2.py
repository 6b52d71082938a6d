"""The pages in `format2`, and how the release at commit 63752f4 made that warehouse of them.

python tests/released/crawl2.py /crawl   # with that commit on PYTHONPATH; copy /crawl/warehouse
"""

import sys
from pathlib import Path

from tests.archives import article, gzipped, http, record
from tests.released import crawl
from tests.released.crawl import BRIDGE, BRIDGE_TEXT, FERRY, FERRY_COPY, FERRY_TEXT, POST, page

SUBJECTS = ("library", "swimming pool", "market hall", "windmill", "pier", "observatory")
NOTES = [f"https://notes.example/{subject.replace(' ', '-')}" for subject in SUBJECTS]
OLD_FERRY = f"{POST}/ferry"
EXCLUDED = "https://mirror.example/"
LATE = "https://late.example/lighthouse"
EDIT = "The harbour master added on Friday that winter fares will stay as they were last year."


def response(url, html, day):
    body = html if isinstance(html, bytes) else html.encode()
    return record("response", url, http(body), f"{day}T10:00:00Z")


def note(number):
    """Undated, with words of its own and a link to the post before."""
    words = " ".join(f"{SUBJECTS[number].split()[0]}{count}" for count in range(60))
    before = f'<a rel="prev" href="{NOTES[number - 1] if number else OLD_FERRY}">Earlier</a>'
    ending = f"<p>Its visitors signed as {words}, and left.</p></article><nav>{before}</nav>"
    return article(SUBJECTS[number]).replace(b"</article>", ending.encode())


def write_first(path):
    item = f"<item><link>{NOTES[2]}</link><pubDate>Wed, 06 Mar 2024 08:00:00 GMT</pubDate></item>"
    moved = http(status="301 Moved Permanently", Location=FERRY)
    records = [
        *(response(url, note(number), "2024-03-08") for number, url in enumerate(NOTES)),
        response(
            "https://notes.example/feed", f"<rss><channel>{item}</channel></rss>", "2024-03-08"
        ),
        response(f"{EXCLUDED}1", page("Ferry back", "2024-03-07", FERRY_TEXT), "2024-03-08"),
        record("response", OLD_FERRY, moved, "2024-03-08T10:00:00Z"),
    ]
    path.write_bytes(crawl.write_first(path).read_bytes() + gzipped(records))
    return path


def write_second(path):
    edited = page("Night ferry sails again", "2024-03-04", (*FERRY_TEXT, EDIT))
    copy = page("Island ferry is back", "2024-03-06", FERRY_TEXT, FERRY)
    records = [
        response(FERRY, edited, "2024-03-15"),
        response(FERRY_COPY, copy, "2024-03-15"),
        response(BRIDGE, page("青河大桥正式通车", "2023-10-01", BRIDGE_TEXT), "2024-03-15"),
    ]
    path.write_bytes(gzipped(records))
    return path


def write_late(path):
    path.write_bytes(gzipped([response(LATE, article("lighthouse"), "2024-03-16")]))
    return path


if __name__ == "__main__":
    import jobs.pipeline.runner
    import jobs.stages.context
    from dateline.cli import main

    # As in a large warehouse, which keeps every private table.
    jobs.pipeline.runner._FOLLOWED_BYTES = 0
    # WordNet's whole list of senses would be most of the folder.
    some_senses = jobs.stages.context.synset_rows()[:100]
    jobs.stages.context.synset_rows = lambda: some_senses

    folder = Path(sys.argv[1])
    at = ["--warehouse", str(folder / "warehouse")]
    first, second = write_first(folder / "first.warc.gz"), write_second(folder / "second.warc.gz")
    main(["run", str(first), "--batch", "first", "--keep-history", "36500", *at])
    main(["exclude", EXCLUDED, "--yes", *at])
    main(["run", str(second), "--batch", "second", *at])
    # The later stages have yet to see this file, so the journal is not empty.
    main(["ingest", str(write_late(folder / "late.warc.gz")), "--batch", "second", *at])
