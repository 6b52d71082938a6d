import pytest

from dateline.replay.addresses import Rewriter
from dateline.replay.styles import rewrite_css

REWRITE = Rewriter("https://a.example/css/main.css", "2024")
SITE = "/web/2024/https://a.example"


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("a{b:URL( ../i.png )}", f'a{{b:url("{SITE}/i.png")}}'),
        ("url('a (1).png')", f'url("{SITE}/css/a%20(1).png")'),
        (r"url(a\(1\).png)", f'url("{SITE}/css/a(1).png")'),
        (r"url(\2f i.png)", f'url("{SITE}/i.png")'),
        ('@import "more.css" print;', f'@import "{SITE}/css/more.css" print;'),
        ("@import url(/more.css);", f'@import url("{SITE}/more.css");'),
        (r".a\'b{c:url(/i)}", rf""".a\'b{{c:url("{SITE}/i")}}"""),
        (r".a\"b{c:url(/i)}", rf'.a\"b{{c:url("{SITE}/i")}}'),
        (r"url(\00002fi.png)", f'url("{SITE}/i.png")'),
        (r"url(/\ffffff)", f'url("{SITE}/%EF%BF%BD")'),
        ("/* it's */ url(/i)", f'/* it\'s */ url("{SITE}/i")'),
    ],
)
def test_addresses_lead_into_the_archive(css, expected):
    assert rewrite_css(css, REWRITE) == expected


@pytest.mark.parametrize(
    "css",
    [
        'a{content:"url(x)"} /* url(y) */',
        "a{fill:url(#gradient);b:url()}",
        "a{b:url(\"data:image/svg+xml,<svg fill='url(x)'/>\")}",
        "@namespace svg url(http://www.w3.org/2000/svg);",
    ],
)
def test_what_loads_nothing_stays(css):
    assert rewrite_css(css, REWRITE) == css
