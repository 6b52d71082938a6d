"""A queue for each route's requests."""

from collections.abc import Awaitable, Callable

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import Response

# More threads would only compete for the interpreter's lock. One or two may wait for storage.
_THREADS = 3


def queued(respond: Callable[[Request], Response]) -> Callable[[Request], Awaitable[Response]]:
    """First come, first served. Each has its own queue, so that a slow route holds up no other."""
    threads = CapacityLimiter(_THREADS)

    async def endpoint(request: Request) -> Response:
        return await to_thread.run_sync(respond, request, limiter=threads)

    return endpoint
