import json
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.extract.dates.read import read_dates
from udfs.extract.read import lay_out

URL = "https://news.example/harbour"
FETCHED = datetime(2024, 3, 10, 18, 30, tzinfo=UTC)
MARCH_3 = date(2021, 3, 3)
PROSE = {
    "en": "The harbour reopened after the storm, and the first boats were back at their moorings"
    " before noon. Repairs to the outer wall will go on through the summer, the council said.",
    "de": "Der Hafen ist nach dem Sturm wieder geöffnet, und die ersten Boote lagen schon am Mittag"
    " an ihren Plätzen. Die Arbeiten an der Mauer werden den ganzen Sommer über dauern.",
    "zh": "风暴过后，港口重新开放，第一批渔船在中午之前已经回到了泊位。市政部门表示，外侧防波堤的"
    "修复工作将持续整个夏天，期间部分航道仍会临时关闭，请过往船只留意通告，并听从现场人员的指挥。",
}


def dates(*, head="", top="", byline="", body="", below="", language="en", url=URL, **fetch):
    paragraphs = f"<p>{PROSE[language]}</p>" * 3
    html = (
        f"<html lang={language}><head><title>Harbour reopens</title>{head}</head><body>{top}"
        f"<article><h1>Harbour reopens</h1>{byline}{paragraphs}{body}{paragraphs}</article>"
        f"{below}</body></html>"
    )
    return read_dates(lay_out(html, url), url, **({"fetched_at": FETCHED} | fetch))


def meta(value, name="article:published_time"):
    return f'<meta property="{name}" content="{value}">'


