"""Checking the input files before any work, and cutting them into splits."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pyarrow as pa
import zstandard

from jobs.stages.ingest import splits
from jobs.stages.ingest.inputs import InputFile, first_few
from jobs.stages.ingest.splits import HEAD_BYTES, Dump, Split
from jobs.stages.ingest.storage import StorageFailed, open_input
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.store import REQUESTS_AT_ONCE
from schemas.kept import KEPT_TYPES, kept_type
from udfs.ingest import file_kinds as kinds
from udfs.ingest.csv_rows import csv_header
from udfs.ingest.dump_layout import (
    LayoutError,
    column_named,
    dump_layout,
    with_inner_columns,
)
from udfs.ingest.entries import HTML_START
from udfs.ingest.json_lines import json_sample
from udfs.ingest.wacz import archives_in
from udfs.ingest.warc_files import unpacked_head

# Before compression. A task then takes a few seconds.
SPLIT_BYTES = 256 << 20
_SAMPLE_BYTES = 256 << 10
_LONGEST_SAMPLE_LINE = 32 << 20
# A browser's folder of a page's frames and images, and wget's copy of a page before it was changed.
_BELONGS_TO_A_PAGE = re.compile(r"_files/|\.orig$")
_BAD_BYTES = (
    *(OSError, ValueError, EOFError, pa.ArrowException),
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError),
)


@dataclass(frozen=True)
class ReadOptions:
    """How the user asked for the input to be read."""

    columns: Mapping[str, str] = field(default_factory=dict)  # by role
    keep: Mapping[str, str] = field(default_factory=dict)  # by the name to keep each under
    base_url: str | None = None

    def stamp(self, file: InputFile) -> str:
        """While this is unchanged, a file is not read again."""
        more = [sorted(self.keep.items()), self.base_url] if self.keep or self.base_url else []
        return json.dumps([file.size, file.modified_ns, sorted(self.columns.items()), *more])


@dataclass
class Plan:
    files: list[InputFile] = field(default_factory=list)
    splits: list[Split] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # what is wrong, by file name
    skipped: list[str] = field(
        default_factory=list
    )  # why each of a folder's other files is left out
    kept: dict[str, str] = field(default_factory=dict)  # the SQL type of each kept column


class _Skipped(Exception):
    """The message continues a sentence that begins with the file's name."""


def plan_splits(files: Sequence[InputFile], read_options: ReadOptions) -> Plan:
    """Raises one error that names every dump with a column missing."""
    plan, problems = Plan(), []
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        futures = [pool.submit(_splits_of, file, read_options) for file in files]
    for file, future in zip(files, futures, strict=True):
        try:
            plan.splits += future.result()
        except _Skipped as error:
            plan.skipped.append(f"{file.name} {error}")
        except LayoutError as error:
            problems.append(f"{file.name} {error}")
        except (StorageFailed, *_BAD_BYTES) as error:
            plan.unreadable[file.name] = str(error)
        else:
            plan.files.append(file)
    if problems:
        raise DatelineError(first_few(problems))
    return plan


def keep_columns(plan: Plan, keep: Mapping[str, str], known: Mapping[str, str]) -> None:
    """A column has the type that the warehouse knows, or else that of its first values."""
    schemas = [split.schema for split in plan.splits if isinstance(split, Dump)]
    for name, wanted in keep.items():
        if twin := next(
            (n for n in (*known, *keep) if n != name and n.lower() == name.lower()), ""
        ):
            raise DatelineError(f"SQL cannot tell the kept columns {twin} and {name} apart.")
        found = [s.field(s.names.index(c)).type for s in schemas if (c := column_named(s, wanted))]
        if not found and name not in known:
            names = ", ".join(dict.fromkeys(name for s in schemas for name in s.names)) or "none"
            raise DatelineError(f"The new input has no column {wanted} to keep (found: {names}).")
        first = next((kind for kind in found if kind != pa.null()), pa.null())
        plan.kept[name] = known.get(name) or kept_type(first)
    for place, split in enumerate(plan.splits):
        if keep and isinstance(split, Dump):
            columns = {name: column_named(split.schema, c) or c for name, c in keep.items()}
            kept = {name: (columns[name], KEPT_TYPES[kind]) for name, kind in plan.kept.items()}
            plan.splits[place] = replace(split, kept=kept)


def refuse_unreadable(unreadable: Mapping[str, str]) -> None:
    if unreadable:
        lines = [f"Cannot read {name}: {cause}" for name, cause in unreadable.items()]
        advice = "Nothing was ingested. To go on without what is named, add --skip-unreadable."
        raise DatelineError(f"{first_few(lines)}\n{advice}")


