"""`dateline serve`: the web page and replay."""

import ipaddress
import multiprocessing
import socket
import sys
import threading
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from jobs.warehouse.errors import DatelineError, WrongUse
from jobs.warehouse.snapshot import Snapshot

_HIGHEST_PORT = 65535
# A download in progress must not keep Ctrl-C waiting.
_SHUTDOWN_SECONDS = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="0 takes a free one (default: 8000)"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="the address to listen on (default: 127.0.0.1, this machine only)",
    )
    parser.add_argument(
        "--workers", type=int, default=1, metavar="N", help="processes, one to a core (default: 1)"
    )


def run(args: Namespace) -> None:
    if args.workers < 1:
        raise WrongUse(f"--workers is {args.workers}. Give 1 or more.")
    with _listen(args.host, args.port) as listener:
        Snapshot.open(args.warehouse)  # it must exist
        address, port = listener.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        host = f"[{address}]" if ":" in address else address
        if not is_local:
            print("There is no login: whoever reaches this address can read all.", file=sys.stderr)
        print(f"Serving {args.warehouse}. Ctrl-C stops.", file=sys.stderr)
        print(f"http://{host}:{port}/", flush=True)
        given = args.warehouse, ["localhost", host, args.host] if is_local else None, listener
        spawning = multiprocessing.get_context("spawn")
        for _ in range(args.workers - 1):
            spawning.Process(target=_serve, args=given, daemon=True).start()
        _serve(*given)


def _serve(warehouse: str, hosts: list[str] | None, listener: socket.socket) -> None:
    import uvicorn

    from dateline.web.app import create_app

    config = uvicorn.Config(
        create_app(warehouse, hosts),
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    if parent := multiprocessing.parent_process():

        def end_with_parent() -> None:
            parent.join()  # it returns even if the parent was killed
            server.should_exit = True

        threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= _HIGHEST_PORT:
        raise WrongUse(f"--port is {port}. Give a number up to {_HIGHEST_PORT}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise DatelineError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another with --port or --host."
        ) from error
    # Connections inherit this. Without it, a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
