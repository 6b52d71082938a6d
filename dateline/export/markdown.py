"""A corpus with Markdown: as a field of each record, or as a file for each story."""

import re
from contextlib import suppress
from typing import Any

import pyarrow as pa

from dateline.export.files import Output
from dateline.formats import to_json
from dateline.replay.bodies import stored_body
from dateline.replay.history import captures_of
from dateline.replay.refusal import Refusal
from jobs.warehouse.errors import WrongUse
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.table import STRING
from udfs.batches import rows_of
from udfs.content import decompress
from udfs.extract.markdown.escaping import paragraphs
from udfs.extract.read import read_markdown

# JSON is YAML, but for these characters.
_UNSAFE_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_WORD = re.compile(r"[^\W_]")


def with_markdown(snapshot: Snapshot, records: pa.RecordBatchReader) -> pa.RecordBatchReader:
    schema = records.schema.append(pa.field("markdown", STRING))

    def extended(batch: pa.RecordBatch) -> pa.RecordBatch:
        written = pa.array((_markdown(snapshot, record) for record in rows_of([batch])), STRING)
        return pa.record_batch([*batch.columns, written], schema=schema)

    return pa.RecordBatchReader.from_batches(schema, map(extended, records))


def write_folder(snapshot: Snapshot, records: pa.RecordBatchReader, output: Output) -> None:
    folder = Store(output.filesystem, output.path)
    if folder.info("").is_file or folder.files(""):
        raise WrongUse(f"{output.path} is not an empty folder. Give --output a new one.")
    output.filesystem.create_dir(output.path)
    try:
        for record in rows_of(records):
            with folder.create(f"{record['id']}.md") as file:
                file.write(_document(snapshot, record).encode())
    except BaseException:  # half an export must not pass for a whole one
        for name in folder.files(""):
            if re.fullmatch(r"[0-9a-f]{32}\.md", name):
                folder.delete(name)
        raise


def _document(snapshot: Snapshot, record: dict[str, Any]) -> str:
    fields = "".join(f"{key}: {to_json(value)}\n" for key, value in record.items() if key != "text")
    fields = _UNSAFE_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", fields)
    heading = f"# {paragraphs(record['title']).strip()}\n\n" if record["title"] else ""
    return f"---\n{fields}---\n\n{heading}{_markdown(snapshot, record).strip()}\n"


def _markdown(snapshot: Snapshot, record: dict[str, Any]) -> str:
    """With the page's own structure, unless that would lose some of the article's text."""
    text = record["text"] or ""
    for capture in captures_of(snapshot, record["url"]):
        if capture.capture_id == record["capture_id"] and capture.is_html:
            with suppress(Refusal, ValueError):  # its body has moved, or is past a limit
                html = decompress(stored_body(snapshot, record["digest"]), capture.content_encoding)
                markdown = read_markdown(html, record["url"], capture.content_type, within=text)
                letters = iter(_WORD.findall(markdown))
                if all(letter in letters for letter in _WORD.findall(text)):
                    return markdown
    return paragraphs(text)
