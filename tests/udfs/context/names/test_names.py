import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from udfs.context import analysis
from udfs.context.names import english_name, spans, surname_spelled_by
from udfs.context.read import read_context


def names(text):
    return [(name.text, name.kind, name.name) for name in read_context(text).names]


def name_of(mention, text):
    """That of the last mention with these words."""
    return {words: name for words, _, name in names(text)}[mention]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Nora Quill, a director of the Harbour Ferry Association, spoke in Leeds on Monday.",
            [("Nora Quill", "person"), ("Harbour Ferry Association", "organisation")],
        ),
        ("President Han Seo-yeon said that talks would go on.", [("Han Seo-yeon", "person")]),
        ("The University said on Jan. 5 that Health was a priority.", []),
        (
            "青岛渡轮有限公司总经理王小舟表示，明天在烟台复航。",
            [("青岛渡轮有限公司", "organisation"), ("王小舟", "person")],
        ),
        ("記者陳曉帆報導，聯合國今天開會。", [("陳曉帆", "person"), ("聯合國", "organisation")]),
        ("Nora Quill and Co Inc led the sale.", [("Nora Quill and Co Inc", "organisation")]),
        ("据荆楚网报道，渡轮今天复航。", [("荆楚网", "organisation")]),
        ("台风“苏拉”逼近，苏拉将带来大雨。", []),
        ("苹果发布了新手机。他吃了一个苹果。", [("苹果", "organisation")]),
    ],
)
def test_people_and_organisations_are_told_from_places_and_words(text, expected):
    assert [(words, kind) for words, kind, _ in names(text)] == expected


@pytest.mark.parametrize(
    ("text", "mention", "expected"),
    [
        ("Hillary Clinton arrived. Later Clinton spoke.", "Clinton", "Hillary Clinton"),
        ("Quill wins the race\nNora Quill won on Sunday, Quill said.", "Quill", "Nora Quill"),
        ("Nora Quill met Tom Quill on Sunday. Later, Quill said no.", "Quill", "Quill"),
        ("Nora Quill came. Quill said that she met Tom Quill.", "Quill", "Nora Quill"),
        (
            "The Centers for Disease Control and Prevention warned them. The CDC said why.",
            "CDC",
            "Centers for Disease Control and Prevention",
        ),
        ("The Workers Party (PT) met. The PT said little.", "PT", "Workers Party"),
        ("Eastman Kodak Co. filed on Monday. Kodak said why.", "Kodak", "Eastman Kodak"),
        ("The Apple Daily closed, and Apple said nothing.", "Apple", "Apple"),
        ("The WHO said that cases fell.", "WHO", "World Health Organization"),
        ("美国柯达公司申请破产保护。柯达表示，业务照常。", "柯达", "Kodak"),
        ("世卫组织表示，疫情正在缓解。", "世卫组织", "World Health Organization"),
        ("美国总统奥巴马发表了讲话。", "奥巴马", "Barack Obama"),
        ("米歇尔·奥巴马访问了学校。奥巴马说，教育很重要。", "奥巴马", "米歇尔·奥巴马"),
        ("船长诺拉·奎尔（Nora Quill）表示，渡轮晚点了。", "诺拉·奎尔", "Nora Quill"),
    ],
)
def test_a_name_is_the_fullest_that_the_story_or_the_dictionary_gives(text, mention, expected):
    assert name_of(mention, text) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("柯達", "Kodak"),
        ("苹果公司", "Apple"),
        ("Apple  Inc.", "Apple"),
        ("nato", "North Atlantic Treaty Organization"),
        ("巴拉克·奥巴马", "Barack Obama"),
        ("路透社", "Reuters"),
        ("金正日", "Kim Jong-il"),
        ("英国广播公司", "British Broadcasting Corporation"),
        ("Quill & Co., Inc.", "Quill"),
        ("王小舟", "王小舟"),
        ("", ""),
    ],
)
def test_a_typed_name_has_the_spelling_that_stories_have(typed, expected):
    assert english_name(typed) == expected


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("He plugged his Macintosh into the printer.", "Macintosh"),
        ("Hillary Clinton arrived. Later Clinton spoke.", "Clinton"),
        ("Mr. Baker said that the shop would close.", "Baker"),
    ],
)
def test_a_name_has_no_sense_of_a_common_word_or_of_a_namesake(text, word):
    assert [s.synset_id for s in read_context(text).senses if s.word == word] == [None]


@pytest.mark.parametrize("line", ["The mayor, Nora Quill, spoke.\n", "市长王小舟表示同意。\n"])
def test_a_long_text_is_tagged_in_parts_with_offsets_into_the_whole(monkeypatch, line):
    monkeypatch.setattr(analysis, "PASSAGE_LENGTH", 100)
    monkeypatch.setattr(spans, "SEGMENTS_AT_A_TIME", 50)
    found = read_context(line * 40).names
    assert found[-1].start == found[0].start + 39 * len(line)
    assert {name.text for name in found} <= {"Nora Quill", "王小舟"}


PIECES = ["Nora Quill", "Mr. ", "Bank of ", " (CDC)", "-min", " Inc.", " said ", ", ", "\n", " "]
PIECES += ["王小舟", "表示", "公司", "苹果", "·", "（", "）", "\ud800", "\0", "İ", "😀"]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join),
    st.sampled_from(["en", "zh"]),
)
def test_any_text_gives_ordered_names_at_true_offsets(text, language):
    end = 0
    for name in read_context(text, language=language).names:
        assert end <= name.start < name.end
        assert len(name.text) == len(text[name.start : name.end])
        assert name.name
        assert 0 < name.confidence < 1
        end = name.end


@pytest.mark.parametrize(
    ("typed", "surname"),
    [("奧巴馬", "Obama"), ("默克尔", "Merkel"), ("成龙", ""), ("胡锦涛", ""), ("柯达", "")],
)
def test_only_a_name_that_spells_a_surname_stands_for_it(typed, surname):
    assert surname_spelled_by(typed) == surname


def test_software_and_its_terms_are_no_people_or_organisations():
    text = (
        "The compiler and the runtime have a new API, as the RFC proposed. Flink's users asked "
        "Kafka's for it. Zorbek said that Nora Quill wrote it, and Quill's patch is small."
    )
    found = {words: kind for words, kind, _ in names(text)}
    assert {words for words in found if found[words] == "person"} == {
        "Zorbek",
        "Nora Quill",
        "Quill",
    }
    assert not {"API", "RFC"} & found.keys()


def test_a_leading_the_does_not_make_a_second_name():
    assert {name for *_, name in names("The New York Times said so.")} == {"New York Times"}
