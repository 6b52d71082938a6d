"""scripts/install on a machine with no Java. PATH has only mocks, so nothing real is installed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1] / "scripts"
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
JAVA = "echo 'openjdk version \"{}\"' >&2"


class Machine:
    def __init__(self, folder):
        self.folder, self.bin, self.log = folder, folder / "bin", folder / "log"
        self.bin.mkdir()
        self.log.touch()
        shutil.copytree(SCRIPTS, folder / "scripts")
        for tool in ("bash", "cp", "dirname"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.add("python3", f'exec {sys.executable} "$@"')
        self.add("id", "echo 0")
        self.env = {"PATH": str(self.bin), "PYTHONPATH": str(folder)}

    def add(self, name, body):
        (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.bin / name).chmod(0o755)

    def add_package_manager(self, name, java="17.0.9"):
        self.add("packaged-java", JAVA.format(java))
        self.add(
            name, f'echo "{name} $*" >>{self.log}; cp {self.bin}/packaged-java {self.bin}/java'
        )

    def run(self, *command):
        command = command or [self.folder / "scripts/prerequisites"]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize("java", ["17.0.9", "25"])
def test_nothing_is_installed_where_java_is_recent(machine, java):
    machine.add_package_manager("apt-get")
    machine.add("java", JAVA.format(java))
    done = machine.run()
    assert (done.returncode, done.stderr, machine.log.read_text()) == (0, "", "")


@pytest.mark.parametrize("manager", ["apt-get", "dnf", "zypper", "pacman"])
def test_root_gets_java_installed(machine, manager):
    machine.add_package_manager(manager)
    assert machine.run().returncode == 0
    assert "openjdk" in machine.log.read_text()


@pytest.mark.parametrize("java", [JAVA.format("1.8.0_402"), JAVA.format("11.0.2"), "exit 1"])
def test_a_java_that_is_old_or_does_not_run_is_replaced(machine, java):
    machine.add_package_manager("apt-get")
    machine.add("java", java)
    assert machine.run().returncode == 0
    assert "openjdk-17" in machine.log.read_text()


@pytest.mark.parametrize("manager", ["apt-get", "dnf", "zypper", "pacman", "brew", "conda"])
def test_another_user_is_given_one_command_that_installs_it(machine, manager):
    machine.add_package_manager(manager)
    machine.add("id", "echo 1000")
    machine.add("sudo", f'printf "sudo " >>{machine.log}; exec "$@"')
    refused = machine.run(machine.folder / "scripts/install")
    assert (refused.returncode, machine.log.read_text()) == (1, "")
    assert not (machine.folder / ".venv").exists()

    assert machine.run(machine.bin / "bash", "-c", refused.stderr.splitlines()[-1]).returncode == 0
    as_root = {line.startswith("sudo ") for line in machine.log.read_text().splitlines()}
    assert as_root == {manager not in ("brew", "conda")}
    assert machine.run().returncode == 0


def test_the_same_command_installs_the_missing_parts_of_python(machine):
    machine.add_package_manager("apt-get")
    machine.add("id", "echo 1000")
    (machine.folder / "ensurepip.py").write_text("raise ImportError")
    no_headers = "import sysconfig; sysconfig.get_path = lambda name: '/missing'"
    (machine.folder / "sitecustomize.py").write_text(no_headers)
    command = machine.run().stderr.splitlines()[-1]
    assert command.endswith(f'jre-headless" python{VERSION}-venv python{VERSION}-dev')


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda machine: None, "needs Java 17 or newer. Please install"),
        (lambda machine: machine.add("apt-get", "exit 100"), "This command failed"),
        (lambda machine: machine.add_package_manager("dnf", java="11"), "still lacks Java 17"),
        (lambda machine: machine.env.update(JAVA_HOME="/missing"), "JAVA_HOME is /missing"),
    ],
)
def test_a_failure_names_its_cause(machine, prepare, message):
    prepare(machine)
    done = machine.run()
    assert done.returncode == 1 and message in done.stderr
