import csv
import io
import json
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dateline.cli import main
from jobs.warehouse.publisher import writing
from schemas.articles import ARTICLES
from schemas.catalog import PUBLIC_TABLES
from schemas.table import spark_schema
from tests.dateline.search.stories import ALL, HARVEST, HOSTILE, ODD, exclude, publish
from tests.warehouses import rows


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("export") / "w", ALL)


@pytest.fixture
def export(warehouse, tmp_path):
    def run(name, *words, status=0, warehouse=warehouse):
        output = tmp_path / name
        given = ["export", *words, "--output", output, "--warehouse", warehouse]
        assert main(list(map(str, given))) == status
        return output

    return run


def text_of(path):
    return pa.input_stream(path).read().decode()


def documents(path):
    return list(map(json.loads, text_of(path).splitlines()))


def urls(path):
    return sorted(document["metadata"]["url"] for document in documents(path))


def test_a_corpus_has_the_fullest_copy_of_each_story(export):
    found = {each["metadata"]["story_id"]: each for each in documents(export("c.jsonl", "corpus"))}
    assert {name: each["text"] for name, each in found.items()} == {
        story["story_id"]: story["fullest"] for story in ALL
    }
    harvest = found[HARVEST["story_id"]]
    assert list(harvest) == ["text", "id", "metadata"]
    wanted = {"date": "2021-03-02", "authors": ["Ada Quill"], "language": "en", "copies": 3}
    assert wanted.items() <= harvest["metadata"].items()


def test_or_its_origin(export):
    found = urls(export("c.jsonl.zst", "corpus", "--pick", "origin"))
    assert found == sorted(story["origin_url"] for story in ALL)


@pytest.mark.parametrize(
    ("words", "sites"),
    [
        (["apple", "harvest"], ["gazette.example"]),
        (["pruning OR 大桥", "--from", "2020"], ["ribao.example"]),
        (["--where", "copies > 2 and site <> 'gazette.example' -- a note"], ["herald.example"]),
        (["apple", "--where", "published_date is null"], ["garden.example", "mirror.example"]),
        (
            ["--where", "story_id in (select story_id from stories where sites = 3)"],
            ["gazette.example"],
        ),
        (["zebra"], []),
    ],
)
def test_words_choose_stories_and_sql_chooses_copies(export, words, sites):
    found = pq.read_table(export("c.parquet", "corpus", *words))
    assert sorted(found["site"].to_pylist()) == sites


def test_markdown_keeps_a_hostile_text_as_text(export):
    folder = export("notes", "corpus", "--site", "odd.example", "--pick", "origin")
    [file] = folder.iterdir()
    _, fields, body = file.read_text().split("---\n")
    values = {
        key: json.loads(v) for key, v in (line.split(": ", 1) for line in fields.splitlines())
    }
    assert (values["title"], values["url"], values["copies"]) == (HOSTILE, ODD["origin_url"], 2)
    assert "<script>" not in body.replace("\\<", "")
    export("notes", "corpus", status=2)
    assert list(folder.iterdir()) == [file]


def test_kept_columns_join_the_corpus_under_a_free_name(export, tmp_path):
    with writing(str(publish(tmp_path / "w", [HARVEST]))) as publisher:
        publisher.draft.kept = {"id": "bigint", "topic": "string"}
        table = publisher.snapshot.widened(ARTICLES)
        publisher.drop(table, publisher.snapshot.files(table))
        publisher.write(table, [HARVEST["members"][0] | {"id": 7, "topic": "fruit"}])
        publisher.publish()
    [found] = documents(export("c.jsonl", "corpus", "--where", "id = 7", warehouse=tmp_path / "w"))
    assert (found["metadata"]["kept_id"], found["metadata"]["topic"]) == (7, "fruit")


@pytest.mark.parametrize(
    ("ending", "start"), [("", b"n\n"), (".gz", b"\x1f\x8b"), (".zst", b"(\xb5")]
)
def test_a_query_is_written_as_its_ending_says(export, ending, start):
    path = export(f"n.csv{ending}", "select copies n from stories order by 1", "--where", "n > 1")
    assert path.read_bytes().startswith(start)
    assert list(csv.reader(io.StringIO(text_of(path)))) == [["n"], ["2"], ["3"]]


def test_nothing_excluded_comes_out(export, tmp_path):
    exclude(publish(tmp_path / "w", ALL), "example,gazette)/")
    for what in [*PUBLIC_TABLES, "corpus", "select url from articles"]:
        assert "gazette" not in text_of(export("out.jsonl", what, warehouse=tmp_path / "w"))
    assert "https://herald.example/harvest" in urls(
        export("c.jsonl", "corpus", warehouse=tmp_path / "w")
    )


@pytest.mark.parametrize(
    ("name", "words", "status", "message"),
    [
        ("c.csv", ["corpus"], 2, "folder of Markdown"),
        ("c.parquet.gz", ["articles"], 2, "but .parquet"),
        ("c.csv", ["article"], 2, "one of: articles"),
        ("c.csv", ["articles", "apple"], 2, "for `export corpus`"),
        ("c.csv", ["select nothing from articles"], 1, "nothing"),
        ("c.jsonl", ["corpus", "--where", "colour = 1"], 1, "colour"),
        ("c.jsonl", ["corpus", "--from", "soon"], 2, "--from"),
    ],
)
def test_a_mistake_is_named_and_spoils_no_file(
    export, tmp_path, capsys, name, words, status, message
):
    (tmp_path / name).write_text("earlier")
    assert export(name, *words, status=status).read_text() == "earlier"
    assert message in capsys.readouterr().err


def test_the_example_as_markdown_has_its_structure_and_names_its_captures(
    export, example_warehouse
):
    files = [
        path.read_text() for path in export("all/", "corpus", warehouse=example_warehouse).iterdir()
    ]
    assert any("](https://" in text for text in files)
    assert all('\ncapture_id: "' in text for text in files)


def test_records_have_markdown_if_asked(export, example_warehouse):
    path = export("c.parquet", "corpus", "--markdown", warehouse=example_warehouse)
    assert any("](https://" in text for text in pq.read_table(path)["markdown"].to_pylist())
    found = documents(export("c.jsonl", "corpus", "--markdown"))
    assert all(each["metadata"]["markdown"] for each in found)
    assert {"licence", "opt_outs", "host", "outlet", "credited_outlet"} <= found[0][
        "metadata"
    ].keys()


def test_a_warehouse_of_the_first_release_exports_whole(export, tmp_path):
    old = shutil.copytree(Path(__file__).parents[2] / "released/format1", tmp_path / "仓库 [1]'s")
    for name, table in PUBLIC_TABLES.items():
        found = pq.read_table(export("t.parquet", name, warehouse=old))
        assert found.schema.names == table.names
        assert spark_schema(found.schema) == table.spark
    found = documents(export("c.jsonl", "corpus", warehouse=old))
    assert len(found) == len(rows(old, "stories"))
