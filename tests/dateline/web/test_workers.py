import httpx
import psutil

from tests.dateline.search.stories import ALL, publish
from tests.dateline.web.browser import serving


def test_a_second_worker_answers_by_itself_and_ends_with_the_server(tmp_path):
    with serving(publish(tmp_path, ALL), "--workers", "2") as address:
        (server,) = (p for p in psutil.Process().children() if "--workers" in p.cmdline())
        assert "Pruning" in httpx.get(f"{address}?query=apple", timeout=120).text
        workers = server.children()
        server.suspend()
        try:
            assert "Pruning" in httpx.get(f"{address}?query=apple", timeout=120).text
        finally:
            server.resume()
    _, alive = psutil.wait_procs(workers, timeout=20)
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
