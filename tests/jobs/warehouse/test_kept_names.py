from dataclasses import replace

from jobs.warehouse.iceberg import IcebergTable
from jobs.warehouse.store import Store
from schemas.archive import CAPTURES
from schemas.articles import ARTICLES
from schemas.kept import names_in, widened


def test_a_kept_column_gives_way_to_one_of_ours():
    kept = ["Outlet", "kept_outlet", "topic"]
    assert list(names_in(ARTICLES, kept).values()) == ["kept_kept_Outlet", "kept_outlet", "topic"]
    assert list(names_in(CAPTURES, kept).values()) == kept


def test_a_release_can_add_a_column_that_was_kept_with_another_type(tmp_path):
    store, kept = Store.at(str(tmp_path)), {"outlet": "bigint"}
    earlier = replace(ARTICLES, columns=tuple(c for c in ARTICLES.columns if c.name != "outlet"))
    earlier = replace(earlier, kept=widened(CAPTURES, kept).kept)
    table = IcebergTable.empty(store, store.uri, earlier).declared_as(widened(ARTICLES, kept))
    schema = table.with_files([], 0).metadata.schema()
    assert [str(schema.find_type(name)) for name in ("outlet", "kept_outlet")] == ["string", "long"]
