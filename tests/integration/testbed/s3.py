"""An S3 server: SeaweedFS's `weed`, which must be on PATH."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyarrow import fs

from benchmarks.servers import LOOPBACK, free_port, is_listening, server, wait_until

KEY, SECRET, REGION, BUCKET = "check", "check-secret", "us-east-1", "crawls"


@contextmanager
def s3_server(work: Path) -> Iterator[int]:
    """Its port. This process, and those that it starts, take s3:// to mean this server."""
    (work / "s3").mkdir(exist_ok=True)
    identity = {
        "name": KEY,
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (work / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = {part: free_port() for part in ("master", "volume", "filer", "s3")}
    weed = [
        *("weed", "server", "-s3", f"-dir={work / 's3'}", f"-s3.config={work / 's3.json'}"),
        *(f"-ip={LOOPBACK}", f"-ip.bind={LOOPBACK}", "-master.telemetry=false"),
        *("-master.volumeSizeLimitMB=512", "-volume.max=50", "-s3.port.iceberg=0"),
        *(f"-{part}.port={port}" for part, port in ports.items()),
        *(f"-{part}.port.grpc={free_port()}" for part in ports),
    ]
    os.environ |= {
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": REGION,
        "AWS_DEFAULT_REGION": REGION,
        "AWS_ENDPOINT_URL": f"http://{LOOPBACK}:{ports['s3']}",
    }
    with server(weed, work / "weed.log"):
        wait_until(lambda: is_listening(ports["s3"]), "the S3 server")
        _client().create_dir(BUCKET)
        yield ports["s3"]


def upload(files: Iterable[Path], folder: str) -> str:
    for file in files:
        fs.copy_files(str(file), f"{BUCKET}/{folder}/{file.name}", destination_filesystem=_client())
    return f"s3://{BUCKET}/{folder}"


def _client() -> fs.S3FileSystem:
    endpoint = os.environ["AWS_ENDPOINT_URL"]
    return fs.S3FileSystem(endpoint_override=endpoint, region=REGION, allow_bucket_creation=True)
