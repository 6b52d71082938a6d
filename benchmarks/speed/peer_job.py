"""The plain Spark job that Dateline replaces: trafilatura with metadata, then datasketch.

python -m benchmarks.speed.peer_job OUT_DIR DUMP...
"""

import re
import sys
from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import functions as F

from jobs.engine.session import Spark

BANDS, ROWS = 14, 9  # what datasketch chooses for a threshold of 0.7 with 128 hashes
_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("url", "title", "date", "text")),
        ("bands", pa.list_(pa.binary())),
    ]
)


def read_pages(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    from datasketch import MinHash
    from trafilatura import bare_extraction

    blank = MinHash(num_perm=128)
    for batch in batches:
        rows = []
        for row in batch.to_pylist():
            page = bare_extraction(row["html"], url=row["url"], with_metadata=True)
            if page and page.text:
                words = re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", page.text.lower())
                sketch = blank.copy()
                shingles = range(max(1, len(words) - 4))
                sketch.update_batch([" ".join(words[i : i + 5]).encode() for i in shingles])
                values = sketch.hashvalues
                bands = [values[i * ROWS : (i + 1) * ROWS].tobytes() for i in range(BANDS)]
                fields = {"title": page.title, "date": page.date, "text": page.text}
                rows.append({"url": row["url"], "bands": bands, **fields})
        yield pa.RecordBatch.from_pylist(rows, _SCHEMA)


def main(out: str, *dumps: str) -> None:
    # Dateline's own Spark settings, and batches small enough for whole pages.
    small = {"spark.sql.execution.arrow.maxRecordsPerBatch": "200"}
    spark = Spark(conf=small | {"spark.sql.parquet.columnarReaderBatchSize": "200"}).session
    spark.conf.set("spark.sql.shuffle.partitions", spark.sparkContext.defaultParallelism)
    ddl = "url string, title string, date string, text string, bands array<binary>"
    pages = spark.read.parquet(*dumps).select("url", "html").mapInArrow(read_pages, ddl).cache()
    bands = pages.select("url", F.posexplode("bands"))
    leaders = bands.groupBy("pos", "col").agg(F.min("url").alias("leader"))
    groups = bands.join(leaders, ["pos", "col"]).groupBy("url").agg(F.min("leader").alias("story"))
    pages.drop("bands").join(groups, "url").write.mode("overwrite").parquet(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
