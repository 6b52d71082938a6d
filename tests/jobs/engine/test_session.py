import os
import subprocess
import sys

from tests.conftest import EXAMPLE_CRAWL


def test_a_missing_java_says_how_to_install_it(tmp_path):
    env = {name: value for name, value in os.environ.items() if name != "JAVA_HOME"}
    command = [
        sys.executable,
        "-m",
        "dateline",
        "run",
        EXAMPLE_CRAWL,
        "--warehouse",
        tmp_path / "w",
    ]
    done = subprocess.run(command, env=env | {"PATH": ""}, capture_output=True, text=True)
    assert done.returncode == 1
    assert "apt install" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "w").exists()
