import pytest

from tests.udfs.extract.anchors.pages import HOST, links_of

POSTS = [("/a", "Tides of the spring", 9), ("/b", "New buoys are laid", 4), ("/c", "Fog", 2)]
DATES = {"/a": "2021-03-09", "/b": "2021-03-04", "/c": "2021-03-02"}
LINK = '<a href="{url}">{title}</a>'
BYLINE = '<a href="/about-the-desk">The harbour news desk and friends</a>'


def shown(body, **page):
    links = links_of(body, **page)
    return {x.url.removeprefix(HOST): str(x.shown_date) for x in links if x.shown_date}


def listed(entry):
    return "".join(entry.format(url=url, title=title, day=day) for url, title, day in POSTS)


@pytest.mark.parametrize(
    "entry",
    [
        f"<li>2021-03-0{{day}} » {LINK}</li>",
        f"<li>{LINK}<span>[2021年3月{{day}}日]</span></li>",
        f"{LINK} ({{day}} March 2021)<br>",
        f"<li><span>Mar {{day}}, 2021</span><h3>{LINK}</h3></li>",
        f"<article><h2>{LINK}</h2><div><p>{BYLINE}</p><p>Mar {{day}}, 2021</p></div></article>",
        f"<div><h2>{LINK}</h2><div><p>March {{day}}, 2021</p><p>2021-03-0{{day}}</p></div></div>",
        f"<h3>{LINK}</h3>March {{day}}, 2021 - {BYLINE}<p>A summary.</p>",
        f"<p>March {{day}}, 2021</p><h3>{LINK}</h3><p>A summary.</p>",
        f"<div>{LINK}</div><div>March {{day}}, 2021</div>",
        f"<dt>March {{day}}, 2021</dt><dd>{LINK}</dd>",
        f"<div><h2>{LINK}</h2><p>Updated: May 1, 2023</p><p>Posted: March {{day}}, 2021</p></div>",
        f"<div><h2>{LINK}</h2><p>2021-03-0{{day}}</p><p>On May 1, 2020 we began work.</p></div>",
        f"<div><h2>{LINK}</h2><div><p>{BYLINE} 2021-03-0{{day}}</p></div><p>2020-05-01</p></div>",
        f'<li>{LINK} <time datetime="2021-03-0{{day}}">3 years ago</time></li>',
        f'<li>{LINK} <time datetime="2021-03-0{{day}}"></time></li>',
        f"<li><div><div>0{{day}}</div><div>Mar</div><div>2021</div></div><h3>{LINK}</h3></li>",
        f"<li><div><p>03-0{{day}}</p><p>2021</p></div><div>{LINK}</div></li>",
        f"<li><div><p>0{{day}}</p><p>2021-03</p></div><div>{LINK}</div></li>",
        '<a href="{url}"><h2>{title}</h2><p>A summary.</p><div>March {day}, 2021</div></a>',
        '<div><h2>{title}</h2><p>A summary.</p><p>March {day}, 2021</p><a href="{url}"></a></div>',
        '<div><h2>{title}</h2><p>March {day}, 2021</p><a href="{url}">Read more</a></div>',
        '<li><a href="{url}">2021-03-0{day} {title}</a></li>',
        '<li><a href="{url}">{title} - 2021-03-0{day}</a></li>',
        '<div><p>{title}, and more.</p><p>Posted <a href="{url}">March {day}, 2021</a></p></div>',
    ],
)
def test_each_entry_gets_its_own_date(entry):
    assert shown(f"<h1>Archive</h1><div>{listed(entry)}</div>") == DATES


@pytest.mark.parametrize(
    ("heading", "entry"),
    [
        ("<h2>Posts in 2021</h2>", f"<tr><td>Mar {{day}}</td><td>{LINK}</td></tr>"),
        ("<div>2021</div>", '<tr><td><a href="{url}"><time>03-0{day}</time> {title}</a></td></tr>'),
        ("<h3>March 2021</h3>", f"<tr><td>{LINK} {{day}} Mar</td></tr>"),
        ("<h2>2021</h2><h3>March</h3>", f"<tr><td>{LINK}</td><td>Mar {{day}}</td></tr>"),
    ],
)
def test_a_heading_gives_what_the_entries_leave_out(heading, entry):
    assert shown(f"<h2>2022</h2>{heading}<table>{listed(entry)}</table>") == DATES


def test_a_list_with_no_year_runs_back_from_the_fetch():
    days = ["May 3", "Feb 1", "Dec 20"]
    body = "".join(f'<li>{day} <a href="/{n}x">A post</a></li>' for n, day in enumerate(days))
    years = [day[:4] for day in shown(body).values()]
    assert years == ["2024", "2024", "2023"]
    assert shown(body, fetched_at=None) == {}


@pytest.mark.parametrize(
    ("fragment", "dates"), [("forum", {}), ("comment-7", {}), ("more", DATES), ("via=rss", DATES)]
)
def test_the_date_of_a_part_of_a_page_is_not_the_pages(fragment, dates):
    assert (
        shown(listed(f'<li><a href="{{url}}#{fragment}">{{title}}</a> 2021-03-0{{day}}')) == dates
    )


def test_a_day_heading_dates_every_post_under_it():
    body = (
        '<h2>March 9, 2021</h2><ul><li><a href="/a">Tides</a><li><a href="/b">Buoys</a></ul>'
        '<h2>March 2, 2021</h2><ul><li><a href="/c">Fog</a></ul>'
    )
    assert shown(body) == {"/a": "2021-03-09", "/b": "2021-03-09", "/c": "2021-03-02"}


def test_a_date_in_a_headline_yields_to_the_lists_own():
    body = (
        '<table><tr><td>2021-03-09<td><a href="/a">2021-03-01 Minutes of the board</a>'
        '<tr><td>2021-03-04<td><a href="/b">Outage on 2021-02-25</a></table>'
    )
    assert shown(body) == {"/a": "2021-03-09", "/b": "2021-03-04"}


def test_one_entry_shows_the_order_of_day_and_month_for_all():
    body = '<li>25/03/2021 <a href="/a">Tides</a><li>04/03/2021 <a href="/b">Buoys</a>'
    assert shown(body) == {"/a": "2021-03-25", "/b": "2021-03-04"}


@pytest.mark.parametrize(
    "body",
    [
        listed(f"<p>On March {{day}}, 2021 the board read {LINK} and then went home.</p>"),
        listed(f"<li>March {{day}}, 2031 {LINK}</li>"),
        listed(f'<li class="comment">{LINK} March {{day}}, 2021</li>'),
        listed(f"<li>{LINK} {{day}} weeks ago</li>"),
        listed('<li><a href="/2021/0{day}/">2021 年 0{day} 月 <span>4</span></a></li>'),
        f"<article><h1>Fog</h1><p>March 2, 2021 by {BYLINE}</p><p>It was thick.</p></article>",
    ],
    ids=["prose", "future", "comments", "rough", "archives", "byline"],
)
def test_other_dates_are_not_shown_dates(body):
    assert shown(body) == {}
