from datetime import date
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from udfs.context.times import find_times
from udfs.context.times.chinese.story import CHINESE
from udfs.context.times.english.story import ENGLISH

PIECES = {
    "en": [
        "last",
        "next",
        "the",
        "May",
        "Feb.",
        "29",
        "31",
        "0",
        "0000",
        "9999",
        "2008",
        "'08",
        "1990s",
        "Monday",
        "night",
        "at",
        "9",
        "p.m.",
        "12:30",
        "to",
        "-",
        "and",
        "between",
        "years",
        "hours",
        "ago",
        "later",
        "every",
        "half",
        "a",
        "million",
        "century",
        "BC",
        "Easter",
        "quarter",
        "of",
        ",",
        "İ",
        "�",
        "weekend",
        "first",
        "2008-05-12",
        "yesterday",
    ],
    "zh": [
        "去",
        "今",
        "年",
        "月",
        "日",
        "号",
        "0",
        "00",
        "2",
        "29",
        "31",
        "2008",
        "9999",
        "十",
        "二",
        "〇",
        "两",
        "半",
        "个",
        "上",
        "下",
        "周",
        "末",
        "至",
        "-",
        "前",
        "后",
        "点",
        "分",
        "晚",
        "每",
        "第",
        "天",
        "世纪",
        "年代",
        "季度",
        "农历",
        "初",
        "康熙",
        "元",
        "春节",
        "除夕",
        "最后",
        "的",
        "小时",
        "12:30",
        "公元",
        "�",
    ],
}


@pytest.mark.parametrize("language", ["en", "zh"])
@settings(max_examples=300)
@given(data=st.data(), published=st.none() | st.dates() | st.datetimes())
def test_any_text_gives_ordered_spans_of_itself(language, data, published):
    pieces = st.lists(st.sampled_from(PIECES[language]) | st.text(max_size=2), max_size=12)
    text = (" " if language == "en" else "").join(data.draw(pieces))
    position = 0
    for time in find_times(text, language, published):
        assert position <= time.start < time.end <= len(text)
        assert time.text == text[time.start : time.end]
        assert (time.earliest is None) == (time.latest is None)
        assert time.earliest is None or time.earliest <= time.latest
        position = time.end


@given(st.dates(date(1500, 1, 1), date(2099, 12, 31)))
def test_a_full_date_reads_back(day):
    for text, language in [
        (f"on {day:%B} {day.day}, {day.year}", "en"),
        (f"于{day.year}年{day.month}月{day.day}日", "zh"),
    ]:
        assert [(time.earliest, time.latest) for time in find_times(text, language, None)] == [
            (day, day)
        ]


@pytest.mark.parametrize("language", ["de", "", None, "enm"])
def test_another_language_has_no_times(language):
    assert find_times("May 2008", language, None) == []


def test_a_language_tag_may_carry_a_region():
    assert find_times("2008年", "zh-TW", None)[0].value == "2008"


@settings(max_examples=300, deadline=None)
@given(st.data(), st.sampled_from([("en", " ", ENGLISH), ("zh", "", CHINESE)]))
def test_the_rules_that_are_skipped_would_have_found_nothing(data, case):
    language, space, grammar = case
    text = space.join(data.draw(st.lists(st.sampled_from(PIECES[language]), max_size=8)))
    found, every_rule = find_times(text, language, date(2021, 3, 18)), grammar._rules_for("")
    with patch.object(grammar, "_rules_for", lambda prefix: every_rule):
        assert find_times(text, language, date(2021, 3, 18)) == found
