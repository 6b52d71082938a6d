"""One request for a page: its language, its links and its rendering."""

import re
from collections.abc import Hashable, Mapping
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from dateline.replay.addresses import readable
from dateline.search.request import BadValue
from dateline.web.story_links import story_path
from dateline.wording import LANGUAGES, Wording

HEADERS = {
    # The pages have no scripts at all.
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
    "Vary": "Accept-Language",
}
_MAX_PAGE_DIGITS = 6
_ID = re.compile(r"[0-9a-f]{32}")


class Visit:
    def __init__(self, request: Request) -> None:
        self.request = request
        # A path that began with two slashes would name another host.
        self.path = "/" + quote(request.scope["path"].lstrip("/"))
        self.given = {name: value for name, value in request.query_params.items() if value.strip()}
        # A language that was chosen travels in the links, so that a shared URL keeps it.
        self.chosen = self.given["ui"] if self.given.get("ui") in LANGUAGES else None
        preferred = Wording.preferred(request.headers.get("accept-language", ""))
        self.language = self.chosen or preferred.language
        self.wording = Wording(self.language)
        self.say = self.wording.say

    def link(self, path: str, parameters: Mapping[str, object] | None = None, **more: Any) -> str:
        wanted = {**(parameters or {}), "ui": self.chosen, **more}
        query = "&".join([_encoded(name, value) for name, value in wanted.items() if value])
        return f"{path}?{query}" if query else path

    def here(self, changes: Mapping[str, object] | None = None, **more: Any) -> str:
        """This page with some parameters changed, from its first page of results."""
        return self.link(self.path, {**self.given, "page": None, **(changes or {})}, **more)

    def page_number(self) -> int:
        given = self.given.get("page", "1")
        if not (given.isdecimal() and len(given) <= _MAX_PAGE_DIGITS and int(given)):
            raise BadValue("page", given)
        return int(given)

    def saved_id(self, name: str) -> str | None:
        """An id in a saved link. What it named may have gone since, which is no mistake."""
        given = self.given.get(name)
        if given and not _ID.fullmatch(given):
            raise BadValue(name, given)
        return given

    def explain(self, error: BadValue) -> str:
        field, expected = self.say(f"field_{error.name}"), self.say(f"expect_{error.name}")
        if error.meanings:
            first, second = (self.wording.period(period.name) for period in error.meanings)
            return self.say("ambiguous", value=error.value, field=field, first=first, second=second)
        return self.say("cannot_use", value=error.value, field=field, expected=expected)

    def render(self, template: str, status: int = 200, **values: Any) -> HTMLResponse:
        page = _templates().get_template(f"{template}.html")
        html = page.render(visit=self, say=self.say, w=self.wording, **values)
        return HTMLResponse(html, status, HEADERS)

    def problem(self, status: int, heading: str, advice: str) -> HTMLResponse:
        return self.render("problem", status, heading=self.say(heading), advice=advice, code=status)


@lru_cache(maxsize=1 << 12)  # a page's links repeat the same few parameters
def _encoded(name: str, value: Hashable) -> str:
    return urlencode({name: value}, safe=":")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("dateline.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters["readable"] = readable
    templates.globals["story_path"] = story_path
    return templates
