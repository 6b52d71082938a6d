"""The strip on a replayed page that says what it is."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from urllib.parse import urlencode

from jinja2 import Template

from dateline.replay.addresses import readable
from dateline.replay.choice import Choice
from dateline.replay.history import Capture
from dateline.replay.request import ReplayRequest
from dateline.wording import Wording

# The banner warns if the capture is further than this from the requested time. Gaps of a few weeks
# are normal, and a warning on every page would go unread.
FAR = timedelta(days=30)

# Every element resets its style inline, where the page's own rules cannot easily reach.
# The strip is at the foot, since pages fix their menus at the top and anchors scroll to there.
# The reader can fold it away, for the pages that fix something at the foot too.
_BANNER = Template(
    """
{%- set text = "all:initial;font:14px/36px system-ui,sans-serif;color:#fff;white-space:nowrap" -%}
{%- set link = text ~ ";cursor:pointer;outline:revert" -%}
<div id="dateline-banner" role="navigation" aria-label="{{ say('archive') }}" dir="ltr"
 lang="{{ say('html_language') }}" style="all:initial;position:fixed;inset:auto 0 0;
 z-index:2147483647;min-height:36px;background:#1d2733">
<style>html{--dateline-banner:{{ 36 + 32 * notes|length }}px;
padding-bottom:var(--dateline-banner)!important;scroll-padding-bottom:var(--dateline-banner)}
#dateline-banner:not(:has([open])){left:auto!important;width:36px!important}
#dateline-banner details:not([open]) summary{rotate:180deg!important}
@media (max-width:36rem){
#dateline-banner b{flex:1!important}#dateline-banner span{display:none!important}}</style>
<details open style="all:initial;display:block">
<summary title="{{ say('fold_banner') }}" aria-label="{{ say('fold_banner') }}"
 style="{{ link }};position:absolute;inset:auto 0 0 auto;width:36px;text-align:center">▼</summary>
{% for note in notes -%}
<div role="note" style="{{ text }};display:block;padding:6px 12px;line-height:20px;color:#1d2733;
 background:#ffe2a0;white-space:normal;overflow-wrap:anywhere">{{ note }}</div>
{% endfor -%}
<div style="all:initial;display:flex;flex-wrap:wrap;gap:0 12px;padding:0 36px 0 12px">
<span style="{{ text }};font-weight:700">{{ say('archived') }}</span>
<b style="{{ text }};font-weight:700">{{ when }}</b>
<span style="{{ text }};flex:1;overflow:hidden;text-overflow:ellipsis;color:#c3ccd6">
{{- capture.url }}</span>
{% for name, href in links.items() if href -%}
<a style="{{ link }};text-decoration:underline" href="{{ href }}">{{ say(name) }}</a>
{% endfor -%}
</div></details></div>""",
    autoescape=True,
)


def banner(choice: Choice, asked: ReplayRequest, wording: Wording) -> str:
    capture, moment = choice.capture, choice.capture.fetched_at
    others = [other for other in choice.captures if other.can_be_replayed and other.fetched_at]
    history = {"url": capture.url} | ({"at": capture.timestamp} if moment else {})
    return _BANNER.render(
        capture=capture,
        say=wording.say,
        when=f"{moment:%Y-%m-%d %H:%M} UTC" if moment else wording.say("no_time"),
        notes=list(_notes(choice, asked, wording)),
        links={
            "go_earlier": _next([c for c in others[::-1] if c.timestamp < capture.timestamp]),
            "go_later": _next([c for c in others if c.timestamp > capture.timestamp]),
            "go_to_history": f"/url?{urlencode(history)}",
        },
    )


def redirect_note(redirect: Capture, wording: Wording) -> str:
    when = wording.moment(redirect.fetched_at)
    return wording.say("redirected", url=readable(redirect.url), when=when)


def _notes(choice: Choice, asked: ReplayRequest, wording: Wording) -> Iterator[str]:
    if choice.redirect:
        yield redirect_note(choice.redirect, wording)
    distance = asked.distance_to(choice.capture.fetched_at)
    if asked.moment and abs(distance) > FAR:
        precision = {4: "year", 5: "year", 6: "month", 7: "month"}.get(len(asked.timestamp))
        yield wording.say(
            "far_capture",
            asked=wording.day(asked.moment.date(), precision),
            delay=wording.delay(distance, by_clock=False, is_rough=False),
        )


def _next(captures: Sequence[Capture]) -> str | None:
    """The first capture that is a page, or else the first redirect, since that leaves this URL."""
    pages = [capture for capture in captures if not capture.redirects_to] or captures
    return pages[0].replay_path if pages else None
