import pytest

from tests.udfs.extract.pages import (
    CHINESE_HEADLINE,
    CHINESE_STORY,
    HEADLINE,
    STORY,
    URL,
    article,
    paragraphs,
    thread,
)
from udfs.extract.read import read_page

OTHERS = {
    "Lighthouse gets a new lamp": "The lamp on the north rock was changed on Monday, and the new "
    "one can be seen from twenty miles out, which is five more than the old one managed",
    "School roof to be mended": "Builders will start on the roof in the summer holidays, after a "
    "winter in which the infants were taught among buckets, the head teacher said",
    "Regatta moves to June": "The sailing club has moved its regatta for the first time in sixty "
    "years, because the August tides would have left the fleet on the mud by noon",
}
OPINIONS = [f"{text}, and I for one cannot see why it took so long." for text in OTHERS.values()]


def lines(html):
    return read_page(html, URL).text.split("\n")


def plain_page(after, story=STORY[:1]):
    head = f"<title>{HEADLINE}</title><div><h1>{HEADLINE}</h1><p>3 March 2021</p>"
    return f"{head}{paragraphs(story)}{after}</div>"


def cards(template):
    pairs = enumerate(OTHERS.items())
    return "".join(template.format(n=n, title=title, text=text) for n, (title, text) in pairs)


@pytest.mark.parametrize(
    "line",
    [
        "Sign up for our morning newsletter, and get the day's news before the first boat.",
        "Like what you read? Become a member today and keep the Post free for everyone.",
        "You have reached your limit of free stories this month.",
        "Follow us on Twitter and Facebook for more from the harbour.",
        "Disclaimer: nothing here is advice, and the Post takes no blame for missed boats.",
        "The views expressed above are the author's own, and not those of the Post.",
        "This article is for informational purposes only and is not financial advice.",
        "Read more: <a href='/lamp'>Lighthouse gets a new lamp after forty years</a>",
        "(Reporting by Ann Marsh; editing by Tom Reed)",
        "ann.marsh@harbour.example",
        "Reach the reporter on Twitter at https://twitter.example/annmarsh",
        f"This post lives at {URL}",
    ],
)
def test_a_last_line_that_speaks_for_the_site_goes(line):
    assert lines(article(paragraphs([*STORY, line]))) == STORY


@pytest.mark.parametrize(
    "line",
    [
        "免责声明：以上内容由作者提供，本站不对其真实性负责。",
        "本文仅供参考，不构成任何投资建议。",
        "未经本网书面授权，不得转载或摘编。",
        "欢迎关注海港日报微信公众号，获取更多资讯。",
        "（责任编辑：林海）",
    ],
)
def test_so_does_a_chinese_one(line):
    body = paragraphs([*CHINESE_STORY, line])
    assert lines(article(body, headline=CHINESE_HEADLINE, title=CHINESE_HEADLINE)) == CHINESE_STORY


@pytest.mark.parametrize(
    "line",
    [
        "Islanders who subscribe to the newsletter were told of the date a week ago.",
        "“Sign up for our newsletter if you want to hear first,” the harbour master said.",
        "The board added a disclaimer to its timetable, saying that times may change.",
        "Subscribe to the topic before you publish, or the first message is lost.",
        "Related work on the slipway will begin in May.",
        "港务部门发表声明称，票价不会上涨。",
        "记者：新的航线什么时候开通？",
    ],
)
def test_a_last_line_that_only_mentions_such_things_stays(line):
    assert lines(article(paragraphs([*STORY, line]))) == [*STORY, line]


@pytest.mark.parametrize("opening", ["据海岛晚报报道，", "【本报记者林海报道】"])
def test_a_lead_that_names_its_source_stays(opening):
    story = [opening + CHINESE_STORY[0], *CHINESE_STORY[1:]]
    assert lines(article(paragraphs(story), headline=CHINESE_HEADLINE)) == story


@pytest.mark.parametrize(
    "line", ["記者林海／基隆報導", "原标题：渡轮回来了！", "本报记者 林海", "图｜渡轮驶入码头"]
)
def test_a_chinese_credit_or_caption_above_the_story_goes(line):
    body = paragraphs([line, *CHINESE_STORY])
    assert lines(article(body, headline=CHINESE_HEADLINE, title=CHINESE_HEADLINE)) == CHINESE_STORY


def test_a_short_line_that_leads_code_stays():
    steps = [("安装：", "pip install tides"), ("查看版本：", "tides --version")]
    body = "".join(f"<p>{label}</p><pre>{code}</pre>" for label, code in steps)
    found = lines(article(paragraphs(CHINESE_STORY[:1]) + body, headline=CHINESE_HEADLINE))
    assert found[1:] == [line for step in steps for line in step]


def test_a_prompt_or_a_pointer_amid_the_story_goes():
    asides = [
        "Subscribe now for unlimited access to the Post.",
        "DON'T MISS",
        *(f"<a href='/{n}'>{title}</a>" for n, title in enumerate(OTHERS)),
    ]
    story = [f"{day}: {line}" for day in ("Monday", "Friday", "Sunday") for line in STORY]
    assert lines(article(paragraphs(story[:5] + asides + story[5:]))) == story


