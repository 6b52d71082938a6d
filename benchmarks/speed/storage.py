"""The size of `payloads` beside gzipped WARC of the same real pages.

python -m benchmarks.speed.storage EVAL_DIR WORK_DIR
"""

import argparse
import io
import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.runs import run_in_process
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES, PAYLOADS

# Whole sites, and the worst case for compression across pages: few pages from each site.
SETS = ("sites", "text-mixed")


def warc_bytes(dump: Path) -> int:
    out = io.BytesIO()
    writer = WARCWriter(out, gzip=True)
    for row in pq.read_table(dump).to_pylist():
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
        body = io.BytesIO(row["html"])
        record = writer.create_warc_record(row["url"], "response", body, http_headers=headers)
        writer.write_record(record)
    return out.tell()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    for name in SETS:
        dump, warehouse = args.eval_dir / name / "pages.parquet", args.work / f"storage-{name}"
        shutil.rmtree(warehouse, ignore_errors=True)
        run_in_process("ingest", dump, "--warehouse", warehouse)
        snapshot, warc = Snapshot.open(str(warehouse)), warc_bytes(dump)
        sizes = {
            t.name: sum(file.bytes for file in snapshot.files(t)) for t in (PAYLOADS, CAPTURES)
        }
        ratio = round(sizes["payloads"] / warc, 3)
        print(json.dumps({"set": name, **sizes, "warc_gz": warc, "payloads_over_warc": ratio}))


if __name__ == "__main__":
    main()
