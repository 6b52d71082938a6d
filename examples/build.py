"""Build examples/crawl from examples/sources: `python -m examples.build`."""

import hashlib
import mimetypes
import tomllib
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from warcio import StatusAndHeaders, WARCWriter

SOURCES = Path(__file__).parent / "sources"
CRAWL_TIME = datetime(2024, 12, 2, 9, tzinfo=UTC)
HTML = "text/html; charset=utf-8"

Settings = dict[str, Any]


@dataclass(frozen=True)
class Response:
    url: str
    fetched_at: datetime
    body: bytes
    content_type: str = HTML
    status: int = 200
    location: str | None = None
    in_dump: bool = False


def build(folder: Path) -> None:
    files = sorted(SOURCES.glob("*/site.toml"))
    sites = {file.parent.name: tomllib.loads(file.read_text("utf-8")) for file in files}
    crawl = [response for name in sites for response in responses(name, sites)]
    crawl.sort(key=lambda response: (response.fetched_at, response.url))
    folder.mkdir(exist_ok=True)
    write_dump(folder / "pages.parquet", [response for response in crawl if response.in_dump])
    write_warc(folder / "sites.warc.gz", [response for response in crawl if not response.in_dump])


def responses(name: str, sites: dict[str, Settings]) -> Iterator[Response]:
    site = sites[name]
    origin = site["origin"]
    template = _templates().get_template(f"{name}/page.html")
    # A former post is what an address showed for a while. No other page lists it.
    written = [*site["posts"].values(), *site.get("former_posts", [])]
    posts = [post | {"text": text_of(post, sites)} for post in written]
    encoding = site.get("encoding", "utf-8")
    page_type = HTML if encoding == "utf-8" else "text/html"  # old servers leave it to the page
    for page in [*posts, *site.get("lists", [])]:
        listed = [site["posts"][post] for post in page.get("posts", [])]
        html = template.render(site=site, page=page, posts=listed).encode(encoding)
        for time in page.get("fetched", [CRAWL_TIME]):
            url = origin + page["path"]
            yield Response(url, time, html, page_type, in_dump=site["input"] == "dump")
    for file in (SOURCES / name).iterdir():
        if file.suffix in (".css", ".svg"):
            body, kind = file.read_text("utf-8").encode(), mimetypes.types_map[file.suffix]
            yield Response(f"{origin}/{file.name}", CRAWL_TIME, body, kind)
    for other in site.get("responses", []):
        status, location = other["status"], other.get("location")
        body = f"<h1>{HTTPStatus(status).phrase}</h1>".encode()
        yield Response(origin + other["path"], CRAWL_TIME, body, HTML, status, location)


def text_of(post: Settings, sites: dict[str, Settings]) -> str:
    """The post's own text, then what it reprints, with paragraphs cut and words changed."""
    text: str = post.get("text", "")
    if reprint := post.get("reprint"):
        site, name = reprint["of"].split("/")
        original = enumerate(sites[site]["posts"][name]["text"].splitlines(keepends=True))
        text += "".join(line for i, line in original if i not in reprint.get("cut", []))
        for old, new in reprint.get("edits", {}).items():
            text = text.replace(old, new)
    return text


def write_dump(path: Path, crawl: list[Response]) -> None:
    rows = [{"url": r.url, "html": r.body.decode(), "fetched_at": r.fetched_at} for r in crawl]
    pq.write_table(pa.Table.from_pylist(rows), path)


def write_warc(path: Path, crawl: list[Response]) -> None:
    """A body that a URL has served before is written as a revisit, as crawlers do."""
    originals: dict[tuple[str, bytes], Any] = {}
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=True)
        for response in crawl:
            url, time = response.url, f"{response.fetched_at:%Y-%m-%dT%H:%M:%SZ}"
            record_id = uuid.UUID(bytes=hashlib.sha256(f"{time}{url}".encode()).digest()[:16])
            fields = {"WARC-Date": time, "WARC-Record-ID": f"<{record_id.urn}>"}
            headers = {"http_headers": _http_headers(response), "warc_headers_dict": fields}
            if original := originals.get((url, response.body)):
                digest, first_time = original["WARC-Payload-Digest"], original["WARC-Date"]
                record = writer.create_revisit_record(url, digest, url, first_time, **headers)
            else:
                body = BytesIO(response.body)
                record = writer.create_warc_record(url, "response", body, **headers)
                originals[url, response.body] = record.rec_headers
            writer.write_record(record)


def _http_headers(response: Response) -> StatusAndHeaders:
    headers = [("Content-Type", response.content_type), ("Content-Length", str(len(response.body)))]
    if response.location:
        headers.append(("Location", response.location))
    status = f"{response.status} {HTTPStatus(response.status).phrase}"
    return StatusAndHeaders(status, headers, protocol="HTTP/1.1")


def _templates() -> Environment:
    templates = Environment(loader=FileSystemLoader(SOURCES), autoescape=True)
    templates.filters.update(
        english=lambda day: f"{day.day} {day:%B %Y}",
        chinese=lambda day: f"{day.year}年{day.month}月{day.day}日",
        paragraphs=lambda text: Markup("\n".join(f"<p>{line}</p>" for line in text.splitlines())),
    )
    return templates


if __name__ == "__main__":
    build(Path(__file__).parent / "crawl")
