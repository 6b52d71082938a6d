"""One page's reading together with its evidence, for `dateline inspect`."""

import re
from dataclasses import asdict, fields
from datetime import date, datetime
from typing import Any

from udfs.extract.layout import Layout
from udfs.extract.read import read_with_evidence

Report = dict[str, Any]

_EXCERPT = 80
# Dropped blocks that scored less are counted, not listed: they are the menus.
_NEAR_MISS = 0.05
# A page's text must not be able to send commands to the terminal.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SUMMARY = (
    "title",
    "authors",
    "credited_source",
    "site_name",
    "section",
    "description",
    "image",
    "is_paywalled",
    "language",
    "page_type",
    "is_article",
    "filter_reason",
    "canonical_url",
    "published_date",
    "published_local",
    "published_at",
    "published_method",
    "modified_at",
)


def inspect_page(
    html: bytes | str, url: str, *, fetched_at: datetime | str | None = None
) -> Report:
    """The fields of `Page` and the evidence for them, as values that JSON can hold."""
    reading = read_with_evidence(html, url, fetched_at)
    page, verdict = reading.page, reading.verdict
    report = {field.name: getattr(page, field.name) for field in fields(page)} | {
        "url": url,
        "links": [link._asdict() for link in page.links],
        "blocks": _blocks(reading.layout),
        "filter": {
            "evidence": verdict.evidence,
            "page_types": reading.layout.type_chances,
            "punctuation": asdict(verdict.punctuation),
        },
        "date_candidates": [asdict(candidate) for candidate in reading.dates.candidates],
    }
    return _plain(report)


def _blocks(layout: Layout) -> list[Report]:
    return [
        {
            "text": block.text,
            "tag": layout.boxes[block.box].tag,
            "score": block.score,
            "kept": block.kept,
            "is_headline": index == layout.headline,
        }
        for index, block in enumerate(layout.blocks)
        if block.text
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return round(value, 3) if isinstance(value, float) else value


def render(report: Report) -> str:
    """The report for a terminal."""
    shown = report | {"authors": "; ".join(report["authors"]) or None}
    lines = [f"{name:<17}{shown[name]}" for name in _SUMMARY if shown[name] is not None]
    lines += [f"{'links':<17}{len(report['links'])}", "", *_filter_lines(report["filter"])]
    lines += ["", "Date candidates, best first (under 0 is not the page's own)"]
    for found in report["date_candidates"]:
        lines.append(
            f"  {found['score']:+5.1f}  {found['value']}  {found['source']}: {found['why']}"
        )
    if not report["date_candidates"]:
        lines.append("  none")
    lines += ["", *_block_lines(report["blocks"])]
    return "\n".join(_CONTROLS.sub(" ", line) for line in lines)


def _filter_lines(evidence: Report) -> list[str]:
    punctuation = evidence["punctuation"]
    likely = sorted(evidence["page_types"].items(), key=lambda item: -item[1])[:3]
    return [
        "Article filter (an article sums to more than 0)",
        *(f"  {weight:+5.1f}  {name}" for name, weight in evidence["evidence"].items()),
        "  page types: " + (", ".join(f"{name} {chance:.0%}" for name, chance in likely) or "none"),
        f"  punctuation: {punctuation['prose_share']:.0%} of the text reads as prose",
    ]


def _block_lines(blocks: list[Report]) -> list[str]:
    lines = ["Blocks (+ kept, - dropped, H headline) and their chance of being main text"]
    for block in blocks:
        if block["kept"] or block["is_headline"] or block["score"] >= _NEAR_MISS:
            mark = "H" if block["is_headline"] else "+" if block["kept"] else "-"
            text = block["text"]
            excerpt = text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…"
            lines.append(f"  {mark} {block['score']:.2f}  {block['tag']:<4} {excerpt}")
    if unlisted := len(blocks) - len(lines) + 1:
        lines.append(f"  {unlisted} more dropped, each under {_NEAR_MISS}; --json lists them")
    return lines
