from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.context import MIN_CONFIDENCE
from udfs.context import analysis
from udfs.context.keywords import Frequencies, choose, propose
from udfs.context.read import read_context
from udfs.context.terms import Term

FRUIT = "07739125-n"
STORY = (
    "Growers in Sichuan picked a record crop of apples last Tuesday. "
    "The earthquake of May 2008 had buried the orchards, and the new orchards bore no apples "
    "for years. A blockchain now tracks each crate, and buyers trust the blockchain."
)


def meanings(text, word):
    return [s.synset_id or "name" for s in read_context(text).senses if word in s.word]


def test_a_story_has_keywords_senses_times_and_places():
    context = read_context(STORY, published_at="2024-10-10")
    found = {keyword.word: keyword for keyword in context.keywords}
    assert {"orchard", "apple", "blockchain", "sichuan"} <= found.keys()
    assert "crate" in found["blockchain"].context_words
    assert "crate" in context.context_words
    assert [time.value for time in context.times][:2] == ["2024-10-08", "2008-05"]
    assert [place.country for place in context.places] == ["CN"]
    assert meanings(STORY, "apples")[0] == FRUIT


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("She ate a sweet apple.", "apple", [FRUIT]),
        ("Apple Inc. sells phones.", "Apple", ["name"]),
        ("她吃了一个苹果，又甜又脆。", "苹果", [FRUIT]),
        ("這種蘋果果肉多汁。", "蘋果", [FRUIT]),
        ("苹果公司很大。很多人不信任苹果。", "苹果", ["name", "name"]),
        ("苹果发布了新手机。他吃了一个苹果。", "苹果", ["name", FRUIT]),
        ("为了解决这个问题，苹果在 iOS 里加入了新的方法。", "苹果", ["name"]),
        ("院子里种有桃、李、苹果及葡萄。", "苹果", [FRUIT]),
        ("合作社的果农把苹果卖到了省城，公司也来收购。", "苹果", [FRUIT]),
        ("《蘋果日報》昨天停刊。", "蘋果", ["name"]),
        ("小米和华为的手机都降价了。", "小米", ["name"]),
        ("早上喝一碗小米粥。", "小米", []),
        ("商务部发言人高峰表示，贸易在增长。高峰还谈到关税。", "高峰", ["name", "name"]),
        ("She ordered the book from Amazon.", "Amazon", ["name"]),
        ("They sailed down the Amazon.", "Amazon", ["09195372-n"]),
        ("We wrote the tool in Python.", "Python", ["name"]),
        ("The compiler and runtime have an API in Java.", "Java", ["06901053-n"]),
        ("A volcano erupted in Java on Monday.", "Java", ["08908248-n"]),
        ("The compiler API for Rust has a runtime. Now install rust.", "ust", ["name"] * 2),
        ("锅炉里蒸汽的压力过高。", "压力", ["11495041-n"]),
        ("考试的压力让学生焦虑失眠。", "压力", ["14376188-n"]),
    ],
)
def test_one_synset_serves_both_languages_and_a_company_is_a_name(text, word, expected):
    assert meanings(text, word) == expected


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("这家公司的问题很多。", "公司", "08058098-n"),  # COW has only "corporate"
        ("部长表示，谈判还在继续。", "表示", "01009240-v"),
        ("列车停在下一个站。", "站", "04306080-n"),
    ],
)
def test_a_frequent_chinese_word_gets_its_usual_sense(text, word, expected):
    assert meanings(text, word) == [expected]


def test_a_chinese_particle_is_too_doubtful_for_search():
    senses = {sense.word: sense for sense in read_context("明天他就回来。", language="zh").senses}
    assert senses["就"].confidence < MIN_CONFIDENCE < senses["回来"].confidence


def keywords(text, **more):
    return [keyword.word for keyword in read_context(text, **more).keywords]


def test_a_sense_is_surer_where_the_word_has_no_other():
    senses = {s.lemma: s for s in read_context("They set the oboe down.").senses}
    assert 0 < senses["set"].confidence < senses["oboe"].confidence == 1


