import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from starlette.testclient import TestClient

from dateline.web import state as states
from dateline.web.app import create_app
from tests.warehouses import write_dump

REPORT = """<html lang="en"><title>Zeppelin lands on the common</title><article>
<h1>Zeppelin lands on the common</h1><p>3 March 2024</p>
<p>A zeppelin came down on the village common on Sunday, after a headwind had used up most of its
fuel. Nobody was hurt, and the crew of four spent the night at the inn.</p>
<p>Children held the ropes while a farmer drove stakes into the turf. The captain said that she
had seldom been so well received, and that she hoped to leave before the cricket season.</p>
<p>The parish council, which has no rule on airships, will discuss a mooring fee next month.</p>
</article></html>"""


def test_the_server_answers_throughout_a_run_and_then_has_its_stories(
    dateline, example_warehouse, tmp_path, monkeypatch
):
    warehouse = shutil.copytree(example_warehouse, tmp_path / "warehouse")
    page = ("https://parish.example/zeppelin", REPORT, datetime(2024, 3, 5, tzinfo=UTC))
    client = TestClient(create_app(str(warehouse)))
    story = re.search(r"/story/\w+", client.get("/?q=lighthouse").text)[0]
    front = "https://www.harbour-herald.example/"
    paths = ["/?q=lighthouse", story, "/overview", f"/url?url={front}", f"/web/2024/{front}"]
    finished = threading.Event()

    def visit():
        statuses = []
        while not finished.wait(0.5):
            statuses += [client.get(path).status_code for path in paths]
        return statuses

    with ThreadPoolExecutor(1) as visitor:
        visits = visitor.submit(visit)
        try:
            dateline("run", write_dump(tmp_path / "new.parquet", [page]), "--warehouse", warehouse)
        finally:
            finished.set()
    assert set(visits.result()) == {200}
    monkeypatch.setattr(states, "LOOK_EVERY_SECONDS", 0)
    assert "lands on the common" in client.get("/?q=zeppelin").text
