"""Answering a route's requests in turn."""

from collections.abc import Awaitable, Callable

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import Response

# More would only fight over the interpreter. One or two may be waiting for the store.
_THREADS = 3


def queued(respond: Callable[[Request], Response]) -> Callable[[Request], Awaitable[Response]]:
    """First come, first served. Each has its own queue, so that a slow route holds up no other."""
    threads = CapacityLimiter(_THREADS)

    async def endpoint(request: Request) -> Response:
        return await to_thread.run_sync(respond, request, limiter=threads)

    return endpoint
