import gzip
import socket
import threading
from io import BytesIO
from urllib.parse import quote

import pytest
import uvicorn
from fastapi import FastAPI
from fastapi.testclient import TestClient
from warcio import StatusAndHeaders, WARCWriter

from dateline.replay.routes import replay_router
from jobs.warehouse.snapshot import Snapshot
from tests.warehouses import write_dump
from udfs.ingest.warc_records import sha1_digest

HTML = {"Content-Type": "text/html"}
RISKY = {"Set-Cookie": "a=b", "Refresh": "0; url=/x", "Location": "/x", "Link": "</x>; rel=preload"}
# Everything that it asks for is on the server that replays it, but outside the archive.
PRYING = b"""<link rel=stylesheet href=/private.css><img src=/private.png>
<iframe src=/private></iframe><script>document.title = "ran"; fetch("/private")</script>
<meta http-equiv=refresh content="0; url=/private"><p>Prying</p>"""

PLAIN_CSS = b"@import 'more.css'; p{color:green}"
FRAMES = (
    b"<frameset cols='50%,*'><frame name=menu src=menu><frame name=main src=/zipped></frameset>"
)
MENU = b"<base target=main><a href=/unzipped>Sibling</a> <a href=/unzipped target=_top>Top</a>"
LINKS = b"""<meta name=viewport content="width=device-width"><link rel=stylesheet href=plain.css>
<p>Links</p><a href="mailto:a@a.example">Mail</a> <a href="javascript:go()">Script</a>
<a href=/zipped target=other>Window</a> <a href=/unzipped target=inner>Inner</a>
<a href=never>Never</a><iframe name=inner src=/zipped></iframe><div style="height:3000px"></div>"""
CSS, ZIP = {"Content-Type": "text/css"}, {"Content-Type": "application/zip"}
FIXED_MENU = b"""<nav style="position:fixed;top:0;left:0"><a href=#part>Menu</a></nav>
<a href=/zipped style="position:fixed;bottom:0;left:0">Foot</a>
<div style="height:2000px"></div><h2 id=part>Part</h2><div style="height:2000px"></div>"""
DOWNLOADS = (
    b"<a href=data.zip>Data</a><iframe src=data.zip></iframe><iframe src=paper.pdf></iframe>"
)
# Some have a backslash or a letter for their second byte.
WORDS = {"gbk": "苹果丰收", "big5": "許功蓋", "shift_jis": "表示ソフト"}


def in_encoding(encoding, word):
    """A page whose links have queries, which one crawler sent as a browser and one in UTF-8."""
    html = f"<meta charset={encoding}><h1>{word}</h1><a href='?q={word}'>Browser</a>"
    html += f"<a href='?u={word}'>UTF-8</a><a href='{encoding}/{word}'>Path</a>"
    sent = quote(word.encode(encoding), safe="\\[]{}|@^`")
    yield f"/x/{encoding}", 1, 200, HTML, html.encode(encoding)
    labelled = {"Content-Type": f"text/html; charset={encoding}"}
    ends = {"Browser": f"?q={sent}", "UTF-8": f"?u={quote(word)}", "Path": f"/{quote(word)}"}
    for name, end in ends.items():
        yield f"/x/{encoding}{end}", 1, 200, labelled, f"<h1>{word} {name}</h1>".encode(encoding)