@pytest.mark.parametrize(
    "after",
    [
        cards("<div><h3><a href='/{n}'>{title}</a></h3><p>{text}…</p></div>"),
        "<h2>You may also like</h2>"
        + cards("<section><a href='/{n}'>{title}</a><p>{text}.</p></section>"),
        "<h2>Related stories</h2>" + cards("<h3><a href='/{n}'>{title}</a></h3><p>{text}.</p>"),
        cards("<div><h1>{title}</h1><p>2 March 2021</p><p>{text}.</p></div>"),
        "<h2>3 comments</h2>" + paragraphs(OPINIONS),
        "<h2>Comments</h2>" + cards("<div><p>reader{n}</p><p>{text}, I hear.</p></div>"),
        cards("<div><p>reader{n} says:</p><p>{text}, I hear.</p><a href=#r>Reply</a></div>"),
    ],
    ids=["cut short", "labelled", "flat", "appended", "counted", "comments", "signed"],
)
def test_teasers_other_stories_and_comments_after_a_brief_go(after):
    page = read_page(plain_page(after), URL)
    assert (page.text, page.is_article) == (STORY[0], True)


@pytest.mark.parametrize("story", [STORY[:1], STORY], ids=["brief", "story"])
@pytest.mark.parametrize(
    "after",
    [
        "<h3>Vos réactions</h3>" + cards("<div><b>lecteur{n}</b><p>{text}, dit-on.</p></div>"),
        "<h3>网友评论</h3>" + cards("<div><p>网友{n}</p><p>{text}.</p></div>"),
        "<h3>Commenti</h3>" + cards("<div><p>lettore{n}</p><p>{text}.</p></div>"),
        "<h3>3 reacties</h3>" + cards("<p>{text}.</p>"),
        cards("<div><i>Leser {n}</i><p>{text}.</p><a href=#r>Antworten</a></div>"),
        "<h3>From the postbag</h3>"
        + cards("<li><b>r{n}</b><p>{text}.</p><a href=#>Reply</a></li>"),
        "<h3>Te puede interesar</h3>"
        + cards("<div><a href='/{n}'>{title}</a><p>{text}.</p></div>"),
        "<h3>Around the bay</h3>" + cards("<li><h4><a href='/{n}'>{title}</a></h4>{text}...</li>"),
        cards("<section><h1>{title}</h1><p>2 de marzo de 2021</p><p>{text}.</p></section>"),
    ],
    ids=["fr", "zh", "it", "nl", "de", "replies", "es", "blurbs", "es appended"],
)
def test_they_go_under_other_labels_and_in_other_languages(after, story):
    assert lines(plain_page(after, story)) == story


def test_stories_appended_as_articles_go():
    later = cards("<article><h2>{title}</h2><p>{text}.</p><p>{text}, again.</p></article>")
    assert lines(article(after=later)) == STORY


@pytest.mark.parametrize(
    "after",
    [
        cards("<section><h1>{title}</h1><p>{text}.</p></section>"),
        cards("<div><h2><a href='https://other.example/{n}'>{title}</a></h2><p>{text}.</p></div>"),
        cards("<div><p>10:1{n}</p><p>{text}.</p></div>"),
        "<h2>Comments</h2>" + cards("<p>{text}.</p>"),
    ],
    ids=["sections", "round-up", "live updates", "a section on comments"],
)
def test_the_storys_own_parts_stay(after):
    found = lines(plain_page(after, STORY))
    assert all(f"{text}." in found for text in OTHERS.values())


@pytest.mark.parametrize("row", ["<tr><td>{}<td>{}", "<li>{}, {}"])
def test_names_in_a_closing_table_or_list_stay(row):
    crew = ["Ann Marsh", "Tom Reed", "Mara Quill", "Ben Shore", "Ida Lund", "Sam Pike"]
    rows = "".join(row.format(name, 90 - n) for n, name in enumerate(crew))
    box = "table" if "td" in row else "ol"
    text = read_page(article(f"{paragraphs(STORY)}<{box}>{rows}</{box}>"), URL).text
    assert all(name in text for name in crew)


def test_a_list_of_posts_is_not_trimmed_to_its_first():
    posts = cards("<article><h2><a href='/{n}'>{title}</a></h2><p>{text}…</p></article>")
    page = read_page(f"<title>Boats</title><h1>Boats</h1>{posts}", "https://harbour.example/boats")
    assert all(text in page.text for text in OTHERS.values())


def test_a_thread_keeps_its_replies_under_a_count_of_them():
    html = thread([STORY[0], *OPINIONS]).replace(
        "Reply</a></div>", "</a></div><h3>3 replies</h3>", 1
    )
    text = read_page(html, "https://harbour.example/forum/thread/812").text
    assert all(opinion in text for opinion in OPINIONS)


def test_a_last_line_with_another_pages_address_stays():
    line = "The timetable is at https://harbour.example/ferry/times"
    assert lines(article(paragraphs([*STORY, line]))) == [*STORY, line]


@pytest.mark.parametrize("box", ["<blockquote><p>{}</blockquote>", "<ul><li>{}</ul>"])
@pytest.mark.parametrize(
    "line",
    [
        f"The lasting address of this post is {URL}",
        "This post is licensed under CC BY 4.0 by its author, who keeps the other rights.",
        "本站文章均采用知识共享署名 4.0 协议，欢迎分享。",
    ],
)
def test_a_posts_address_or_licence_goes_even_from_a_quotation_or_list(box, line):
    assert lines(article(paragraphs(STORY) + box.format(line))) == STORY


@pytest.mark.parametrize("sign", ["#", "&para;"])
def test_a_heading_loses_the_sign_that_links_to_it(sign):
    heading = f"<h2 id=c>Fares in C# <a href='#c'>{sign}</a></h2>"
    body = paragraphs(STORY[:2]) + heading + paragraphs(STORY[2:])
    assert lines(article(body)) == [*STORY[:2], "Fares in C#", *STORY[2:]]
