"""Which column of a page dump holds what."""

import re
from collections.abc import Iterable, Mapping

import pyarrow as pa

# For each role, the names that dumps give its column, likeliest first. Case and separators are
# ignored.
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
    "truncated": "truncated is_truncated content_truncated warc_truncated",
}
# The same for a table of texts with no HTML.
TEXT_NAMES = {
    "url": NAMES["url"],
    "text": "text plain_text article_text main_text body_text full_text markdown article content "
    "body raw_content page_content",
    "title": "title headline article_title page_title",
    "published": "published published_at published_date published_time publish_date publish_time "
    "date_published date_publish publication_date pub_date pub_time date datetime time",
    "fetched_at": f"date_download {NAMES['fetched_at']}",
    "truncated": NAMES["truncated"],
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
_OF_PAGES = {"fetched_at": "page_fetched_at"}
_REQUIRED = {"url": "URL", "html": "HTML or text"}
# People give these names to HTML and to plain text alike.
_HTML_OR_TEXT_NAMES = ("content", "body", "rawcontent", "pagecontent")


class LayoutError(ValueError):
    """The message continues a sentence that begins with the file's name."""


def dump_layout(schema: pa.Schema, chosen: Mapping[str, str]) -> dict[str, str]:
    """The column for each role. In a table of WARC records, each WARC field is a role too.

    Where `html` and `text` are one column, each row is a page or a text by what it holds.
    """
    columns = _by_plain_name(schema.names)
    layout = _roles(NAMES, schema, chosen)
    is_warc = {"type", "targeturi"} <= columns.keys()
    is_either = "html" in layout and not is_warc and _may_be_either(layout["html"], schema, chosen)
    if "html" not in layout or is_either or (chosen.get("text") and "html" not in chosen):
        # FineWeb's `date` is that of the fetch. In others' tables, it is the article's.
        is_fineweb = "dump" in columns and "published" not in chosen
        fixed = {"published": ""} if is_fineweb else {}
        fixed |= {"text": layout["html"]} if is_either else {}
        texts = _roles(TEXT_NAMES, schema, {**chosen, **fixed})
        if is_either:
            # `date` is a page's time of fetch, but a text's time of publication.
            layout = {_OF_PAGES.get(role, role): name for role, name in layout.items()} | texts
        elif "text" in texts:
            layout = texts

    has = {*layout, "html" if "text" in layout else ""}
    if missing := [role for role in _REQUIRED if role not in has]:
        raise LayoutError(_explain(missing, set(columns), _found(schema)))
    if "text" in layout:
        return layout
    if is_warc:
        present_fields = (name for name in WARC_FIELDS if _plain(name) in columns)
        layout |= {WARC_FIELDS[name]: columns[_plain(name)] for name in present_fields}
    if _plain(layout["html"]) == "bytes" and "rawcontent" in columns:
        layout["html_text"] = columns["rawcontent"]  # Archives Unleashed may fill either
    return layout


def column_named(schema: pa.Schema, name: str) -> str | None:
    return name if name in schema.names else _by_plain_name(schema.names).get(_plain(name))


def names_a_url(names: Iterable[str], chosen: Mapping[str, str]) -> bool:
    wanted = [chosen["url"]] if "url" in chosen else NAMES["url"].split()
    return not set(map(_plain, wanted)).isdisjoint(map(_plain, names))


def with_inner_columns(rows: pa.Table, folders: Mapping[str, str | None]) -> pa.Table:
    """Add a column for each field of a struct, as in `metadata.url`, and for each Hive folder."""
    flat = rows.flatten()
    more = dict(zip(flat.column_names, flat.columns, strict=True))
    more = {k: pa.repeat(pa.scalar(v, pa.string()), len(rows)) for k, v in folders.items()} | more
    for name, column in more.items():
        if name not in rows.column_names:
            rows = rows.append_column(name, column)
    return rows


def _by_plain_name(names: list[str]) -> dict[str, str]:
    """The columns by plain name. If the URL is in `metadata`, as in datatrove, look there too."""
    columns = {_plain(name): name for name in reversed(names)}
    if names_a_url(names, {}):
        return columns
    parts = ((name, *name.partition(".")) for name in names)
    inner = {_plain(last): name for name, top, _, last in parts if top in ("metadata", "meta")}
    return inner | columns


def _roles(
    known: Mapping[str, str], schema: pa.Schema, chosen: Mapping[str, str]
) -> dict[str, str]:
    columns = _by_plain_name(schema.names)
    layout = {}
    for role in [role for role in known if chosen.get(role)]:
        if not (name := column_named(schema, chosen[role])):
            flag = f"--column {role}={chosen[role]}"
            raise LayoutError(f"has no column {chosen[role]} {_found(schema)}.\nCorrect {flag}.")
        if not _can_hold(role, schema, name):
            kind = schema.field(schema.names.index(name)).type
            raise LayoutError(f"has {kind} in its column {name}, which cannot be the {role}.")
        layout[role] = name
    for role in [role for role in known if role not in chosen]:
        present = (columns[name] for name in map(_plain, known[role].split()) if name in columns)
        free = (name for name in present if name not in layout.values())
        if name := next((name for name in free if _can_hold(role, schema, name)), None):
            layout[role] = name
    return layout


def _may_be_either(name: str, schema: pa.Schema, chosen: Mapping[str, str]) -> bool:
    if "html" in chosen or "text" in chosen:
        return chosen.get("html") == chosen.get("text")
    return _plain(name) in _HTML_OR_TEXT_NAMES and is_text(
        schema.field(schema.names.index(name)).type
    )


def _found(schema: pa.Schema) -> str:
    """Names are cut short, since in a file with no header a "name" can be a whole page."""
    return f"(found: {', '.join(repr(name[:40])[1:-1] for name in schema.names[:60])})"


def _explain(missing: list[str], columns: set[str], found: str) -> str:
    if "html" in missing and {"warcfilename", "warcrecordoffset"} <= columns:
        return (
            "is Common Crawl's index, which has no page bodies.\n"
            "Give Dateline the WARC files that its column warc_filename names."
        )
    what = ", nor its ".join(_REQUIRED[role] for role in missing)
    flags = " ".join(f"--column {role}=NAME" for role in missing)
    them = "it" if len(missing) == 1 else "them"
    or_text = ", or plain text with --column text=NAME" if "html" in missing else ""
    return f"has no column with the page's {what} {found}.\nName {them} with {flags}{or_text}."


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def is_text(kind: pa.DataType) -> bool:
    return value_type(kind) in (pa.string(), pa.large_string(), pa.string_view())


def _can_hold(role: str, schema: pa.Schema, name: str) -> bool:
    kind = value_type(schema.field(schema.names.index(name)).type)
    if role in ("url", "html", "text", "content_type"):
        return is_text(kind) or kind in (
            pa.binary(),
            pa.large_binary(),
            pa.binary_view(),
            pa.null(),
        )
    if role == "truncated":
        return not pa.types.is_nested(kind)
    unfit = (pa.types.is_nested, pa.types.is_boolean, pa.types.is_time, pa.types.is_duration)
    return not any(test(kind) for test in unfit)