def json_ld(thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


@pytest.mark.parametrize(
    "parts",
    [
        {"head": meta("2021-03-03")},
        {"head": meta("20210303", "acme:first-pub-date")},
        {"head": '<meta itemprop="datePublished" content="2021-03-03">'},
        {"head": json_ld({"@graph": [{"@type": "NewsArticle", "datePublished": "2021-03-03"}]})},
        {"head": '<script type="application/ld+json">{"datePublished": "2021-03-03",}</script>'},
        {"head": "<script>var story = {publishTime: '2021-03-03 10:00'}</script>"},
        {"byline": '<p><time datetime="2021-03-03">Wednesday</time></p>'},
        {"byline": '<div><span itemprop="datePublished" content="2021-03-03"></span>Desk</div>'},
        {"byline": "<p>By the news desk | March 3, 2021</p>"},
        {"byline": "<p>Updated 9 May 2023</p><p>Published 3 March 2021</p>"},
        {"byline": f"<p>OSTEND, 3 March 2021 - {PROSE['en']}</p>"},
        {"byline": "<p>Veröffentlicht am 03.03.2021</p>", "language": "de"},
        {"byline": "<div>2021年03月03日 10:15 来源：港口日报</div>", "language": "zh"},
        {"byline": "<div>原创：港口网2021-03-03 10:15:00</div>", "language": "zh"},
        {"byline": "<p>By Miami Today on March 3, 2021</p>"},
        {"below": "<footer><p>This page was last edited on 3 March 2021, at 10:15.</p></footer>"},
        {"below": "<p>This entry was posted on March 3, 2021 and is filed under Boats.</p>"},
    ],
)
def test_each_source_dates_a_page(parts):
    found = dates(**parts)
    assert (found.published_date, found.published_method) == (MARCH_3, "page")


OTHER_DATES = [
    {"top": "<header class=masthead><p>Sunday, March 10, 2024</p></header>"},
    {"body": "<p>The wall was last repaired on 9 May 2019.</p>"},
    {"body": "<p>会议于2019年5月9日举行。</p>", "language": "zh"},
    {"body": "<p>《港口日报》（2019年05月09日 第2版）</p>", "language": "zh"},
    {"body": "<h2>今天</h2>", "language": "zh"},
    {"body": "<pre>2019-05-09 10:00:01 started</pre>"},
    {"body": "<p>Deadline: 9 May 2019</p>"},
    {"below": "<div id=comments><p><time datetime=2023-05-09>9 May 2023</time></p>Good.</div>"},
    {"below": "<ul><li><a href=/ferry>The night ferry gets a new timetable</a> 9 May 2023</ul>"},
    {"below": "<aside><h3>Archive</h3><a href=/2023/05/>May 2023</a></aside>"},
    {"below": "<footer>Copyright 2001-2024</footer>"},
    {"head": meta("2023-05-09", "article:expiration_time")},
    {"head": meta("1970-01-01T00:00:00Z")},
    {"head": json_ld({"@type": "Article", "comment": [{"datePublished": "2023-05-09"}]})},
]


@pytest.mark.parametrize("parts", OTHER_DATES)
def test_other_dates_leave_a_page_undated(parts):
    found = dates(**parts)
    assert (found.published_date, found.published_method) == (None, "unknown")


@pytest.mark.parametrize("parts", OTHER_DATES)
def test_other_dates_lose_to_the_byline(parts):
    assert dates(byline="<p>3 March 2021</p>", **parts).published_date == MARCH_3


def test_the_zone_and_precision_are_kept():
    found = dates(head=meta("2021-03-03T23:30:15-05:00"))
    assert found.published_date == MARCH_3
    assert found.published_at == datetime(2021, 3, 4, 4, 30, 15, tzinfo=UTC)
    assert (found.published_offset, found.published_precision) == (-300, "second")


def test_midnight_in_metadata_is_a_bare_day():
    found = dates(head=meta("2021-03-03T00:00:00Z"))
    assert found.published_date == MARCH_3
    assert (found.published_at, found.published_precision) == (None, "day")


def test_a_timestamp_beats_the_relative_date_drawn_from_it():
    found = dates(
        head='<script>var ct = "1614706200";</script>',
        byline="<div><em id=publish_time>昨天</em></div>",
        language="zh",
    )
    assert (found.published_date, found.published_offset) == (MARCH_3, 480)


def test_a_thread_is_dated_by_its_first_post():
    post = "<div class=post><div class=date>{} March 2021, 10:15</div><p>{}</p></div>"
    html = "<h1>Harbour</h1>" + "".join(post.format(day, PROSE["en"]) for day in range(3, 9))
    assert read_dates(lay_out(html, URL), URL).published_date == MARCH_3


def test_a_list_of_posts_has_no_date():
    teaser = (
        "<div><a href=/p/{0}>The night ferry gets a new timetable</a><p>Posted {0} May 2021</div>"
    )
    html = "<h1>Archive</h1>" + "".join(teaser.format(day) for day in range(9, 3, -1))
    assert read_dates(lay_out(html, URL), URL).published_date is None


def test_a_prominent_update_does_not_replace_publication():
    found = dates(head=meta("2021-03-03"), byline="<p class=date>Updated 9 May 2023, 10:15</p>")
    assert (found.published_date, found.modified_at.date()) == (MARCH_3, date(2023, 5, 9))


def test_a_clock_without_a_zone_is_no_instant():
    found = dates(byline="<p>3 March 2021, 10:15</p>")
    assert (found.published_at, found.published_precision) == (None, "minute")


def test_the_byline_gives_the_zone_of_metadata_in_utc():
    found = dates(head=meta("2021-03-02T22:15:00Z"), byline="<p>2021-03-03 06:15</p>")
    assert (found.published_date, found.published_offset) == (MARCH_3, 480)


def test_the_address_gives_the_local_day_of_metadata_in_utc():
    found = dates(head=meta("2021-03-04T02:00:00Z"), url="https://news.example/2021/03/03/harbour")
    assert (found.published_date, found.published_offset) == (MARCH_3, None)
    assert found.published_at == datetime(2021, 3, 4, 2, tzinfo=UTC)


def test_a_month_in_the_address_gives_its_first_day():
    found = dates(url="https://news.example/2021/03/harbour")
    assert found.published_date == date(2021, 3, 1)
    assert (found.published_precision, found.published_method) == ("month", "url")


def test_a_relative_date_needs_the_fetch_time():
    found = dates(byline="<p>3 hours ago</p>")
    assert found.published_at == FETCHED - timedelta(hours=3)
    assert (found.published_offset, found.published_precision) == (None, "hour")
    assert dates(byline="<p>3 hours ago</p>", fetched_at=None).published_date is None


def test_a_byline_without_a_year_is_the_latest_such_day():
    found = dates(byline="<div class=time>12-24 10:15</div>", language="zh")
    assert found.published_date == date(2023, 12, 24)


@pytest.mark.parametrize(
    ("parts", "day", "why"),
    [
        ({}, date(2024, 1, 2), "month first as is usual in en"),
        ({"url": "https://news.example/en-gb/harbour"}, date(2024, 2, 1), "usual in en-gb"),
        ({"below": "<aside>25/12/2023</aside>"}, date(2024, 2, 1), "like the page's other dates"),
        ({"url": "https://news.example/2024/02/harbour"}, date(2024, 2, 1), "match another date"),
    ],
)
def test_an_ambiguous_date_says_how_it_was_read(parts, day, why):
    found = dates(byline="<p>Posted 01/02/2024</p>", **parts)
    assert found.published_date == day
    assert why in found.candidates[0].why


def test_nothing_is_published_after_it_was_fetched():
    found = dates(head=meta("2025-01-05"))
    assert found.published_date is None
    assert "later than the fetch" in found.candidates[0].why


def test_local_time_passed_off_as_utc_keeps_only_its_day():
    found = dates(head=meta("2024-03-10T21:00:00Z"))
    assert (found.published_date, found.published_at) == (FETCHED.date(), None)


def test_an_update_is_kept_apart():
    found = dates(byline="<p>Published 3 March 2021, updated 9 May 2023</p>")
    assert (found.published_date, found.modified_at) == (MARCH_3, datetime(2023, 5, 9, tzinfo=UTC))


def test_an_updates_clock_counts_only_where_its_zone_is_known():
    byline = "<p>Published 3 March 2021, updated 9 May 2023 15:30</p>"
    assert dates(byline=byline).modified_at == datetime(2023, 5, 9, tzinfo=UTC)
    stated = dates(head=meta("2021-03-03T10:00:00+08:00"), byline=byline)
    assert stated.modified_at == datetime(2023, 5, 9, 7, 30, tzinfo=UTC)


def test_an_update_is_never_before_publication():
    found = dates(head=meta("2021-03-03T10:00:00Z"), byline="<p>Updated 3 March 2021</p>")
    assert found.modified_at == found.published_at


def test_last_modified_counts_last_and_only_when_it_is_old():
    old = "Wed, 03 Mar 2021 10:00:00 GMT"
    found = dates(last_modified=old)
    assert (found.published_date, found.published_method) == (MARCH_3, "header")
    assert dates(last_modified=old, byline="<p>5 May 2020</p>").published_date == date(2020, 5, 5)
    assert dates(last_modified=old, fetched_at=None).published_date is None
    for useless in (FETCHED - timedelta(hours=5), "Thu, 01 Jan 1970 00:00:00 GMT", "never"):
        assert dates(last_modified=useless).published_date is None


MOMENTS = st.datetimes(datetime(2024, 3, 8), datetime(2024, 3, 12)) | st.datetimes()
VALUES = st.text(max_size=12) | st.builds(
    lambda moment, zone: moment.isoformat() + zone,
    MOMENTS,
    st.sampled_from(["", "Z", "+14:00", "-11:30", "+99:00"]),
)


@given(VALUES, VALUES, VALUES, st.none() | MOMENTS, st.none() | VALUES | MOMENTS)
def test_any_values_give_a_consistent_answer(stated, updated, shown, fetched_at, header):
    found = dates(
        head=meta(stated) + json_ld({"dateModified": updated, "@type": [{}]}),
        byline=f"<p><time>{shown}</time></p>",
        fetched_at=fetched_at,
        last_modified=header,
    )
    assert (found.published_date is None) == (found.published_method == "unknown")
    times = [found.published_at, found.modified_at]
    if fetched_at and 1800 <= fetched_at.year < 2200:
        times.append(fetched_at.replace(tzinfo=UTC))
    times = [each for each in times if each]
    assert times == sorted(times)


@pytest.mark.parametrize(
    ("parts", "local", "precision"),
    [
        ({"byline": "<p>2021年03月03日 10:15</p>", "language": "zh"}, "10:15:00", "minute"),
        ({"head": meta("2021-03-03"), "byline": "<p>3 March 2021, 4 pm</p>"}, "16:00:00", "hour"),
        ({"head": meta("2021-03-03T10:15:20-05:00")}, "10:15:20", "second"),
        (
            {"head": meta("2021-03-03T02:15:00Z"), "byline": "<p>3 March 2021, 10:15</p>"},
            "10:15:00",
            "second",
        ),
        ({"byline": "<p>3 March 2021</p><p>Updated 3 March 2021, 18:00</p>"}, None, "day"),
    ],
)
def test_the_clock_time_is_kept_with_or_without_a_zone(parts, local, precision):
    found = dates(**parts)
    assert found.published_local == (local and datetime.fromisoformat(f"{MARCH_3} {local}"))
    assert found.published_precision == precision


@pytest.mark.parametrize(("printed", "kept"), [("09:05", (9, 5)), ("08:40", (9, 40))])
def test_the_printed_time_wins_over_later_metadata_unless_a_zone_explains_it(printed, kept):
    stamp = "2021-03-03T09:40:00+08:00"
    head = meta(stamp) + meta(stamp, "article:modified_time")
    found = dates(head=head, byline=f"<p>2021-03-03 {printed}</p>", language="zh")
    assert (found.published_local, found.published_offset) == (datetime(2021, 3, 3, *kept), 480)


def test_the_one_timestamp_in_the_addresss_month_gives_the_day():
    url = "https://news.example/2021/03/harbour"
    note = "<aside>Harbour reopens was filed on 3 March 2021 at 10:15 and has two tags.</aside>"
    assert dates(url=url, below=note).published_date == MARCH_3
    event = "<p>The quay opens on 3 March 2021 at 10:15, and all are welcome to attend.</p>"
    assert dates(url=url, body=event).published_precision == "month"


def test_a_missing_year_comes_from_the_same_day_in_the_lead_images_address():
    byline = '<p class="date">3 March, 10:15</p>'
    for day, year in (("2021/03/03", 2021), ("2021/02/03", 2024)):
        head = meta(f"https://news.example/{day}/quay.jpg", "og:image")
        assert dates(head=head, byline=byline).published_date == date(year, 3, 3)


def test_bare_digits_in_the_address_confirm_a_date_but_give_none():
    url = "https://news.example/13032021-harbour"
    assert dates(url=url).published_date is None
    assert "agrees with the address" in dates(url=url, byline="<p>13.03.2021</p>").candidates[0].why


@pytest.mark.parametrize(
    ("byline", "is_footer_read"),
    [("Published 3 March 2021", False), ("Updated 9 May 2022", True), ("By Mara Quill", True)],
)
def test_the_search_ends_with_the_article_once_its_byline_has_a_date(byline, is_footer_read):
    below = "<p>Menu</p>" * 20 + "<footer>Published 1 March 2021</footer>"
    candidates = dates(byline=f"<p>{byline}</p>", below=below).candidates
    assert ("2021-03-01" in [each.value for each in candidates]) == is_footer_read
