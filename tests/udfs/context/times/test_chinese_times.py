from datetime import date, datetime

import pytest

from udfs.context.times import find_times

THURSDAY = datetime(2021, 3, 18, 14, 30)


@pytest.mark.parametrize(
    ("words", "kind", "value"),
    [
        ("去年五月", "date", "2020-05"),
        ("二〇〇八年五月十二日", "date", "2008-05-12"),
        ("２００８年５月", "date", "2008-05"),
        ("2008年5月12日14时28分", "time", "2008-05-12T14:28"),
        ("上週二", "date", "2021-03-09"),
        ("下个月", "date", "2021-04"),
        ("前天", "date", "2021-03-16"),
        ("三天前", "date", "2021-03-15"),
        ("昨晚八點半", "time", "2021-03-17T20:30"),
        ("明天上午", "time", "2021-03-19TMO"),
        ("今年第一季度", "date", "2021-Q1"),
        ("去年下半年", "date", "2020-H2"),
        ("上世纪八十年代", "date", "198"),
        ("民國97年5月", "date", "2008-05"),
        ("兩個半小時", "duration", "PT2.5H"),
        ("30年", "duration", "P30Y"),
        ("一年零三个月", "duration", "P1Y3M"),
        ("每周五", "set", "XXXX-WXX-5"),
        ("从2008年5月至10月", "range", "2008-05/2008-10"),
        ("2007-2009年", "range", "2007/2009"),
        ("下午三点到五点", "range", "2021-03-18T15:00/2021-03-18T17:00"),
    ],
)
def test_an_expression_gets_its_value(words, kind, value):
    (time,) = find_times(f"他说，{words}，没有问题。", "zh", THURSDAY)
    assert (time.text, time.kind, time.value) == (words, kind, value)


@pytest.mark.parametrize(
    "text",
    [
        "他有一点累，提了三点建议。",
        "坐2号线到12号楼。",
        "他十分高兴，一时说不出话。",
        "发现在三年级。",
        "这是一次月全食。",
        "高峰即將來到。",
        "他讲了战后日本的故事。",
        "她在光明日报工作。",
        "孩子们唱起《春天在哪里》。",
    ],
)
def test_lookalikes_are_not_times(text):
    assert find_times(text, "zh", THURSDAY) == []


def test_a_sentence_lends_its_year():
    found = find_times("2008年他到了四川，5月离开，次年回来。", "zh", THURSDAY)
    assert [time.value for time in found] == ["2008", "2008-05", "2009"]


@pytest.mark.parametrize(
    ("words", "published", "value", "day"),
    [
        ("除夕", date(2012, 1, 12), "2012-01-22", date(2012, 1, 22)),
        ("除夕", date(2011, 12, 20), "2012-01-22", date(2012, 1, 22)),
        ("除夕夜", date(2012, 3, 1), "2012-01-22", date(2012, 1, 22)),
        ("2020年除夕", None, "2020-01-24", date(2020, 1, 24)),
        ("去年除夕", date(2025, 6, 1), "2024-02-09", date(2024, 2, 9)),
        ("大年初三", date(2021, 2, 1), "2021-02-14", date(2021, 2, 14)),
        ("今年中秋節", date(2023, 1, 5), "2023-09-29", date(2023, 9, 29)),
        ("农历2020年八月十五", None, "2020-08-15", date(2020, 10, 1)),
        ("农历2023年闰二月初一", None, "2023-02-01", date(2023, 3, 22)),
        ("腊月二十三", date(2021, 2, 10), "2020-12-23", date(2021, 2, 4)),
    ],
)
def test_a_lunar_date_has_the_day_that_it_fell_on(words, published, value, day):
    (time,) = find_times(words, "zh", published)
    assert (time.text, time.value, time.earliest, time.latest) == (words, value, day, day)


def test_a_festival_with_no_year_to_go_by_covers_no_days():
    (time,) = find_times("除夕", "zh", None)
    assert (time.value, time.earliest) == ("XXXX-XX-XX", None)


def test_with_no_publish_time_the_year_stays_unknown():
    (time,) = find_times("去年五月", "zh", None)
    assert (time.value, time.earliest) == ("XXXX-05", None)
