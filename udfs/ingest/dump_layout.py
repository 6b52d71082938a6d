"""Which column of a page dump holds what."""

import re
from collections.abc import Mapping

import pyarrow as pa

# For each role, the names that dumps give it, the surest first. Case and separators are ignored.
NAMES = {
    "url": "url target_uri warc_target_uri page_url uri original_url final_url source_url link "
    "address href",
    "html": "html raw_html html_content page_html html_body html_source page_source bytes body "
    "raw_content response_body payload content page_content page",
    "fetched_at": "fetched_at fetch_time fetch_date fetch_timestamp fetched crawled_at crawl_time "
    "crawl_date crawl_timestamp captured_at capture_time scraped_at retrieved_at downloaded_at "
    "download_date warc_date timestamp ts datetime date time",
    "content_type": "content_type mime_type_web_server mime_type content_mime_type mime media_type",
    "last_modified": "last_modified last_modified_date http_last_modified",
    "status": "status http_status_code status_code http_status fetch_status response_code",
}
# warc-parquet's names for the fields of a WARC record.
WARC_FIELDS = {
    "type": "WARC-Type",
    "id": "WARC-Record-ID",
    "content_type": "Content-Type",
    "concurrent_to": "WARC-Concurrent-To",
    "block_digest": "WARC-Block-Digest",
    "payload_digest": "WARC-Payload-Digest",
    "ip_address": "WARC-IP-Address",
    "refers_to": "WARC-Refers-To",
    "truncated": "WARC-Truncated",
    "warc_info_id": "WARC-Warcinfo-ID",
    "filename": "WARC-Filename",
    "profile": "WARC-Profile",
}
_REQUIRED = {"url": "URL", "html": "HTML"}


class LayoutError(ValueError):
    """The message continues a sentence that begins with the file's name."""


def dump_layout(schema: pa.Schema, chosen: Mapping[str, str]) -> dict[str, str]:
    """The column for each role. In a table of WARC records, each WARC field is a role too."""
    columns = {_plain(name): name for name in reversed(schema.names)}
    found = f"(found: {', '.join(schema.names)})"
    layout = {}
    for role, names in NAMES.items():
        if chosen.get(role) == "":
            continue
        if role in chosen:
            name = (
                chosen[role] if chosen[role] in schema.names else columns.get(_plain(chosen[role]))
            )
        else:
            present = (columns[name] for name in map(_plain, names.split()) if name in columns)
            name = next((name for name in present if _can_hold(role, schema, name)), None)
        if name is None and role in chosen:
            raise LayoutError(
                f"has no column {chosen[role]} {found}.\nCorrect --column {role}={chosen[role]}."
            )
        if name is not None and not _can_hold(role, schema, name):
            kind = schema.field(name).type
            raise LayoutError(f"has {kind} in its column {name}, which cannot be the {role}.")
        if name is not None:
            layout[role] = name

    if missing := [role for role in _REQUIRED if role not in layout]:
        raise LayoutError(_explain(missing, set(columns), found))
    if {"type", "targeturi"} <= columns.keys():
        present_fields = (name for name in WARC_FIELDS if _plain(name) in columns)
        layout |= {WARC_FIELDS[name]: columns[_plain(name)] for name in present_fields}
    if _plain(layout["html"]) == "bytes" and "rawcontent" in columns:
        layout["html_text"] = columns["rawcontent"]  # Archives Unleashed may fill either
    return layout


def _explain(missing: list[str], columns: set[str], found: str) -> str:
    if "html" in missing and {"warcfilename", "warcrecordoffset"} <= columns:
        return (
            "is Common Crawl's index, which has no page bodies.\n"
            "Give Dateline the WARC files that its column warc_filename names."
        )
    if "html" in missing and {"text", "dump", "filepath"} <= columns:
        return (
            "is FineWeb, which has extracted text and no HTML.\n"
            "Give Dateline the WARC files that its column file_path names."
        )
    what = " or ".join(_REQUIRED[role] for role in missing)
    flags = " ".join(f"--column {role}=NAME" for role in missing)
    them = "it" if len(missing) == 1 else "them"
    return f"has no column with the page's {what} {found}.\nName {them} with {flags}."


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def is_text(kind: pa.DataType) -> bool:
    return value_type(kind) in (pa.string(), pa.large_string(), pa.string_view())


def _can_hold(role: str, schema: pa.Schema, name: str) -> bool:
    kind = value_type(schema.field(schema.names.index(name)).type)
    if role in ("url", "html", "content_type"):
        return is_text(kind) or kind in (
            pa.binary(),
            pa.large_binary(),
            pa.binary_view(),
            pa.null(),
        )
    unfit = (pa.types.is_nested, pa.types.is_boolean, pa.types.is_time, pa.types.is_duration)
    return not any(test(kind) for test in unfit)
