"""The page for an address that is not archived: what is near it, and the ways back."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from urllib.parse import urlencode

from jinja2 import Template

from dateline.neighbours import neighbours
from dateline.replay.addresses import AS_FRAME, WITHOUT_BANNER, archive_path, readable
from dateline.replay.banner import redirect_note
from dateline.replay.history import Capture, awaits_index, captures_by_key, nearest
from dateline.replay.listing import KeyRange, captures_in
from dateline.replay.refusal import NotArchived
from dateline.replay.request import ReplayRequest
from dateline.wording import Wording
from jobs.warehouse.snapshot import Snapshot
from udfs.urls import url_key

_SHOWN = 8
_URLS_CONSIDERED = 200  # in each folder, since most may be images
# It stays in the sandbox, and so has its styles inline.
_PAGE = Template(
    """<!doctype html>
<html lang="{{ w.say('html_language') }}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ w.say('not_archived') }} · Dateline</title>
<style>:root{color-scheme:light dark;font:1rem/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
body{max-width:44rem;margin:3rem auto;padding:0 1rem}h2{margin:2rem 0 0;font-size:1.1rem}
ul{padding:0;list-style:none}li{margin-block:.5rem}small{display:block;opacity:.7}
nav{display:flex;flex-wrap:wrap;gap:.5rem 1.5rem}</style>
<h1>{{ w.say('not_archived') }}</h1>
<p>{{ w.say('not_archived_help', url=readable(url)) }}</p>
{% for note in notes %}<p role="note">{{ note }}</p>{% endfor %}
{% if not is_framed %}<nav><a href="/url?{{ site }}">{{ w.say('site_pages') }}</a>
<a href="/">{{ w.say('search') }}</a></nav>{% endif %}
{% for name, captures in lists.items() if captures %}
<h2>{{ w.say(name) }}</h2><ul id="{{ name }}">
{% for capture in captures %}<li><a href="{{ path_of(capture) }}">{{ readable(capture.url) }}</a>
<small>{{ w.moment(capture.fetched_at) }}</small></li>{% endfor %}</ul>
{% endfor %}</html>""",
    autoescape=True,
)


def missing_page(
    snapshot: Snapshot, missing: NotArchived, asked: ReplayRequest, wording: Wording
) -> str:
    """An excluded URL gets the same page as one that was never fetched."""
    url, moment = missing.url, asked.moment
    is_framed = asked.modifier in (AS_FRAME, WITHOUT_BANNER)  # and so it cannot open our own pages

    def path_of(capture: Capture) -> str:
        """Its path at the requested time, unless that would open another capture."""
        own = captures_by_key(snapshot, [capture.url_key])[capture.url_key]
        is_found = nearest(own, capture.address, moment) == capture
        timestamp = asked.timestamp if is_found else capture.timestamp
        return archive_path(timestamp, capture.address, WITHOUT_BANNER * is_framed)

    sources = dict.fromkeys(url_key(link.source) for link in neighbours(snapshot, url).links_in)
    linking = captures_by_key(snapshot, islice(sources, _SHOWN)).values()
    lists = {
        "ways_back": list(filter(None, (nearest(some, "", moment) for some in linking))),
        "near_captures": list(islice(_near(snapshot, url_key(url), moment), _SHOWN)),
    }
    notes = [redirect_note(missing.redirect, wording)] if missing.redirect else []
    notes += [wording.say("captures_await_index")] if awaits_index(snapshot) else []
    return _PAGE.render(
        w=wording,
        url=url,
        notes=notes,
        is_framed=is_framed,
        site=urlencode({"url": "/".join(url.split("/")[:3])}),
        lists=lists,
        path_of=path_of,
        readable=readable,
    )


def _near(snapshot: Snapshot, key: str, moment: datetime | None) -> Iterator[Capture]:
    """Pages at the same path, then in its folder, and so on up to the site's root."""
    seen, prefix = {key}, key.partition("?")[0]
    while ")" in prefix:
        for rows in islice(captures_in(snapshot, [KeyRange.under(prefix)]), _URLS_CONSIDERED):
            pages = [Capture.of(r) for r in rows if r["is_html"] and (r["status"] or 200) < 300]
            if (page := nearest(pages, "", moment)) and page.url_key not in seen:
                seen.add(page.url_key)
                yield page
        prefix = prefix.rpartition("/")[0]
