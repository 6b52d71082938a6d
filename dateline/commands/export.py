"""`dateline export`. Excluded pages are left out of everything, the archive's own tables too."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

import duckdb
import pyarrow as pa

from dateline.export.files import Output
from dateline.export.views import exporting
from dateline.export.warc import write_warc
from dateline.queries import batches, on_latest
from dateline.search.command import FILTERS, add_search_arguments, given_in
from jobs.warehouse.errors import DatelineError, WrongUse
from jobs.warehouse.snapshot import Snapshot
from schemas.catalog import PUBLIC_TABLES

_FORMATS = {"warc": ("warc",), "corpus": ("jsonl", "parquet")}
_TABLE_FORMATS = ("parquet", "csv", "jsonl")
_NAMES = ", ".join([*sorted(PUBLIC_TABLES), *_FORMATS])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("what", metavar="WHAT", help=f"an SQL query, or one of: {_NAMES}")
    parser.add_argument(
        "--output",
        required=True,
        metavar="PATH",
        help="its ending sets the format: .parquet, .csv, .jsonl or .warc, and .gz or .zst after "
        "the last three; for a corpus, a folder takes a Markdown file for each story",
    )
    parser.add_argument("--where", metavar="SQL", help="only the rows, or copies, that meet this")
    parser.add_argument(
        "--pick", choices=("fullest", "origin"), help="which copy a corpus takes (default: fullest)"
    )
    parser.add_argument(
        "--markdown", action="store_true", help="add each text as Markdown to a corpus's records"
    )
    add_search_arguments(parser)


def run(args: Namespace) -> None:
    if args.what not in (*PUBLIC_TABLES, *_FORMATS) and not args.what.split()[1:]:
        raise WrongUse(f"Cannot export {args.what!r}. Give an SQL query, or one of: {_NAMES}.")
    if args.what != "corpus" and (args.pick or args.markdown or _is_a_search(args)):
        raise WrongUse(
            "Words, filters, --pick and --markdown are for `export corpus`. Put a query in quotes."
        )
    if args.what == "warc" and args.where:
        raise WrongUse("`export warc` writes the whole archive, and takes no --where.")
    output = _output(args)
    write = {"corpus": _export_corpus, "warc": _export_warc}.get(args.what, _export_rows)
    try:
        written = on_latest(args.warehouse, partial(write, args, output))
    except duckdb.Error as error:
        raise DatelineError(f"The export failed: {error}") from error
    print(f"Wrote {args.output} ({written})")


def _output(args: Namespace) -> Output:
    formats = _FORMATS.get(args.what, _TABLE_FORMATS)
    output = Output.at(args.output, formats)
    is_folder = args.output.endswith("/") or not PurePosixPath(output.path).suffix
    if output.format is None and not (args.what == "corpus" and is_folder):
        endings = " or ".join(f".{name}" for name in formats)
        folder = ", or with / for a folder of Markdown files" if args.what == "corpus" else ""
        raise WrongUse(
            f"To export this, end --output with {endings}{folder}. "
            "Any ending but .parquet may have .gz or .zst after it."
        )
    return output


def _export_rows(args: Namespace, output: Output, snapshot: Snapshot) -> str:
    with exporting(snapshot, f"{args.what} {args.where}") as connection:
        rows = connection.sql(f"from {args.what}" if args.what in PUBLIC_TABLES else args.what)
        if rows is None:
            raise WrongUse(
                "That statement gives no rows to export. Give a query, such as a select."
            )
        output.write_rows(batches(rows.filter(args.where) if args.where else rows))
    return _size(output)


def _export_warc(args: Namespace, output: Output, snapshot: Snapshot) -> str:
    with exporting(snapshot, "captures records") as connection:
        write_warc(connection, snapshot, output)
    return _size(output)


def _export_corpus(args: Namespace, output: Output, snapshot: Snapshot) -> str:
    from dateline.export.corpus import as_documents, corpus
    from dateline.export.picking import picked_copies

    story_ids, count = None, 0
    if _is_a_search(args):
        from dateline.search.report import checked_index
        from dateline.search.request import Search

        search = Search.parse(given_in(args))
        story_ids = checked_index(snapshot, args.warehouse, search).find(search).story_ids()

    def counted(found: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
        nonlocal count
        for batch in found:
            count += len(batch)
            yield batch

    with exporting(snapshot, f"stories {args.where}") as connection:
        picked = picked_copies(connection, snapshot, story_ids, args.where, args.pick or "fullest")
        records = corpus(snapshot, picked)
        records = pa.RecordBatchReader.from_batches(records.schema, counted(records))
        if output.format is None or args.markdown:
            from dateline.export import markdown  # it loads the HTML reader
        if output.format is None:
            markdown.write_folder(snapshot, records, output)
        else:
            records = markdown.with_markdown(snapshot, records) if args.markdown else records
            output.write_rows(as_documents(records) if output.format == "jsonl" else records)
    return f"{count:,} {'story' if count == 1 else 'stories'}"


def _is_a_search(args: Namespace) -> bool:
    return any(getattr(args, name) for name in ("words", *FILTERS))


def _size(output: Output) -> str:
    return f"{output.filesystem.get_file_info(output.path).size:,} bytes"
