"""Opening a location on S3, tried on a server of the test's own."""

import pickle
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jobs.warehouse.store import Store

COPY_SECONDS = 6  # twice as long as Arrow waits unless it is told otherwise


class SlowFirstCopy(BaseHTTPRequestHandler):
    def do_PUT(self):
        self.server.copies.append((self.path, self.headers["Authorization"]))
        if len(self.server.copies) == 1:
            time.sleep(COPY_SECONDS)
        body = b"<CopyObjectResult><ETag>1</ETag></CopyObjectResult>"
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def s3(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowFirstCopy) as server:
        server.copies = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_slow_copy_is_waited_for_and_not_sent_again(s3):
    options = f"region=eu-west-1&scheme=http&endpoint_override=127.0.0.1:{s3.server_port}"
    opened = Store.at(f"s3a://writer:secret@lake/w?{options}")
    store = pickle.loads(pickle.dumps(opened))  # as an executor gets it

    store.filesystem.copy_file(store.full("staged"), store.full("published"))

    assert [path for path, _ in s3.copies] == ["/lake/w/published"]
    signature = s3.copies[0][1]
    assert "Credential=writer/" in signature
    assert "/eu-west-1/s3/" in signature
