"""The routes, and what holds for all of them."""

from collections.abc import Awaitable, Callable, Sequence

from fastapi import FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dateline.queued import queued
from dateline.replay.routes import replay_router
from dateline.search.index import IndexNotReady
from dateline.search.request import BadValue
from dateline.web.coverage import coverage_download
from dateline.web.event import event_page
from dateline.web.overview import overview_page
from dateline.web.results import csv_download, search_page
from dateline.web.state import State, Warehouse
from dateline.web.story import capture_redirect, story_page
from dateline.web.url_history import url_page
from dateline.web.visit import Visit

View = Callable[[Visit, State], Response]

VIEWS: dict[str, View] = {
    "/": search_page,
    "/stories.csv": csv_download,
    "/coverage.csv": coverage_download,
    "/story/{article_id}": story_page,
    "/story/{article_id}/capture": capture_redirect,
    "/event/{id}": event_page,
    "/url": url_page,
    "/overview": overview_page,
}


def create_app(location: str, hosts: Sequence[str] | None = None) -> FastAPI:
    """With `hosts`, a web site cannot read the archive by pointing its own name at loopback."""
    warehouse = Warehouse(location)
    # The generated API pages would load scripts from the internet.
    app = FastAPI(openapi_url=None)
    for path, view in VIEWS.items():
        app.add_route(path, _endpoint(view, warehouse), methods=["GET"])
    app.mount("/static", StaticFiles(packages=[("dateline.web", "static")]))
    app.include_router(replay_router(warehouse.snapshot))
    app.add_exception_handler(HTTPException, _refused)
    app.add_exception_handler(Exception, _failed)
    app.add_middleware(RetryOnNextState, warehouse=warehouse)
    if hosts:
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    return app


class RetryOnNextState:
    """A run deletes the files that it has replaced, perhaps under a request that reads them."""

    def __init__(self, app: ASGIApp, warehouse: Warehouse) -> None:
        self._app, self._warehouse = app, warehouse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def watched(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await self._app(dict(scope), receive, watched)
        except FileNotFoundError:
            if has_begun:
                raise
            await run_in_threadpool(self._warehouse.look)
            await self._app(scope, receive, send)


def _endpoint(view: View, warehouse: Warehouse) -> Callable[[Request], Awaitable[Response]]:
    def respond(request: Request) -> Response:
        visit = Visit(request)
        try:
            return view(visit, warehouse.state())
        except BadValue as error:
            return visit.problem(400, "bad_value", visit.explain(error))
        except IndexNotReady as error:
            advice = "other_index_help" if error.other_analyser else "index_to_come_help"
            return visit.problem(503, "index_not_ready", visit.say(advice))

    return queued(respond)


def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)  # it is registered for nothing else
    visit = Visit(request)
    if error.status_code == 404:
        return visit.problem(404, "no_page", visit.say("no_page_help"))
    response = visit.problem(error.status_code, "bad_request", error.detail)
    response.headers.update(error.headers or {})
    return response


def _failed(request: Request, error: Exception) -> Response:
    visit = Visit(request)
    return visit.problem(500, "failed", visit.say("failed_help"))
