"""The strip above a replayed page that says what it is."""

from collections.abc import Sequence
from urllib.parse import urlencode

from jinja2 import Template

from dateline.replay.history import Capture
from dateline.wording import Wording

# Every element resets its style inline, where the page's own rules cannot easily reach.
# On a phone the strip scrolls away with the page, and leaves out the address.
_BANNER = Template(
    """
{%- set text = "all:initial;font:14px/36px system-ui,sans-serif;color:#fff;white-space:nowrap" -%}
{%- set link = text ~ ";cursor:pointer;text-decoration:underline;outline:revert" -%}
<div id="dateline-banner" role="navigation" aria-label="{{ say('archive') }}" dir="ltr"
 lang="{{ say('html_language') }}" style="all:initial;position:fixed;inset:0 0 auto;
 z-index:2147483647;display:flex;gap:14px;height:36px;padding:0 12px;overflow:auto hidden;
 background:#1d2733">
<style>html{margin-top:36px!important;position:relative}
@media (max-width:48rem),(pointer:coarse){
#dateline-banner{position:absolute!important;top:-36px!important}}
@media (max-width:36rem){
#dateline-banner{gap:10px!important}
#dateline-banner b{flex:1!important}#dateline-banner span{display:none!important}}</style>
<span style="{{ text }};font-weight:700">{{ say('archived') }}</span>
<b style="{{ text }};font-weight:700">{{ when }}</b>
<span style="{{ text }};flex:1;overflow:hidden;text-overflow:ellipsis;color:#c3ccd6">
{{- capture.url }}</span>
{% for name, href in links.items() if href -%}
<a style="{{ link }}" href="{{ href }}">{{ say(name) }}</a>
{% endfor -%}
</div>""",
    autoescape=True,
)


def banner(capture: Capture, captures: Sequence[Capture], wording: Wording, is_framed: bool) -> str:
    """A frame cannot show Dateline's own pages, so its banner has no link to the history."""
    others = [other for other in captures if other.can_be_replayed and other.fetched_at]
    moment = capture.fetched_at
    history = {"url": capture.url} | ({"at": capture.timestamp} if moment else {})
    return _BANNER.render(
        capture=capture,
        say=wording.say,
        when=f"{moment:%Y-%m-%d %H:%M} UTC" if moment else wording.say("no_time"),
        links={
            "go_earlier": _next([c for c in others[::-1] if c.timestamp < capture.timestamp]),
            "go_later": _next([c for c in others if c.timestamp > capture.timestamp]),
            "go_to_history": None if is_framed else f"/url?{urlencode(history)}",
        },
    )


def _next(captures: Sequence[Capture]) -> str | None:
    """A redirect leaves this URL, so it is taken only where no page of the URL lies beyond it."""
    pages = [capture for capture in captures if not capture.redirects_to] or captures
    return pages[0].replay_path if pages else None
