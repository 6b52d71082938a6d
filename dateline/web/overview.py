"""The overview: the one page that reads whole tables, once for each state."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

import pyarrow as pa
from starlette.responses import Response

from dateline.search.timeline import daily_bars, fits_by_day, monthly_or_yearly_bars
from dateline.web.charts import columns
from dateline.web.state import State
from dateline.web.visit import Visit
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, STORIES
from schemas.ledger import REJECTS
from schemas.links import LINKS
from schemas.pages import PAGES
from udfs.index.document import month_number

_ROWS_SHOWN = 10
_counting = threading.Lock()  # so that twenty visitors cause one scan


@dataclass
class Counts:
    days: Counter[date | None] = field(default_factory=Counter)
    sites: Counter[str] = field(default_factory=Counter)
    methods: Counter[str] = field(default_factory=Counter)
    languages: Counter[str | None] = field(default_factory=Counter)
    rejects: Counter[tuple[str, str]] = field(default_factory=Counter)  # by stage and reason


def overview_page(visit: Visit, state: State) -> Response:
    snapshot = state.snapshot
    with _counting:
        counts = _count(snapshot)
    days = {day: count for day, count in counts.days.items() if day}
    months: Counter[int] = Counter()
    for day, count in days.items():
        months[month_number(day)] += count
    bars = daily_bars(days) if fits_by_day(months) else monthly_or_yearly_bars(months)
    totals = {t.name: snapshot.count(t) for t in (CAPTURES, PAGES, ARTICLES, STORIES, LINKS)}
    return visit.render(
        "overview",
        totals=totals | {"articles": counts.days.total(), "sites": len(counts.sites)},
        timeline=columns(bars, visit.wording, lambda at: visit.link("/", {"from": at, "to": at})),
        undated=counts.days[None],
        sites=_commonest(counts.sites)[:_ROWS_SHOWN],
        methods=_commonest(counts.methods),
        languages=_commonest(counts.languages)[:_ROWS_SHOWN],
        rejects=_commonest(counts.rejects),
    )


@lru_cache(maxsize=1)
def _count(snapshot: Snapshot) -> Counts:
    counts = Counts()
    by_column: dict[str, Counter] = {
        "published_date": counts.days,
        "site": counts.sites,
        "published_method": counts.methods,
        "language": counts.languages,
    }
    key = ["url_key"] if snapshot.manifest.exclusions else []
    for batch in snapshot.dataset(ARTICLES).to_batches([*by_column, *key]):
        if key:
            kept = [not snapshot.is_excluded(url_key) for url_key in batch["url_key"].to_pylist()]
            batch = batch.filter(pa.array(kept, pa.bool_()))
        for column, counter in by_column.items():
            found = batch[column].value_counts().to_pylist()
            counter.update({row["values"]: row["counts"] for row in found})
    for batch in snapshot.dataset(REJECTS).to_batches(["stage", "reason"]):
        counts.rejects.update(zip(*batch.to_pydict().values(), strict=True))
    return counts


def _commonest(counter: Counter) -> list[tuple]:
    return sorted(counter.items(), key=lambda item: (-item[1], str(item[0])))