@pytest.mark.parametrize(
    ("text", "phrase", "part"),
    [
        ("The ferry terminal opens. Crowds fill the ferry terminal.", "ferry terminal", "ferry"),
        ("Nora Quill grows pears. Quill said that pears sell.", "nora quill", "quill"),
        ("港口发布了渡轮时刻表。新的渡轮时刻表很方便。", "渡轮时刻表", "渡轮"),
        ("他写了《灯塔与海》，读者喜欢《灯塔与海》。", "灯塔与海", "灯塔"),
    ],
)
def test_phrases_and_names_are_whole_keywords(text, phrase, part):
    found = keywords(text)
    assert phrase in found
    assert part not in found


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("By Nora Quill\nThe harbour froze.\nPhoto: Tom Reed", {"nora quill", "tom reed", "photo"}),
        ("The parser is fast, as impl shows.\nimpl Parser { fn new_node() {} }", {"impl", "fn"}),
        ("本报讯（记者王小舟）港口结冰了。\n责任编辑：李江帆", {"王小舟", "李江帆", "编辑"}),
    ],
)
def test_bylines_and_code_are_no_keywords(text, unwanted):
    assert keywords(text)
    assert not unwanted & set(keywords(text))


def test_the_title_says_what_the_text_is_about():
    text = "The lighthouse stands by the orchard. The lighthouse is old."
    assert keywords(text)[0] == "lighthouse"
    assert keywords(text, title="Orchards of the coast")[0] == "orchard"


def test_a_country_at_the_start_of_a_sentence_is_not_a_bird():
    assert read_context("Turkey and China agreed.").senses[0].sense_key == "turkey%1:15:00::"


def test_a_chinese_word_that_has_no_synset_can_be_a_keyword():
    assert read_context("果农很高兴。果农说今年丰收。").keywords[0].word == "果农"


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("Das Erdbeben traf die Stadt im Mai 2008. Nach dem Erdbeben kam der Regen.", "erdbeben"),
        ("東京で地震がありました。地震のあとで雨がふりました。", "地震"),
    ],
)
def test_another_language_gets_keywords_and_empty_lists(text, best):
    context = read_context(text)
    assert context.keywords[0].word == best
    assert (context.senses, context.times, context.places) == ([], [], [])


@pytest.mark.parametrize(
    "published", ["2024-03-01", "2024-03-01T01:00+08:00", date(2024, 3, 1), datetime(2024, 3, 1)]
)
def test_the_publish_time_is_taken_on_its_own_clock(published):
    context = read_context("It rained yesterday.", language="en-GB", published_at=published)
    assert context.times[0].value == "2024-02-29"


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="ISO form"):
        read_context("Text", published_at="last week")
    with pytest.raises(TypeError, match="found bytes"):
        read_context(b"Text")


def test_a_long_text_is_read_in_passages_with_offsets_into_the_whole(monkeypatch):
    monkeypatch.setattr(analysis, "PASSAGE_LENGTH", 100)
    text = "She ate a sweet apple.\n" * 20
    apples = [sense for sense in read_context(text).senses if sense.lemma == "apple"]
    assert [sense.start for sense in apples] == list(range(16, len(text), 23))


def test_a_word_that_the_whole_crawl_uses_is_a_poor_keyword():
    candidates = propose([Term(word, 1.0, 0.01) for word in ["harbour", "harbour", "lens"]])
    assert choose(candidates)[0].word == "harbour"
    assert choose(candidates, Frequencies(100, {"harbour": 90}))[0].word == "lens"


PIECES = [
    *STORY.split(),
    "苹果",
    "公司",
    "的",
    "。",
    "Apple",
    "'s",
    "\n",
    "\ud800",
    "\0",
    "😀",
    "İ",
]


@settings(max_examples=60)
@given(
    st.text() | st.lists(st.sampled_from(PIECES + [" "] * 20)).map("".join),
    st.sampled_from([None, "en", "zh", "th"]),
)
def test_any_text_gives_ordered_senses_at_true_offsets(text, language):
    context = read_context(text, language=language)
    end = 0
    for sense in context.senses:
        assert end <= sense.start < sense.end
        assert text[sense.start : sense.end] == sense.word
        assert sense.is_name == (sense.synset_id is None)
        end = sense.end
    assert all(0 < keyword.weight <= 1 for keyword in context.keywords)


def test_one_word_is_a_name_in_one_sentence_and_a_fruit_in_the_next():
    senses = read_context("Apple sells phones. She ate an apple.").senses
    assert [s.synset_id for s in senses if s.word.lower() == "apple"] == [None, "07739125-n"]
