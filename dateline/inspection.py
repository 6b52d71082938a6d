"""One page's findings with their evidence, for `dateline inspect`."""

import re
from dataclasses import asdict, fields
from datetime import date, datetime
from difflib import unified_diff
from typing import Any
from zoneinfo import ZoneInfo

from udfs.extract.layout import Layout
from udfs.extract.model import Page
from udfs.extract.read import Findings, read_with_evidence
from udfs.extract.rules import Rule, Rules, rule_for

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
    "licence",
    "opt_outs",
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
    html: bytes | str,
    url: str,
    *,
    fetched_at: datetime | str | None = None,
    rules: Rules | None = None,
) -> Report:
    """The fields of `Page` and the evidence for them, as values that JSON can hold."""
    rule = rule_for(rules or {}, url)
    findings = read_with_evidence(html, url, fetched_at, rule=rule)
    page, verdict = findings.page, findings.verdict
    report = {field.name: getattr(page, field.name) for field in fields(page)} | {
        "url": url,
        "links": [link._asdict() for link in page.links],
        "blocks": _blocks(findings.layout),
        "filter": {
            "evidence": verdict.evidence,
            "page_types": findings.layout.type_chances,
            "punctuation": asdict(verdict.punctuation),
        },
        "date_candidates": [asdict(candidate) for candidate in findings.dates.candidates],
    }
    if rules is not None:
        report["rule"] = _effect(rule, findings, read_with_evidence(html, url, fetched_at).page)
    return _plain(report)


def _effect(rule: Rule, findings: Findings, without_rule: Page) -> Report:
    """What each selector matched, and each field that the rule changed, as it would have been."""
    page, matches = findings.page, findings.layout.selected.matches
    zone, local = rule.get("zone"), page.published_local
    is_zoned = zone and local and page.published_at is None
    return {
        "selectors": {key: {"selector": rule[key], "matches": n} for key, n in matches.items()},
        "zone": zone,
        "in_zone": local.replace(tzinfo=ZoneInfo(str(zone))) if is_zoned and local else None,
        "without": {
            name: getattr(without_rule, name)
            for name in (*_SUMMARY, "text")
            if getattr(without_rule, name) != getattr(page, name)
        },
    }


def _blocks(layout: Layout) -> list[Report]:
    return [
        {
            "text": block.text,
            "tag": layout.boxes[block.box].tag,
            "score": block.score,
            "kept": block.kept,
            "decided_by": "headline" if index == layout.headline else block.decided_by,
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
    shown = report | {name: "; ".join(report[name]) or None for name in ("authors", "opt_outs")}
    lines = [f"{name:<17}{shown[name]}" for name in _SUMMARY if shown[name] is not None]
    lines += [f"{'links':<17}{len(report['links'])}", "", *_filter_lines(report["filter"])]
    if "rule" in report:
        lines += ["", *_rule_lines(report)]
    lines += ["", "Date candidates, best first (under 0 is not the page's own)"]
    for found in report["date_candidates"]:
        lines.append(
            f"  {found['score']:+5.1f}  {found['value']}  {found['source']}: {found['why']}"
        )
    if not report["date_candidates"]:
        lines.append("  none")
    lines += ["", *_block_lines(report["blocks"])]
    return "\n".join(_CONTROLS.sub(" ", line) for line in lines)


def _rule_lines(report: Report) -> list[str]:
    rule = report["rule"]
    if not (rule["selectors"] or rule["zone"]):
        return ["No rule is for this address"]
    lines = ["Rule, with the elements that each selector matches"]
    for key, each in rule["selectors"].items():
        lines.append(f"  {key:<6}{each['matches']:>3}  {each['selector']}")
    if rule["zone"]:
        effect = f", which gives {rule['in_zone']}" if rule["in_zone"] else ""
        lines.append(f"  {'zone':<11}{rule['zone']}{effect}")
    lines.append("What its selectors change" + ("" if rule["without"] else ": nothing"))
    for name, before in rule["without"].items():
        if name == "text":
            changes = list(unified_diff(before.splitlines(), report[name].splitlines(), n=0))[2:]
            lines += [f"  {c[0]} {_excerpt(c[1:])}" for c in changes if not c.startswith("@@")]
        else:
            lines.append(f"  {name}: {before} -> {report[name]}")
    return lines


def _excerpt(text: str) -> str:
    return text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…"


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
    lines = [
        "Blocks (+ kept, - dropped, H headline) with their chance of being main text and any [rule]"
    ]
    for block in blocks:
        if block["kept"] or block["is_headline"] or block["score"] >= _NEAR_MISS:
            mark = "H" if block["is_headline"] else "+" if block["kept"] else "-"
            excerpt = _excerpt(block["text"])
            rule = (
                "" if block["decided_by"] in ("model", "headline") else f"[{block['decided_by']}] "
            )
            lines.append(f"  {mark} {block['score']:.2f}  {block['tag']:<4} {rule}{excerpt}")
    if unlisted := len(blocks) - len(lines) + 1:
        lines.append(f"  {unlisted} more dropped, each under {_NEAR_MISS}; --json lists them")
    return lines
