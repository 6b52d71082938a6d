"""A proxy that makes a server on loopback fail now and then, in the ways that S3 does."""

import random
import re
import select
import socket
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from benchmarks.servers import LOOPBACK

FAILING_SHARE = 0.01
_REQUEST = re.compile(rb"(GET|HEAD|PUT|POST|DELETE) /\S* HTTP/1")
_ERROR = b"<Error><Code>SlowDown</Code></Error>"
_REFUSAL = b"HTTP/1.1 503 Slow Down\r\nConnection: close\r\nContent-Length: %d\r\n\r\n" % len(
    _ERROR
)
# The last two come after the server has done what was asked.
_FAULTS = ("refused", "answer lost", "answer cut short")


class FlakyProxy(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, address: str, target: int) -> None:
        super().__init__((address, 0), _Relay)
        self.target = target
        self.url = f"http://{address}:{self.server_address[1]}"
        self.requests: Counter[str] = Counter()  # by fault
        self._outages: Counter[str] = Counter()
        self._chance = random.Random(1)
        self._lock = threading.Lock()

    def refuse_next(self, requests: int, client: str) -> None:
        with self._lock:
            self._outages[client] = requests

    def fault_for(self, client: str) -> str:
        with self._lock:
            if self._outages[client]:
                self._outages[client] -= 1
                fault = "refused"
            elif self._chance.random() < FAILING_SHARE:
                fault = self._chance.choice(_FAULTS)
            else:
                fault = "none"
            self.requests[fault] += 1
            return fault


class _Relay(BaseRequestHandler):
    server: FlakyProxy

    def handle(self) -> None:
        with suppress(OSError), socket.create_connection((LOOPBACK, self.server.target)) as target:
            for end in (self.request, target):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._relay(self.request, target)

    def _relay(self, client: socket.socket, target: socket.socket) -> None:
        fault = "none"
        while True:
            sender = select.select([client, target], [], [])[0][0]
            data = sender.recv(1 << 20)
            if not data:
                return
            if sender is client:
                if _REQUEST.match(data):
                    fault = self.server.fault_for(self.client_address[0])
                if fault == "refused":
                    client.sendall(_REFUSAL if data.startswith(b"HEAD") else _REFUSAL + _ERROR)
                    return
                target.sendall(data)
            elif fault == "none" or data.startswith(b"HTTP/1.1 100"):
                client.sendall(data)
            else:
                if fault == "answer cut short":
                    client.sendall(data[: len(data) // 2])
                return


@contextmanager
def flaky_proxy(address: str, target: int) -> Iterator[FlakyProxy]:
    with FlakyProxy(address, target) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
