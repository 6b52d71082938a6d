"""Pages for the tests to read."""

URL = "https://harbour.example/2021/03/ferry-returns.html"
HEADLINE = "Ferry returns after a winter in dry dock"
STORY = [
    "The island ferry sailed again on Wednesday, four months after a cracked shaft put it in dock.",
    "Engineers replaced both propellers, and the harbour board said that the crossing would now "
    "take ten minutes less than before.",
    "Islanders, who had relied on a weekly supply boat, lined the quay to watch it come in.",
    "Fares will stay as they are until the autumn, when the board meets to set its budget.",
]
CHINESE_HEADLINE = "渡轮检修完毕 今日恢复通航"
CHINESE_STORY = [
    "本报讯 停航四个月的海岛渡轮今日恢复通航，首班船于上午八时准点离港。",
    "港务部门表示，此次检修更换了两副螺旋桨，单程航行时间将缩短十分钟。",
    "据悉，票价在秋季之前保持不变，节假日还将视客流情况增开班次。",
]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def links(*labels):
    items = (f'<li><a href="/{n}/{len(label)}">{label}</a></li>' for n, label in enumerate(labels))
    return f"<ul>{''.join(items)}</ul>"


def site_page(content, title=f"{HEADLINE} | Harbour Post", head=""):
    """The content in a small newspaper's template."""
    return f"""<!doctype html><html><head><title>{title}</title>{head}</head><body>
    <header><h1 class="logo"><a href="/">Harbour Post</a></h1>
    <nav>{links("News", "Sport", "Weather", "Business", "Letters", "Contact")}</nav></header>
    <main>{content}</main>
    <aside class="sidebar"><h3>Most read</h3>
    {links("Lighthouse gets a new lamp", "School roof to be mended", "Regatta moves to June")}
    </aside><footer><p>© 2021 Harbour Post. All rights reserved.</p>
    {links("Privacy", "Terms")}</footer></body></html>"""


def article(body=None, after="", headline=HEADLINE, **template):
    body = paragraphs(STORY) if body is None else body
    return site_page(
        f"""<article><h1>{headline}</h1><div class="byline">3 March 2021</div>
        <div class="story">{body}</div></article>{after}""",
        **template,
    )


def thread(posts):
    shown = "".join(
        f"""<div class="post"><div class="user"><a href="/u/{n}">member{n}</a><br>Posts: 1{n}</div>
        <div class="date">3 March 2021, 10:1{n}</div><div class="message">{post}</div>
        <a href="/reply/{n}">Reply</a></div>"""
        for n, post in enumerate(posts)
    )
    title = "Which anchor for a small boat?"
    return site_page(f"<h1>{title}</h1>{shown}", title=f"{title} - Harbour Forum")
