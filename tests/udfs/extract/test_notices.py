import pytest

from tests.udfs.extract.pages import STORY, URL, article, paragraphs, site_page
from udfs.extract.read import read_page

NOTICES = [
    (
        "bot_check",
        "harbour.example",
        "Checking if the site connection is secure.",
        "We need to review the security of your connection before you proceed. Enable JavaScript "
        "and cookies to continue. Ray ID: 77c1a0",
    ),
    (
        "bot_check",
        "Hold on a second",
        "Our systems have seen unusual traffic from your network, and we would like to be sure "
        "that a person is behind it.",
        "Solve the puzzle below to continue. If you are using a VPN, try turning it off.",
    ),
    (
        "bot_check",
        "Quick check",
        "To keep our site safe from automated tools, please complete the challenge below.",
        "It takes a few seconds, and you will then be sent on to the story.",
    ),
    (
        "bot_check",
        "访问验证",
        "系统检测到您所在的网络访问过于频繁，为保障正常浏览，请先完成验证。",
        "请按住滑块，拖动到最右边，验证通过后即可继续访问。",
    ),
    (
        "consent_wall",
        "A choice about your data",
        "This site uses cookies to measure visits and to personalise advertising. Some of our "
        "partners process your data on the ground of legitimate interest.",
        "Select Accept all, or Manage to choose. You may withdraw your consent at any time.",
    ),
    (
        "consent_wall",
        "Bevor Sie weiterlesen",
        "Wir und unsere Partner verwenden Cookies, um Ihnen passende Werbung zu zeigen.",
        "Sie können Ihre Einwilligung jederzeit in den Einstellungen zum Datenschutz widerrufen.",
    ),
    (
        "consent_wall",
        "隐私设置",
        "我们与合作伙伴会在您的设备上使用Cookie，用于统计访问和提供个性化广告。",
        "点击“全部接受”即表示您同意上述用途，您也可以随时更改选择。",
    ),
    (
        "error_page",
        "Well, this is awkward",
        "The page you are looking for does not exist, or it has been moved somewhere else.",
        "Try the search box, or go back to our home page and start again from there.",
    ),
    (
        "error_page",
        "Lost at sea",
        "We looked everywhere, but there is nothing at this address.",
        "You may have followed an old link. Head to the home page for today's news.",
    ),
    (
        "error_page",
        "温馨提示",
        "很抱歉，您访问的文章不存在或已被删除。",
        "请检查您输入的网址是否正确，页面将在五秒后返回首页。",
    ),
    (
        "outage",
        "Bear with us",
        "Our website is temporarily unavailable because of a technical problem.",
        "Our engineers are working to fix it. Please try again in a few minutes.",
    ),
    (
        "outage",
        "系统维护中",
        "为了给您提供更好的服务，本站正在进行系统升级，期间暂时无法访问。",
        "预计今晚十点恢复，给您带来不便，敬请谅解。",
    ),
]
STORIES = [
    (
        "Are you a robot? Why captchas keep getting harder",
        "Puzzles that ask you to prove you are human now take twice as long, researchers said.",
        "Bots solve the usual challenge faster than people do, according to the study, and a VPN "
        "makes a security check far more likely.",
    ),
    (
        "Regulator rules that Reject all must be as easy as Accept all",
        "Sites that use cookies for advertising must ask for consent fairly, the regulator said.",
        'Banners that begin "We and our partners" were singled out, a spokeswoman said.',
    ),
    (
        "Bank's site down for maintenance on Sunday",
        "Online banking will be temporarily unavailable on Sunday, the island's bank announced.",
        "It said that it was sorry for the inconvenience, and that cards would work as usual.",
    ),
    (
        "Page not found: a history of the 404",
        "I have always liked error pages, and last week I found the oldest one on my own site.",
        "It said only that the page does not exist, with no search box or link to the home page.",
    ),
    (
        "社保系统维护 周末暂停服务",
        "记者从市社保中心获悉，因系统升级，网上大厅本周末暂停服务。",
        "该中心表示，周一上午将恢复正常，由此带来的不便请市民谅解。",
    ),
]


@pytest.mark.parametrize("in_template", [False, True])
@pytest.mark.parametrize("case", NOTICES, ids=lambda case: case[1])
def test_a_notice_is_no_article_and_says_which_it_is(case, in_template):
    reason, title, *lines = case
    html = f"<article><h1>{title}</h1>{paragraphs(lines)}</article>"
    page = read_page(site_page(html, title="Harbour Post") if in_template else html, URL)
    assert (page.is_article, page.filter_reason) == (False, reason)


@pytest.mark.parametrize("is_dated", [False, True])
@pytest.mark.parametrize("case", STORIES, ids=lambda case: case[0][:20])
def test_a_story_about_such_things_is_an_article(case, is_dated):
    title, *lines = case
    bare = f"<h1>{title}</h1>{paragraphs(lines)}"
    html = article(paragraphs(lines), headline=title, title=title) if is_dated else bare
    assert read_page(html, "https://harbour.example/news/a-story").is_article


def test_a_cookie_banner_does_not_make_a_wall_of_a_brief():
    banner = f"<div class='consent'>{paragraphs(NOTICES[4][2:])}</div>"
    html = f"<h1>Ferry returns</h1>{paragraphs(STORY[:2])}{banner}"
    assert read_page(html, "https://harbour.example/news/ferry").is_article
