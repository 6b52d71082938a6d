"""What a batch reaches in the group stage: windows of sites, buckets of texts, and components."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from jobs.engine.frames import numbered
from jobs.engine.keys import EVERYTHING, Keys
from jobs.engine.slices import Slice, scratch_table
from jobs.engine.work import Changes, Work
from jobs.stages.group import windows
from jobs.stages.group.copies import TEXTS_PER_SLICE, candidates_among, parts_for
from jobs.warehouse.datafile import read_file
from schemas.archive import CAPTURES
from schemas.grouping import ARRIVALS, COMPARISONS, MEMBERS, SIGNATURES
from schemas.pages import PAGES
from schemas.table import spark_schema
from udfs.batches import Batches
from udfs.group.buckets import (
    CANDIDATES,
    PARCELS,
    Focus,
    bloom_filter_of,
    bucket_members,
    filtered_members,
)

# A changed text's buckets hold about as many members as this many texts have.
_BUCKET_GROWTH = 4
_SIGNATURES_AT_ONCE = 500


def windows_to_clean(work: Work) -> tuple[Slice, Keys]:
    """The articles of the windows that have changed, with their `window`.

    The keys are their `url_key`s and ids, and those of what is no longer an article.
    """
    stored, pages = work.table(ARRIVALS), work.table(PAGES)
    fetched = work.changed(CAPTURES, "url_key") | work.changed(PAGES, "url_key")
    parts_keys = pages.having("url_key", fetched).keys("parts_key")
    parts_keys |= fetched | stored.having("url_key", fetched).keys("parts_key")
    touched = fetched | stored.having("parts_key", parts_keys).keys("url_key")

    was, read = stored.having("url_key", touched), pages.having("url_key", touched)
    now = windows.arrivals(read.frame(*windows.OF_PAGES), work.snapshot.manifest.exclusions)
    if touched.is_everything:
        changed = work.save(windows.with_windows(now, *windows.ORDER))
    else:
        every, now = stored.frame(is_shuffled=False), work.checkpoint(now)
        changed = work.save(windows.changed_windows(every, was.frame(), now, touched.count))
    keys = changed.keys("url_key", "article_id") | was.keys("url_key", "article_id")
    work.replace(ARRIVALS, changed, "url_key", keys)
    return changed, keys


def texts_to_pair(work: Work, signed: Changes) -> Keys:
    """The texts that came or went, and those whose candidate pairs may have changed with them."""
    if (changed := signed.keys("text_id")).is_everything:
        return EVERYTHING
    near = candidates(work, changed, Focus.EITHER, signed.gone).keys("right")
    return changed | near | work.table(COMPARISONS).having("left", changed).keys("right")


def connected_texts(work: Work, edited: Keys, compared: Changes) -> Keys:
    """The texts that changed or gained or lost a copy, and all in a component with one."""
    matched = compared.narrowed(lambda pairs: pairs.where(is_copy=True))
    texts, members = edited | matched.keys("left", "right"), work.table(MEMBERS)
    components = members.having("text_id", texts).keys("component")
    return texts | members.having("component", components).keys("text_id")


def candidates(
    work: Work, texts: Keys, focus: Focus = Focus.RIGHT, gone: Slice | None = None
) -> Slice:
    """Rows of CANDIDATES, from the buckets of these texts. It scans the signatures for them."""
    signatures, store = work.table(SIGNATURES), work.store
    if not texts:
        return work.table(scratch_table(CANDIDATES), ())
    signatures = signatures.plus(gone) if gone is not None else signatures
    count = signatures.count if texts.is_everything else texts.count * _BUCKET_GROWTH
    sizes = parts_for(count), signatures.count // TEXTS_PER_SLICE + 1
    if texts.is_everything:
        members_in = partial(bucket_members, *sizes)
    else:
        in_focus = signatures.having("text_id", texts).read()
        bloom = bloom_filter_of(
            texts.count, (batch for rows in in_focus for batch in rows.to_batches())
        )
        members_in = partial(filtered_members, *sizes, bloom)
    files = signatures.files
    numbers, files_of = numbered(work.spark, files, work.tasks(len(files), 64))

    def members(task: Batches) -> Iterator[pa.RecordBatch]:
        tables = (rows for file in files_of(task) for rows in read_file(store, SIGNATURES, file))
        return members_in(
            batch for rows in tables for batch in rows.to_batches(_SIGNATURES_AT_ONCE)
        )

    parcels = numbers.mapInArrow(members, spark_schema(PARCELS))
    return work.save(candidates_among(work, parcels, count, focus))
