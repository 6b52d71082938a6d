"""Hosts on one machine: each has a network namespace and a disk of its own."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.servers import server, wait_for_line
from tests.integration.testbed.environments import is_isolated

# The check's own address, on the bridge that joins the hosts.
BRIDGE = "10.77.0.1"


@dataclass(frozen=True)
class Host:
    address: str
    disk: Path  # the same path on every host, and other files on each
    holder: int  # the process that keeps its namespaces alive

    def command(self, *words: object) -> list[object]:
        return [
            *("nsenter", f"--target={self.holder}", "--net", "--mount"),
            *("env", f"--chdir={self.disk}", f"TMPDIR={self.disk}"),
            f"SPARK_LOCAL_DIRS={self.disk}",
            *(f"SPARK_LOCAL_IP={self.address}", f"SPARK_LOCAL_HOSTNAME={self.address}"),
            *words,
        ]


@contextmanager
def network(work: Path, count: int) -> Iterator[list[Host]]:
    assert is_isolated(), "the bridge belongs in the check's own namespace"
    _ip("link add hosts type bridge", f"address add {BRIDGE}/24 dev hosts", "link set hosts up")
    disk = work / "disk"
    disk.mkdir()
    with ExitStack() as holders:
        hosts = []
        for number in range(2, 2 + count):
            own, log = work / f"disk-{number}", work / f"host-{number}.log"
            own.mkdir()
            hold = 'mount --bind "$1" "$2"; echo ready; exec sleep infinity'
            command = ["unshare", "--net", "--mount", "sh", "-ec", hold, "sh", own, disk]
            holder = holders.enter_context(server(command, log))
            wait_for_line(log, holder, "ready")
            host = Host(f"{BRIDGE[:-1]}{number}", disk, holder.pid)
            _ip(
                f"link add host{number} type veth peer name eth0 netns {host.holder}",
                f"link set host{number} master hosts up",
            )
            _ip(
                f"address add {host.address}/24 dev eth0",
                "link set eth0 up",
                "link set lo up",
                on=host,
            )
            hosts.append(host)
        yield hosts


def _ip(*lines: str, on: Host | None = None) -> None:
    command = ["ip", "-batch", "-"]
    subprocess.run(
        on.command(*command) if on else command, input="\n".join(lines), text=True, check=True
    )
