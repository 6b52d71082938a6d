import random
import subprocess
import sys
from datetime import UTC, date, datetime

import pytest
from dateparser.data import language_order

from udfs.extract.dates.locales import locale_of
from udfs.extract.dates.spellings import find_dates
from udfs.extract.read import read_page

FETCHED = datetime(2024, 6, 20, 5, tzinfo=UTC)


def dates(text, language):
    return [each.isoformat() for each in find_dates(text, fetched_at=FETCHED, language=language)]


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [
        ("zh", "中華民國98年3月3日", "2009-03-03"),
        ("zh", "民國一百一十年三月三日", "2021-03-03"),
        ("zh", "110年3月3日 10:15", "2021-03-03T10:15"),
        ("zh", "日期：110/03/03", "2021-03-03"),
        ("zh", "民國98.3.3", "2009-03-03"),
        ("zh", "２０２１年３月３日", "2021-03-03"),
        ("ja", "平成30年3月3日", "2018-03-03"),
        ("ja", "令和元年5月7日", "2019-05-07"),
        ("ja", "令和３年（2021年）３月３日", "2021-03-03"),
        ("ja", "R3.3.3", "2021-03-03"),
        ("th", "วันที่ 3 มีนาคม พ.ศ. 2564", "2021-03-03"),
        ("th", "3 มี.ค. 64 10:15", "2021-03-03T10:15"),
        ("th", "๓ มีนาคม ๒๕๖๔", "2021-03-03"),
        ("th", "3 มีนาคม 2021", "2021-03-03"),
        ("th", "13/03/2564", "2021-03-13"),
        ("fa", "۱۳ اسفند ۱۳۹۹ - ۱۰:۱۵", "2021-03-03T10:15"),
        ("fa", "30 اسفند ماه 1403", "2025-03-20"),
        ("fa", "۱۴۰۰/۰۱/۰۱", "2021-03-21"),
        ("fa", "۳ مارس ۲۰۲۱", "2021-03-03"),
        ("ar", "١٩ رجب ١٤٤٢ هـ", "2021-03-03"),
        ("ar", "1442/07/19", "2021-03-03"),
        ("ar", "3 كانون الثاني 2021", "2021-01-03"),
        ("ar", "3 آذار / مارس 2021", "2021-03-03"),
        ("ar", "3 جانفي 2021", "2021-01-03"),
        ("vi", "Thứ Tư, ngày 03 tháng 03 năm 2021", "2021-03-03"),
        ("vi", "3 Tháng Mười Một, 2021", "2021-11-03"),
        ("vi", "3 tháng 12 2021", "2021-12-03"),
        ("he", "3 במרץ 2021", "2021-03-03"),
        ("hi", "मार्च 3, 2021", "2021-03-03"),
        ("bn", "৩ মার্চ ২০২১", "2021-03-03"),
        ("hr", "3. ožujka 2021.", "2021-03-03"),
        ("sr", "3. фебруар 2021.", "2021-02-03"),
        ("lt", "2021 m. kovo 3 d.", "2021-03-03"),
        ("lv", "2021. gada 3. marts", "2021-03-03"),
        ("id", "3 hari yang lalu", "2024-06-17"),
        ("id", "Kemarin, 10:15", "2024-06-19T10:15"),
        ("vi", "2 giờ trước", "2024-06-20T10:00+07:00"),
        ("tr", "3 gün önce", "2024-06-17"),
        ("ko", "3일 전", "2024-06-17"),
        ("ar", "منذ ٣ أيام", "2024-06-17"),
        ("th", "3 วันที่แล้ว", "2024-06-17"),
        ("sv", "för 3 dagar sedan", "2024-06-17"),
    ],
)
def test_a_date_is_read_in_its_language_and_calendar(language, text, value):
    assert dates(text, language) == [value]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("zh", "IP 113.5.20.17"),
        ("zh", "電話 02-113-05-20"),
        ("en", "Part 113-05-20"),
        ("en", "3 hari yang lalu"),
        ("de", "3. ožujka"),
        ("id", "selama 3 hari"),
        ("fa", "۳۱ اسفند ۱۳۹۹"),
        ("fa", "۱۳ کتاب ۱۳۹۹"),
        ("xx", "3 kovo"),
        ("../x", "3 kovo"),
    ],
)
def test_a_lookalike_is_no_date(language, text):
    assert dates(text, language) == []


def test_a_page_is_dated_by_its_byline_in_its_own_calendar():
    story = "<p>渡輪檢修完畢，今日恢復通航，首班船於上午八時準點離港，票價在秋季之前保持不變。</p>"
    html = f"<title>渡輪恢復通航</title><h1>渡輪恢復通航</h1><p>發布日期：110-03-03</p>{story * 2}"
    assert read_page(html, "https://harbour.example/1").published_date == date(2021, 3, 3)


def test_english_and_chinese_pages_do_not_load_dateparser():
    program = (
        "import sys; from dateline import read_page\n"
        "for text in ('The 3 ferries of 2021 sail again today', '三艘渡轮于2021年恢复通航'):\n"
        "    read_page(f'<h1>{text}</h1><p>{text}', 'http://a.example', fetched_at='2024-06-20')\n"
        "assert 'dateparser' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_any_text_gives_real_dates_in_order():
    pieces = (
        "3 03 31 0 113 1399 2564 2021 ۳ / - . 年 月 日 民國 令和 十 اسفند رجب tháng มี.ค. İ 10:15"
    )
    chance = random.Random(1)
    for _ in range(4000):
        parts = chance.choices([*pieces.split(), " ", " ", " hari lalu"], k=chance.randrange(12))
        text, done = "".join(parts), 0
        language = chance.choice(["zh", "ja", "th", "fa", "ar", "vi", "id"])
        for found in find_dates(text, fetched_at=FETCHED, language=language):
            assert done <= found.start < found.end <= len(text)
            assert found.year is None or found.first_day()
            done = found.end


def test_the_words_of_every_language_that_dateparser_has_can_be_used():
    languages = [code for code in language_order if len(code) == 2]
    assert all(map(locale_of, languages))
    for language in languages[::12]:
        assert dates("3 qqq 2021", language) == []
