"""The date of a story is the same where it is shown, filtered, charted and exported."""

import csv
import io
import json
from datetime import UTC, date, datetime

import pytest

from dateline.cli import main
from dateline.wording import Wording
from tests.dateline.search.stories import article, publish, story
from tests.dateline.web.site import Site, page_of

DAY = "2021-03-14"
EVE, MORROW = datetime(2021, 3, 13, 17, 30, tzinfo=UTC), datetime(2021, 3, 15, 3, 5, tzinfo=UTC)
CLOCK = datetime(2021, 3, 14, 0, 30)
KINDS = {
    "day": (DAY, {}),
    "utc": (DAY, {"published_at": CLOCK.replace(tzinfo=UTC), "published_offset": 0}),
    "east": (DAY, {"published_at": EVE, "published_offset": 480}),
    "west": (DAY, {"published_at": MORROW, "published_offset": -300}),
    "inferred": (DAY, {"published_at": EVE, "inferred_offset": 480}),
    "local": (DAY, {"published_local": CLOCK, "inferred_offset": 480}),
    "zoneless": (DAY, {"published_local": CLOCK}),
    "earlier": (DAY, {"published_at": EVE}),
    "later": (DAY, {"published_at": MORROW}),
    "contrary": (DAY, {"published_at": MORROW, "published_offset": 0}),
    "month": ("2021-03", {"published_precision": "month"}),
    "guess": ("2021-03", {"published_precision": "month", "published_method": "copies"}),
    "year": ("2021", {"published_precision": "year", "published_method": "links"}),
}


def of_kind(kind):
    origin = article(f"https://{kind}.example/", kind, "News.", DAY, **KINDS[kind][1])
    origin["date_evidence"][0]["precision"] = origin["published_precision"]
    return story(origin, article(f"https://copy.example/{kind}", kind, "News.", "2022-05-01"))


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("days"), list(map(of_kind, KINDS)))


@pytest.mark.parametrize("kind", KINDS)
def test_a_story_has_one_date(warehouse, kind, capsys):
    site, period = Site(warehouse), KINDS[kind][0]
    shown = Wording("en").period(period)
    assert site.open("/", query=kind).texts(".when b")[0].removeprefix("about ") == shown
    assert site.texts(".timeline svg a") == [f"{shown}: 1 story"]
    site.open(page_of(of_kind(kind)))
    assert site.texts("dd")[0].removeprefix("about ").startswith(shown)
    assert site.texts(".clues .quiet")[0] == shown

    for asked in ("2021", "2021-03", "2021-03-13", DAY, "2021-03-15", "2022"):
        found = site.open("/", query=kind, **{"from": asked, "to": asked}).titles
        assert found == [kind] * period.startswith(asked), asked

    (cells,) = csv.DictReader(io.StringIO(site.client.get(f"/stories.csv?query={kind}").text))
    main(["trace", kind, "--json", "--warehouse", str(warehouse)])
    (row,) = json.loads(capsys.readouterr().out)
    for exported in (cells, row):
        assert (exported["published"][:10], exported["published_date"]) == (period, DAY)
    main(["trace", kind, "--warehouse", str(warehouse)])
    printed = capsys.readouterr().out
    assert printed.removeprefix("about ").split()[0] == period
    assert period == DAY or DAY not in printed


def test_the_chart_says_how_many_dates_are_too_rough_for_it(warehouse):
    site = Site(warehouse).open("/")
    assert site.texts(".timeline svg a") == ["14 Mar 2021: 10 stories"]
    assert any(note.startswith("3 stories") for note in site.texts(".footnote"))


def test_a_search_of_one_site_shows_and_charts_its_copy(warehouse):
    site = Site(warehouse).open("/", query="east", site="copy.example", **{"from": "2022"})
    assert site.texts(".when b") == [Wording("en").day(date.fromisoformat(DAY))]
    assert site.texts(".facts .copy") == ["On copy.example: 1 May 2022"]
    assert site.texts(".timeline svg a") == ["1 May 2022: 1 story"]