# Path, month of 2020, status, headers, body.
RESPONSES = [
    ("/", 1, 200, HTML | RISKY, b"<link rel=stylesheet href=s.css><a href=old>January</a>"),
    ("/", 3, 301, {"Location": "https://www.a.example/"}, b""),
    ("/", 6, 200, HTML, b"<p>June"),
    ("/s.css", 1, 200, {"Content-Type": "text/css"}, b"a{color:green;background:url(i.svg)}"),
    (
        "/i.svg",
        1,
        200,
        {"Content-Type": "image/svg+xml"},
        b"<svg xmlns='http://www.w3.org/2000/svg'/>",
    ),
    ("/zipped", 1, 200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(b"<p>Zipped", mtime=0)),
    ("/unzipped", 1, 200, HTML | {"Content-Encoding": "gzip"}, b"<p>Unzipped"),
    ("/a%2Fb?q=%20&r", 1, 200, {"Content-Type": "text/html; charset=gbk"}, "<p>苹果".encode("gbk")),
    ("/old", 1, 301, {"Location": "/older"}, b""),
    ("/older", 1, 302, {"Location": "/zipped"}, b""),
    ("/away", 1, 302, {"Location": "https://live.example/"}, b""),
    ("/loop", 1, 302, {"Location": "/pool"}, b""),
    ("/pool", 1, 302, {"Location": "/loop"}, b""),
    ("/missing", 1, 404, HTML, b"<p>No such page"),
    ("/prying", 1, 200, HTML, PRYING),
    ("/x/moved", 1, 200, HTML, b"<p>Before"),
    ("/x/moved", 3, 307, {"Location": "/zipped"}, b""),
    ("/x/moved", 6, 200, HTML, b"<p>Back again"),
    ("/x/twice", 1, 200, HTML, b"<p>One"),
    ("/x/twice", 1, 200, HTML, b"<p>Two"),
    ("/x/frames", 1, 200, HTML, FRAMES),
    ("/x/menu", 1, 200, HTML, MENU),
    ("/x/links", 1, 200, HTML, LINKS),
    ("/x/plain.css", 1, 200, {"Content-Type": "text/plain"}, PLAIN_CSS),
    ("/x/more.css", 1, 200, {}, b"p{font-style:italic}"),
    ("/y/late", 12, 200, HTML, b"<link rel=stylesheet href=s.css><p>Late</p><a href=/>Home</a>"),
    ("/y/s.css", 1, 200, CSS, b"p{color:green}"),
    ("/y/s.css", 12, 503, HTML, b"<p>Busy"),
    ("/y/to-late", 1, 301, {"Location": "late"}, b""),
    ("/y/there", 1, 302, {"Location": "back"}, b""),
    ("/y/there", 6, 200, HTML, b"<p>There"),
    ("/y/back", 1, 302, {"Location": "there"}, b""),
    ("/y/fixed", 1, 200, HTML, FIXED_MENU),
    ("/y/downloads", 1, 200, HTML, DOWNLOADS),
    ("/y/data.zip", 1, 200, ZIP, b"PK\x03\x04"),
    ("/y/paper.pdf", 1, 200, {"Content-Type": "application/pdf"}, b"%PDF-1.4\n"),
    ("/web/2019/http://a.example/", 1, 200, HTML, b"<p>From another archive"),
    ("/y/untyped", 1, 200, {}, b"<!doctype html><html><p>Untyped"),
    ("/y/Tide:Table_%28May%29", 1, 200, HTML, b"<p>Tides"),
    ("/y/Tide:Table_%28May%29", 2, 503, HTML, b"<p>Busy"),
    ("/y/Tide:Table_%28May%29", 3, 302, {"Location": "/"}, b"Moved"),
    ("/y/Tide:Table_%28May%29", 4, 200, HTML, b"<p>Tides"),
    ("/y/Tide:Table_%28May%29", 5, 200, HTML, b"<p>New tides"),
    *(response for pair in WORDS.items() for response in in_encoding(*pair)),
]


def write_warc(path, responses=(), revisits=()):
    """`revisits` are months in which the front page was as in January."""
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for name, month, status, headers, body in responses:
            http = StatusAndHeaders(f"{status} X", list(headers.items()), protocol="HTTP/1.1")
            fields = {"warc_headers_dict": {"WARC-Date": f"2020-{month:02}-01T00:00:00Z"}}
            url, payload = f"http://a.example{name}", BytesIO(body)
            record = writer.create_warc_record(
                url, "response", payload, http_headers=http, **fields
            )
            writer.write_record(record)
        for month in revisits:
            fields = {"warc_headers_dict": {"WARC-Date": f"2020-{month:02}-01T00:00:00Z"}}
            original = (sha1_digest(RESPONSES[0][-1]), "http://a.example/", "2020-01-01T00:00:00Z")
            writer.write_record(writer.create_revisit_record(original[1], *original, **fields))
    return path


@pytest.fixture(scope="session")
def archive(dateline, tmp_path_factory):
    """Indexed twice: a revisit comes a batch before its original."""
    folder = tmp_path_factory.mktemp("replay")
    dump = write_dump(folder / "untimed.parquet", [("http://b.example/", "<p>Untimed", None)])
    revisit = write_warc(folder / "revisit.warc.gz", revisits=[9])
    for inputs in ([dump, revisit], [write_warc(folder / "site.warc.gz", RESPONSES)]):
        dateline("ingest", *inputs, "--warehouse", folder / "warehouse")
        dateline("index", "--warehouse", folder / "warehouse")
    return folder / "warehouse"


@pytest.fixture(scope="session")
def app_of():
    def make(warehouse):
        app = FastAPI()
        app.include_router(replay_router(lambda: Snapshot.open(str(warehouse))))
        return app

    return make


@pytest.fixture
def client(app_of, archive):
    return TestClient(app_of(archive), follow_redirects=False)


@pytest.fixture(scope="module")
def server(app_of, archive):
    """Its origin, and the paths that it has been asked for."""
    app, asked = app_of(archive), []

    async def recording(scope, receive, send):
        asked.append(scope["path"])
        await app(scope, receive, send)

    running = uvicorn.Server(uvicorn.Config(recording, lifespan="off", log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", asked
        running.should_exit = True
        thread.join()
