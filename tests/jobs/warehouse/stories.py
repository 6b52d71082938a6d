from contextlib import contextmanager
from unittest.mock import patch

import duckdb
import pytest

from schemas.articles import STORIES


def publish_story(publisher, title):
    publisher.drop(STORIES, publisher.snapshot.files(STORIES))
    publisher.write(STORIES, [{"story_id": "s", "title": title, "published_year": 2024}])
    publisher.publish()


def titles(snapshot):
    return snapshot.dataset(STORIES).to_table()["title"].to_pylist()


def by_folder(warehouse, name):
    return duckdb.read_parquet(f"{warehouse}/{name}/**/*.parquet", hive_partitioning=True)


@contextmanager
def killed_at(owner, name):
    with patch.object(owner, name, side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        yield
