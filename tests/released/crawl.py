"""The pages in `format1`, and how the release at commit 26133fb made that warehouse of them.

python tests/released/crawl.py /crawl   # with that commit on PYTHONPATH; then copy /crawl/warehouse
"""

import sys
from pathlib import Path

from tests.archives import gzipped, http, record
from tests.warehouses import write_dump

POST, WIRE = "https://post.example", "https://wire.example"
FERRY, FERRY_COPY, BRIDGE = f"{POST}/news/ferry", f"{WIRE}/item/17", "https://ribao.example/8.html"
PRIVATE = f"{POST}/private/"

FERRY_TEXT = (
    "The night ferry sailed again on Monday, after a winter in dry dock that cost the island far "
    "more than its council had planned. Every cabin had been sold by the end of February.",
    "Her captain said that the crossing was calm, and that the new engines burned a third less "
    "fuel. Farmers, who had sent their lambs by air since November, met the boat with a band.",
    "A second vessel is to follow in the autumn, provided that the harbour can be dredged in time.",
)
BRIDGE_TEXT = (
    "经过三年施工，横跨青河的新大桥今天上午正式通车，两岸居民的出行时间从一个小时缩短到十分钟。",
    "据建设单位介绍，大桥全长两千米，设有人行道和自行车道，夜间还将开启景观照明，方便市民散步。",
    "一位在渡口摆摊多年的老人说，渡船停航让他有些舍不得，但是孩子们上学终于不用再看天气了。",
)
PRIVATE_TEXT = (
    "The vault under the town hall holds the minutes of every closed meeting since the war, and "
    "the clerk keeps its only key. Members may read them, but may not take notes.",
    "A request to open the vault was turned down in January, for reasons that were not given.",
)


def page(title, day, paragraphs, link=""):
    body = "".join(f"<p>{text}</p>" for text in paragraphs)
    return (
        f'<html><head><meta charset="utf-8"><title>{title}</title></head><body><article>'
        f'<h1>{title}</h1><time datetime="{day}T09:00:00Z">{day}</time>{body}</article>'
        f'<nav><a href="{link or "/"}">More</a></nav></body></html>'
    )


def write_first(path):
    ferry = page("Night ferry sails again", "2024-03-04", FERRY_TEXT, f"{PRIVATE}vault")
    private = page("Inside the vault", "2024-02-01", PRIVATE_TEXT)
    on = "2024-03-05T10:00:00Z"
    records = [
        record("request", FERRY, b"GET /news/ferry HTTP/1.1\r\n\r\n", on),
        record("response", FERRY, http(ferry.encode()), on, WARC_Record_ID="<urn:ferry>"),
        record("response", f"{PRIVATE}vault", http(private.encode()), on),
        record("response", f"{POST}/late", http(b"<p>Undated"), "soon"),
        record("revisit", FERRY, http(), "2024-03-09T10:00:00Z", WARC_Refers_To="<urn:ferry>"),
    ]
    path.write_bytes(gzipped(records))
    return path


def write_second(path):
    pages = [
        (FERRY_COPY, page("Island ferry is back", "2024-03-06", FERRY_TEXT, FERRY), "2024-03-07"),
        (BRIDGE, page("青河大桥正式通车", "2023-10-01", BRIDGE_TEXT), "2024-03-07"),
    ]
    return write_dump(path, pages)


if __name__ == "__main__":
    from dateline.cli import main

    folder = Path(sys.argv[1])
    at = ["--warehouse", str(folder / "warehouse")]
    main(["run", str(write_first(folder / "first.warc.gz")), "--batch", "first", *at])
    main(["run", str(write_second(folder / "second.parquet")), "--batch", "second", *at])
    main(["exclude", PRIVATE, *at])
