"""CPU time for a story's context: python -m benchmarks.speed.context_stories WORK WAREHOUSE

It times `read_context`, and the functions that the stage's workers run on Arrow batches, on a
sample of a warehouse's stories. Each measurement has a new process and reads each story once, so no
cache has seen the text. With `--against COMMIT`, that commit runs at the same time.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

_SAMPLE = """
    select story_id, article_id, url, published_year::int as published_year, title, text, language,
           published_date, published_at, published_offset, 0::bigint as fingerprint
    from read_parquet(?, hive_partitioning = true)
    where is_origin and language = ? order by hash(article_id) limit ?
"""


def read_each(stories: pa.Table) -> None:
    from udfs.context.read import read_context

    for story in stories.to_pylist():
        given = {"language": story["language"], "title": story["title"]}
        read_context(story["text"], published_at=story["published_date"], **given)


def read_batches(stories: pa.Table) -> None:
    from udfs.context.rows import finish_stories, read_stories

    for _ in finish_stories({}, read_stories("default", None, stories.to_batches())):
        pass


FUNCTIONS = {"read_context": read_each, "batches": read_batches}


def time_function(name: str, sample: str) -> None:
    """This runs with either commit's code on the path. The first story pays for the loading."""
    stories = pq.read_table(sample)
    started = time.process_time()
    FUNCTIONS[name](stories.slice(0, 1))
    loaded = time.process_time()
    FUNCTIONS[name](stories.slice(1))
    each = 1000 * (time.process_time() - loaded) / max(1, len(stories) - 1)
    print(json.dumps({"loading_seconds": round(loaded - started, 2), "ms_a_story": round(each, 2)}))


def compare(name: str, sample: Path, versions: dict[str, Path]) -> dict[str, dict[str, float]]:
    call = "import runpy, sys; runpy.run_path(sys.argv[1])['time_function'](*sys.argv[2:])"
    running = {
        version: subprocess.Popen(
            [sys.executable, "-c", call, __file__, name, sample],
            cwd=code,
            env=os.environ | {"PYTHONPATH": str(code), "OPENBLAS_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
        )
        for version, code in versions.items()
    }
    return {version: json.loads(process.communicate()[0]) for version, process in running.items()}


def main() -> None:
    from benchmarks.runs import ROOT, unpack_commit  # not in the timed processes

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("--stories", type=int, default=1500, help="of each language")
    parser.add_argument("--against", metavar="COMMIT")
    given = parser.parse_args()
    work = given.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    versions = {"this": ROOT}
    if given.against:
        versions["other"] = unpack_commit(given.against, work)
    for language in ("en", "zh"):
        values = [f"{given.warehouse}/articles/*/*.parquet", language, given.stories]
        stories = duckdb.sql(_SAMPLE, params=values).to_arrow_table()
        pq.write_table(stories, sample := work / f"stories-{language}.parquet")
        for name in FUNCTIONS:
            found = compare(name, sample, versions)
            line = {"language": language, "stories": len(stories), "function": name, **found}
            if given.against:
                line["ratio"] = round(found["other"]["ms_a_story"] / found["this"]["ms_a_story"], 2)
            print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
