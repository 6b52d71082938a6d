import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.udfs.group.prose import paragraphs, reworded, story
from udfs.group.comparison import compare_texts
from udfs.overlap.tokens import tokenize

FERRY = (
    "The harbour board voted on Tuesday to replace the island ferry, which has missed 41 sailings "
    "since January.\nThe new vessel will carry 220 passengers and run on batteries that are "
    "charged at the quay between crossings.\nIslanders have complained for years that cancelled "
    "sailings leave children unable to reach school and patients unable to reach hospital.\n"
    "The board expects to borrow most of the money, and said that fares would not rise before the "
    "vessel enters service.\nA shipyard will be chosen in the autumn, after a public tender."
)
FERRY_REWRITTEN = (
    "On Tuesday the harbour board voted to replace the island ferry, as it has missed 41 sailings "
    "since January. Its successor will carry 220 passengers and run on batteries, which are "
    "charged at the quay. Hospital patients and school children are stranded by cancelled "
    "sailings, islanders have long complained. Fares stay put until it enters service, although "
    "the money is largely on loan. A public tender this autumn settles which shipyard is chosen."
)
REPORT = (
    "{0} said on Monday that its sales rose to {1} million in the quarter, from {2} million a year "
    "before.\nThe directors of {0} declared the usual dividend, payable at the end of next month "
    "to holders of record.\nThe company, which is based in {3}, said that it expects demand to "
    "hold for the rest of the year and has no plans to close any plant."
)
NOTICE = (
    "{0}气象台今天上午发布暴雨橙色预警信号，预计未来六小时内{0}大部分地区将出现强降雨，"
    "并伴有雷电和短时大风。请{1}等地有关单位和人员做好防范准备，注意防御山洪和城乡积涝等灾害，"
    "尽量减少不必要的外出。"
)
HARBOUR = (
    "港务局周二表决通过更换海岛渡轮，现有渡轮今年以来已经停航多次。\n"
    "新船可以搭载两百名乘客，使用电池驱动，在两班之间靠码头充电。\n"
    "岛上居民多年来一直反映，停航使学生无法上学，病人无法就医。"
)
HARBOUR_TRADITIONAL = (
    "港務局週二表決通過更換海島渡輪，現有渡輪今年以來已經停航多次。\n"
    "新船可以搭載兩百名乘客，使用電池驅動，在兩班之間靠碼頭充電。\n"
    "島上居民多年來一直反映，停航使學生無法上學，病人無法就醫。"
)
LINES = FERRY.split("\n")


def is_copy(one, other):
    there, back = (
        compare_texts(tokenize(one), tokenize(other)),
        compare_texts(tokenize(other), tokenize(one)),
    )
    assert there.is_copy == back.is_copy
    return there.is_copy


@pytest.mark.parametrize(
    "copy",
    [
        pytest.param("\n".join(LINES[:2]), id="cut"),
        pytest.param("\n".join(LINES[2:]), id="cut at the start"),
        pytest.param(f"{FERRY}\n{story(1, count=3)}", id="extended"),
        pytest.param(f"{story(1, count=1)}\n{FERRY}\n{story(2, count=2)}", id="wrapped"),
        pytest.param("\n".join(reversed(LINES)), id="rearranged"),
        pytest.param(FERRY_REWRITTEN, id="rewritten"),
        pytest.param(FERRY.replace("41", "44"), id="corrected"),
        pytest.param(FERRY.upper().replace("\n", " "), id="retyped"),
    ],
)
def test_a_reprint_is_a_copy(copy):
    assert is_copy(FERRY, copy)


def test_a_reprint_in_traditional_characters_is_a_copy():
    assert is_copy(HARBOUR, HARBOUR_TRADITIONAL)


@pytest.mark.parametrize(
    "other",
    [
        pytest.param(("Northmill", 71, 64, "Leeds"), id="numbers"),
        pytest.param(("Quayside", 12, 9, "Leeds"), id="name"),
        pytest.param(("Northmill", 13, 9, "Perth"), id="a number and a place"),
    ],
)
def test_a_report_with_other_facts_is_not_a_copy(other):
    assert not is_copy(REPORT.format("Northmill", 12, 9, "Leeds"), REPORT.format(*other))


def test_a_chinese_notice_about_other_places_is_not_a_copy():
    assert not is_copy(NOTICE.format("杭州市", "萧山"), NOTICE.format("成都市", "都江堰"))


def test_a_misspelt_name_is_the_same_name():
    names = ("Northmill", "Nortmhill")
    assert is_copy(*(REPORT.format(name, 12, 9, "Leeds") for name in names))


def test_each_copy_may_have_its_own_date_and_credit():
    assert is_copy(
        f"3 May 2021, 10:15\n{FERRY}\nSource: Harbour Post",
        f"4 May 2021, 08:40\n{FERRY}\nSource: Island Courier",
    )


def test_a_long_shared_disclaimer_makes_no_copies():
    disclaimer = story("disclaimer")
    assert not is_copy(f"{story(1, count=1)}\n{disclaimer}", f"{story(2, count=1)}\n{disclaimer}")


def test_two_reprints_with_prefaces_of_their_own_are_copies():
    one = (
        "Our readers on the far side will be glad of this one, as so many of you wrote to us "
        "about cancelled sailings, the school run and the long way to hospital."
    )
    other = (
        "We do not as a rule run news from so far up the coast, but a vessel with batteries is "
        "just what each shipyard would tender for, if ever it got the chance."
    )
    assert is_copy(f"{one}\n{FERRY}", f"{other}\n{FERRY}")


def test_quoting_a_paragraph_is_not_copying():
    assert not is_copy(story(1), f"{paragraphs(1)[0]}\n{story(2)}")


@given(st.integers(), st.permutations(range(8)), st.integers(3, 8), st.floats(0, 0.15))
def test_any_mix_of_cutting_shuffling_and_rewording_is_a_copy(seed, order, kept, share):
    source = paragraphs(seed, count=8)
    copy = reworded("\n".join(source[place] for place in order[:kept]), share, seed)
    assert is_copy("\n".join(source), copy)


@given(st.text(), st.text())
def test_any_two_texts_get_shares_within_bounds(one, other):
    comparison = compare_texts(tokenize(one * 8), tokenize(one * 4 + other))
    assert 0 <= comparison.left_share <= 1 and 0 <= comparison.right_share <= 1
    assert 0 <= comparison.left_parts < 1 << 63
