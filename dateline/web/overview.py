"""The overview: the one page that reads whole columns, once for each state."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache, partial

import pyarrow as pa
from starlette.responses import Response

from dateline.search.facets import Facets, facets_of
from dateline.search.languages import language_name
from dateline.search.request import Search
from dateline.web.charts import columns
from dateline.web.state import State
from dateline.web.visit import Visit
from jobs.warehouse.snapshot import Snapshot
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES, STORIES
from schemas.ledger import REJECTS
from schemas.links import LINKS
from schemas.pages import PAGES

_counting = threading.Lock()  # so that twenty visitors cause one scan


@dataclass
class Counts:
    sites: Counter[str] = field(default_factory=Counter)
    methods: Counter[str] = field(default_factory=Counter)
    rejects: Counter[tuple[str, str]] = field(default_factory=Counter)  # by stage and reason


def overview_page(visit: Visit, state: State) -> Response:
    snapshot = state.snapshot
    with _counting:
        counts = _count(snapshot)
    # What links to a search is counted by that search.
    facets = Facets()
    if state.index.is_usable:
        facets = facets_of(state.index, Search(), state.index.find(Search()))
    totals = {t.name: snapshot.count(t) for t in (CAPTURES, PAGES, ARTICLES, STORIES, LINKS)}
    return visit.render(
        "overview",
        totals=totals | {"articles": counts.methods.total(), "sites": len(counts.sites)},
        timeline=columns(
            facets.timeline, visit.wording, lambda at: visit.link("/", {"from": at, "to": at})
        ),
        undated=facets.undated,
        too_rough=facets.too_rough,
        has_search=state.index.is_usable,
        sites=list(facets.sites.items()),
        methods=_commonest(counts.methods),
        languages=list(facets.languages.items()),
        language_name=partial(language_name, interface=visit.language),
        rejects=_commonest(counts.rejects),
    )


@lru_cache(maxsize=1)
def _count(snapshot: Snapshot) -> Counts:
    counts = Counts()
    by_column = {"site": counts.sites, "published_method": counts.methods}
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
