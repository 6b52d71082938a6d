from itertools import compress

import pytest

from tests.udfs.group.prose import reworded, story
from tests.udfs.group.test_comparison import is_copy
from udfs.group.quotations import quoted
from udfs.overlap.tokens import tokenize

SPEECH = (
    "We have waited far too long for a boat that can cross in a winter gale, and I am glad to say "
    "that the waiting is nearly over for everyone who lives on the island"
)
REPLY = (
    "Nobody here will believe a word of it until they see the thing tied up at the quay with its "
    "ramp down and its engines running"
)
ONE = (
    "Islanders are to get an electric ferry, the harbour board decided on Tuesday after months of "
    "cancelled sailings.\n{0}{speech},{1} said its chair.\nCampaigners remain doubtful, since "
    "earlier promises about funding came to nothing.\n{0}{reply},{1} one shopkeeper warned.\n"
    "Fares should stay frozen while a shipyard is chosen by public tender."
)
OTHER = (
    "Cancelled sailings could soon be history.\nA public tender opens this autumn, and whichever "
    "shipyard wins must build something electric.\nThe chair told reporters: {0}{speech}.{1}\n"
    "Funding is the harbour's worry, with fares frozen.\nA shopkeeper who leads the campaigners "
    "said: {0}{reply}.{1}\nIslanders have heard promises for months, and the board meets again "
    "on Tuesday."
)


def reports(*marks):
    return [text.format(*marks, speech=SPEECH, reply=REPLY) for text in (ONE, OTHER)]


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ('She said "no more" and left', "no more"),
        ("She said: “No more.\n“Not ever.” And left", "no more not ever"),
        ("He said: 'It's the pilots' turn.' Then he left", "it s the pilots turn"),
        ("‘Go,’ she said", "go"),
        ("他说：「不行」，就走了", "不 行"),
        ("The pilots' boat isn't 12\" long, by Bayes' rule", ""),
    ],
)
def test_the_words_in_quotation_marks(text, inside):
    tokens = tokenize(text)
    spans = compress(zip(tokens.starts, tokens.ends, strict=True), quoted(tokens))
    assert " ".join(tokens.spelling[start:end] for start, end in spans) == inside


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’"])
def test_two_reports_with_the_same_quotations_are_not_copies(marks):
    assert is_copy(*reports("", ""))
    assert not is_copy(*reports(*marks))


def test_marks_in_one_report_are_enough():
    assert not is_copy(reports("", "")[0], reports("“", "”")[1])


@pytest.mark.parametrize("share", [0.1, 0.3])
def test_a_rewrite_that_keeps_the_quotations_is_a_copy(share):
    said = f"“{SPEECH}.”\n“{REPLY}.”"
    assert is_copy(f"{story(1, 3)}\n{said}", f"{reworded(story(1, 3), share)}\n{said}")


def test_a_text_reprinted_within_quotation_marks_is_a_copy():
    marked = "\n".join(f"“{line}”" for line in story(1).split("\n"))
    assert is_copy(story(1), f"{story(2, count=1)}\n{marked}")


def test_two_chinese_papers_own_reports_of_one_notice_are_not_copies():
    assert not is_copy(
        "本报讯 从下月起，市民通过登录港务局网站，就可以随时了解各条航线的渡轮班次。"
        "今后全市十二个码头的停航消息将在这一网站滚动发布。记者今天上午打开页面看到，"
        "查询栏目已经上线，但不少岛上老人表示不会使用，希望保留电话服务。",
        "昨天，港务局表示，十二个码头将统一公布信息。从下月起，市民只要登录港务局网站，"
        "就可以随时了解到各条航线的情况。据介绍，这是该局首次上线查询服务，"
        "停航消息将在网站滚动发布，渡轮班次每小时更新一次。负责人说，今后还会增加电话查询，"
        "方便全市不使用电脑的乘客和岛上老人。",
    )
