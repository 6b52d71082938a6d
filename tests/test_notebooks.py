from pathlib import Path

import nbformat
import pyarrow.parquet as pq
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"
# What each notebook must find in the example crawl.
FINDINGS = {
    "coverage": "Harbour Herald",
    "trace_an_event": "daily-digest.example",
    "who_copies_whom": "haiwan-zhoubao.example",
    "senses_and_places": "May 2008",
}
CORPUS = FOLDER / "a_corpus_from_a_dataframe.ipynb"
ANALYSES = sorted(set(FOLDER.glob("*.ipynb")) - {CORPUS})


@pytest.mark.parametrize("path", ANALYSES, ids=lambda path: path.stem)
def test_a_notebook_runs_and_plots(path, example_warehouse, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "Commit it without outputs."
    monkeypatch.setenv("DATELINE_WAREHOUSE", str(example_warehouse))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    NotebookClient(notebook, timeout=300).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    assert any("image/png" in data for data in shown)
    assert any(FINDINGS[path.stem] in data.get("text/html", "") for data in shown)


def test_ten_lines_make_a_corpus_of_a_dataframe(spark, tmp_path):
    """In this process, since a kernel would start a second Spark."""
    cells = nbformat.read(CORPUS, as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert len([line for line in code.splitlines() if line]) <= 10
    # The JVM takes relative paths from the folder that it started in.
    code = code.replace('"../', f'"{FOLDER.parent}/').replace('"corpus"', f'"{tmp_path}/corpus"')
    names = {}
    exec(code, names)
    corpus = pq.read_table(tmp_path / "corpus").to_pylist()
    stories = {row.story_id for row in names["stories"].select("story_id").collect()}
    assert sorted(row["story_id"] for row in corpus) == sorted(stories)
    assert 0 < len(corpus) < names["stories"].count()
