"""An article's versions, and what one of them changed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from dateline.search.copies import Article
from dateline.web.differences import Comparison
from jobs.warehouse.snapshot import Snapshot
from schemas.grouping import VERSIONS

Version = dict[str, Any]

VERSIONS_SHOWN = 50  # a live blog may have thousands
_NEVER = datetime.min.replace(tzinfo=UTC)  # as in grouping, a fetch with no time is the oldest


@dataclass(frozen=True)
class Edits:
    article: Article
    total: int
    versions: list[Version]  # the latest, oldest first, each with its `number`
    before: Version | None = None
    after: Version | None = None

    @property
    def comparison(self) -> Comparison | None:
        return Comparison.of(self.before, self.after) if self.before and self.after else None


def version_counts(snapshot: Snapshot, articles: Iterable[Article]) -> Counter[str]:
    ids = (article["article_id"] for article in articles)
    return Counter(snapshot.lookup(VERSIONS, ids, ["article_id"])["article_id"].to_pylist())


def versions_of(snapshot: Snapshot, article: Article) -> list[Version]:
    """Oldest first, each with its `number`, and the number of the earlier one that it `repeats`."""
    versions = snapshot.lookup(VERSIONS, [article["article_id"]]).to_pylist()
    versions.sort(key=lambda version: (version["first_seen"] or _NEVER, version["capture_id"]))
    numbers: dict[tuple[str | None, str], int] = {}
    for number, version in enumerate(versions, 1):
        first = numbers.setdefault((version["title"], version["text"]), number)
        version.update(number=number, repeats=first if first < number else None)
    return versions


def edits_of(snapshot: Snapshot, article: Article, capture_id: str | None) -> Edits:
    """It compares the version of `capture_id`, or else the last edit, with the one before it."""
    versions = versions_of(snapshot, article)
    pairs, before = {}, None
    for version in versions:
        if before:
            pairs[version["capture_id"]] = before, version
        if not version["is_stub"]:
            before = version
    real_edits = [pair for pair in pairs.values() if pair[1]["changed"] and not pair[1]["is_stub"]]
    pair = pairs.get(capture_id) or (real_edits[-1] if real_edits else ())
    return Edits(article, len(versions), versions[-VERSIONS_SHOWN:], *pair)