def _splits_of(file: InputFile, read_options: ReadOptions) -> list[Split]:
    kind = by_name = kinds.kind_by_name(file.path)
    # A folder can hold a million saved pages, so they are recognised by name alone.
    if file.named or by_name != kinds.PAGE:
        head = _head(file, by_name)
        kind = kinds.kind_of(head, file.path)

    if kind == kinds.ARCHIVE:
        return [splits.Archive(file)]
    if kind == kinds.ZIP and (found := _zipped_archives(file, by_name)):
        return found
    if kind == kinds.PARQUET:
        return list(_row_groups(file, read_options.columns))
    if kind in (kinds.JSON_LINES, kinds.CSV):
        return [_text_dump(file, kind, head, read_options.columns)]
    if kind == kinds.PAGE:
        if not file.named and _BELONGS_TO_A_PAGE.search(file.below):
            raise _Skipped("is part of another page.")
        if file.beside_crawl and not read_options.base_url:
            raise _Skipped("is a saved page among crawl files. Add --base-url to read it.")
        return [splits.SavedPage(file, read_options.base_url)]

    should_be_data = by_name in kinds.CRAWL_KINDS or (by_name and not file.beside_crawl)
    if file.named or (should_be_data and kind != kinds.EMPTY):
        raise ValueError(f"it is {kind}. Dateline reads {kinds.READABLE}.")
    raise _Skipped(f"is {kind}.")


def _head(file: InputFile, by_name: str | None) -> bytes:
    """The start of the file, decompressed. In a text file it ends with a whole line."""
    with suppress(OSError), open_input(file, HEAD_BYTES) as source:
        content = kinds.unpacked(source)
        head = content.read(4096)
        if not head or kinds.kind_of(head, "") in kinds.CRAWL_KINDS:
            return head
        if by_name != kinds.ARCHIVE:
            return head + content.read(_SAMPLE_BYTES) + content.readline(_LONGEST_SAMPLE_LINE)
    # An archive may begin with a dictionary or a damaged record, which Arrow cannot pass.
    with open_input(file, HEAD_BYTES) as source:
        if head := unpacked_head(source, _SAMPLE_BYTES):
            return head
    if file.size and (file.named or by_name):
        raise ValueError("it is cut short or damaged near its start.")
    return b""


def _zipped_archives(file: InputFile, by_name: str | None) -> list[Split]:
    if not file.named and by_name != kinds.ZIP:
        return []
    with open_input(file, HEAD_BYTES) as source:
        return [splits.ZippedArchive(file, names) for names in archives_in(source)]


def _text_dump(file: InputFile, kind: str, head: bytes, chosen: Mapping[str, str]) -> Dump:
    folders = dict(file.partitions)
    try:
        if kind == kinds.CSV:
            header = csv_header(head, chosen)
            names = dict.fromkeys([*header.names, *folders])
            schema = pa.schema((name, pa.string()) for name in names)
            layout = dump_layout(schema, chosen)
            dump: Dump = splits.Csv(file, schema, layout, header)
        else:
            if not (sample := json_sample(head.split(b"\n"))).column_names:
                raise LayoutError("has no line that is one JSON object and ends in a line feed.")
            sample = with_inner_columns(sample, folders)
            layout = dump_layout(sample.schema, chosen)
            dump = splits.JsonLines(file, sample.schema, layout, chosen)
    except LayoutError as error:
        if file.named:
            raise
        raise _Skipped(str(error)) from error
    is_texts = "text" in layout and not ("html" in layout and HTML_START.search(head))
    if file.beside_crawl and is_texts and "text" not in chosen:
        raise _Skipped("is a list of texts among crawl files. Name it to read it.")
    return dump


def _row_groups(file: InputFile, chosen: Mapping[str, str]) -> Iterator[Split]:
    with open_input(file, HEAD_BYTES) as source:
        parquet = splits.open_parquet(source)
        schema = with_inner_columns(
            parquet.schema_arrow.empty_table(), dict(file.partitions)
        ).schema
    if not parquet.metadata.num_rows and not file.named:
        raise _Skipped("has no rows.")
    layout = dump_layout(schema, chosen)
    groups: list[int] = []
    size = first_row = next_row = 0
    for index in range(parquet.num_row_groups):
        group = parquet.metadata.row_group(index)
        groups.append(index)
        size += group.total_byte_size
        next_row += group.num_rows
        if size >= SPLIT_BYTES or index == parquet.num_row_groups - 1:
            yield splits.RowGroups(file, schema.remove_metadata(), layout, tuple(groups), first_row)
            groups, size, first_row = [], 0, next_row
