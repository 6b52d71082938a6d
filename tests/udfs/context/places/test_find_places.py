import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.context.places import Found, places_at
from udfs.context.prose import prose_of
from udfs.context.read import read_context


def find_places(text, language):
    return read_context(text, language=language).places


def read(text, language="en"):
    return [(place.text, place.country, place.admin1) for place in find_places(text, language)]


def test_a_place_has_its_id_and_coordinates():
    (place,) = find_places("The quake was felt in Chengdu.", "en")
    assert (place.start, place.end, place.name) == (22, 29, "Chengdu")
    assert (place.geonames_id, place.country, place.admin1) == (1815286, "CN", "Sichuan")
    assert place.value == pytest.approx([30.7, 104.1], abs=0.1)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("She lives in Paris.", ("Paris", "FR", "Île-de-France")),
        ("She lives in Paris, Texas.", ("Paris", "US", "Texas")),
        ("Paris is a small town in Texas.", ("Paris", "US", "Texas")),
        ("She lives in London, Ontario.", ("London", "CA", "Ontario")),
        ("SPRINGFIELD, Ill. (AP) - It rained.", ("SPRINGFIELD", "US", "Illinois")),
        ("Storms hit Georgia, Alabama and Florida.", ("Georgia", "US", "Georgia")),
        ("Troops left Georgia for Russia.", ("Georgia", "GE", None)),
        ("They toured Lebanon, Syria and Iraq.", ("Lebanon", "LB", None)),
        ("Apples grow in Washington state.", ("Washington", "US", "Washington")),
        ("Prices rose in the U.K. again.", ("U.K.", "GB", None)),
    ],
)
def test_context_chooses_among_namesakes(text, first):
    assert read(text)[0] == first


def test_a_planet_is_not_the_town_of_its_name():
    probe = "A probe left Florida on Monday. It will land on Mars, and another will go to Jupiter."
    assert read(probe) == [("Florida", "US", "Florida")]
    town = "She lives in Jupiter, Florida, and teaches at a school in Jupiter."
    assert read(town).count(("Jupiter", "US", "Florida")) == 2


def test_one_name_can_be_two_places():
    found = read("He flew from Paris, Texas to Paris, France.")
    assert [country for name, country, _ in found if name == "Paris"] == ["US", "FR"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Reading is fun, and the turkey was nice. Nice to meet you.", "en"),
        ("She bought fine china and a mobile phone.", "en"),
        ("Paris Hilton met Michael Jordan. Jordan scored 40 points.", "en"),
        ("Obama met Clinton and Churchill. Victoria will call Charlotte.", "en"),
        ("It was a gift from Obama to Clinton.", "en"),
        ("Manchester United won, the New York Times reported.", "en"),
        ("She spoke with Tom Hall about flying Air France.", "en"),
        ("我们要和平，大家同心合作。", "zh"),
        ("张北川和黄山松是同学。", "zh"),
    ],
)
def test_words_people_and_organisations_are_not_places(text, language):
    assert read(text, language) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("四川汶川地震十周年，记者从北京出发。", ["Sichuan", "Wenchuan", "Beijing"]),
        ("四川省汶川县发生地震。", ["Sichuan", "Wenchuan"]),
        ("他從臺北飛往紐約，再到廣東深圳。", ["Taipei", "New York City", "Shenzhen"]),
        ("他后来去了法国巴黎。", ["Paris"]),
    ],
)
def test_chinese_places_get_the_gazetteers_names(text, names):
    assert [place.name for place in find_places(text, "zh")] == names


def test_a_place_outside_the_gazetteer_has_only_its_span():
    (place,) = find_places("They camped near Lake Wobblemere.", "en")
    assert (place.text, place.geonames_id, place.value) == ("Lake Wobblemere", None, None)


def test_an_ocean_is_not_its_small_namesake():
    assert read("They sailed across the Pacific.") == [("Pacific", None, None)]
    assert ("White House", "US", "Tennessee") not in read("They met in the White House.")


PROGRAMMING = "The compiler and the runtime have a new API. "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PROGRAMMING + "Write the job in Java or in Scala, as they did in Berlin.", ["Berlin"]),
        (PROGRAMMING + "Messages arrive in Akka as a POJO, and work runs in Tokio.", []),
        (
            PROGRAMMING + "Our team is in Java, the most crowded island of Indonesia.",
            ["Java", "Indonesia"],
        ),
        ("A volcano erupted in Java on Monday.", ["Java"]),
        ("Run this:\nSELECT * FROM shops WHERE city = 'Paris' AND owner IS NULL;", []),
        ("She moved her savings to SoFi, said Ann Lee, MD.", []),
        ("He flew to Trinidad and Tobago.", ["Trinidad and Tobago"]),
    ],
)
def test_code_and_the_words_of_programming_are_not_places(text, expected):
    assert [name for name, _, _ in read(text)] == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Sales were strong in the South.", "en"),
        ("在西方，大城市的年轻人喜欢这种文化。", "zh"),
        ("西南地区东部有小雨。", "zh"),
        ("他在康宁医院住了三天。", "zh"),
    ],
)
def test_an_everyday_word_is_not_its_namesake_abroad(text, language):
    assert [country for _, country, _ in read(text, language) if country] == []


@pytest.mark.parametrize("language", ["fr", "de"])
def test_another_language_has_no_places(language):
    assert read("Il habite à Paris.", language) == []


PIECES = ["in ", "Paris", ", ", "Texas", " ", "St. ", "U.S.", " of ", "İ", "\ud800", "\n", "'s"]
PIECES += ["四川", "省", "汶川", "臺北", "路", "和", "\x00", "Ill."]


@pytest.mark.parametrize("language", ["en", "zh"])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_text_gives_ordered_spans_of_itself(language, text):
    position = 0
    for place in find_places(text, language):
        assert position <= place.start < place.end <= len(text)
        assert place.text == text[place.start : place.end]
        position = place.end


def test_an_agency_or_a_paper_is_not_the_place_in_its_name():
    text = "新华网北京1月12日电 据天津日报报道，列车昨天抵达上海。"
    believed = [place.text for place in find_places(text, "zh") if place.confidence >= 0.5]
    assert believed == ["北京", "上海"]


@pytest.mark.parametrize(
    ("text", "country"),
    [("代表团抵达中国香港。", "HK"), ("这批货来自中国台湾。", "TW"), ("他住在中国台北。", "TW")],
)
def test_a_part_of_china_that_geonames_files_apart_is_itself(text, country):
    assert [country for _, country, _ in read(text, "zh")] == [country]


@pytest.mark.parametrize(
    "text",
    [
        "The study was done at St George's, University of London.",
        "She was treated at St Mary's in London.",
    ],
)
def test_a_saints_hospital_or_school_is_no_small_town(text):
    assert {country for _, country, _ in read(text)} <= {"GB", None}


@pytest.mark.parametrize(
    ("text", "state"),
    [("They live in Chesapeake City, MD.", "Maryland"), ("She left Tacoma, Kansas.", "Kansas")],
)
def test_a_town_is_never_put_outside_the_region_that_follows_it(text, state):
    assert [admin1 for _, _, admin1 in read(text)] == [state, state]


def test_a_name_in_a_list_of_states_is_the_state():
    found = find_places("Cases rose in Ohio, New York, Washington and Texas.", "en")
    assert [place.name for place in found] == ["Ohio", "New York", "Washington", "Texas"]


def test_a_sea_or_an_island_has_coordinates():
    sea, island = find_places("Ships crossed the Black Sea, and others reached Mindanao.", "en")
    assert sea.value == pytest.approx([43.5, 34.5], abs=1)
    assert island.country == "PH"


@pytest.mark.parametrize(
    ("text", "around"),
    [
        ("The fire began in Wobbleton, Auckland, on Monday.", "Auckland"),
        ("They live in the village of Wobbleton in Fife, Scotland.", "Fife"),
        ("Floods hit the Wobbleton district of Bihar on Monday.", "Bihar"),
    ],
)
def test_an_unlisted_place_lies_where_the_text_puts_it(text, around):
    first, second, *_ = find_places(f"{text} Roads in Wobbleton were closed.", "en")
    assert (first.name, first.geonames_id, second.name) == (None, None, around)
    assert (first.country, first.admin1, first.value) == (
        second.country,
        second.admin1,
        second.value,
    )


@pytest.mark.parametrize(
    "text",
    ["The tour stops in Wobbleton, Paris and Rome.", "She flew from Wobbleton to Paris."],
)
def test_an_unlisted_place_is_not_put_in_the_next_of_a_list(text):
    assert read(text)[0] == ("Wobbleton", None, None)


def test_a_county_settles_which_town_is_meant():
    text = "Cases rose in Portland, in Cumberland County, on Monday."
    assert read(text)[0] == ("Portland", "US", "Maine")


@pytest.mark.parametrize(
    ("name", "point"),
    [("England", (52.6, -1.5)), ("Northamptonshire", (52.3, -0.9)), ("Tohoku", (39.0, 140.6))],
)
def test_a_region_that_is_drawn_in_parts_lies_at_their_middle(name, point):
    (place,) = find_places(f"It rained in {name} on Monday.", "en")
    assert place.value == pytest.approx(point, abs=0.3)


def test_a_country_is_found_by_its_initials():
    found = read("Aid reached the DRC on Monday, and more is due in the DPRK.")
    assert [country for _, country, _ in found] == ["CD", "KP"]


def test_the_gulf_is_no_province_of_papua_new_guinea():
    assert "PG" not in [country for _, country, _ in read("Tankers left the Gulf on Monday.")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("他从旧金山飞往中东。", ["San Francisco", "Middle East"]),
        ("他从益阳搬到了徐州。", ["Yiyang", "Xuzhou"]),
        ("浙江和广东的渔船正在东海作业。", ["Zhejiang", "Guangdong", "East China Sea"]),
        ("这家工厂从长三角迁往大湾区。", ["Yangtze River Delta", "Greater Bay Area"]),
    ],
)
def test_a_chinese_name_has_its_usual_meaning(text, names):
    assert [place.name for place in find_places(text, "zh")] == names


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("他到了[首都河内]。", [("河内", "Hanoi")]),
        ("船在[香港东南]沉没。", [("香港", "Hong Kong")]),
        ("他住在[湖南省浏阳]市。", [("湖南省浏阳市", "Liuyang")]),
        ("他逛了[长沙]市场。", [("长沙", "Changsha")]),
        ("他住在[长沙市]青石镇柳树村。", [("长沙市青石镇柳树村", "Changsha")]),
        ("[长沙市]各乡镇都有雨。", [("长沙市", "Changsha")]),
        ("[俄乌]举行会谈。", [("俄", "Russia"), ("乌", "Ukraine")]),
        ("[港澳]旅客增多。", [("港", "Hong Kong"), ("澳", "Macao")]),
        ("[英、澳]都有代表。", [("英", "United Kingdom"), ("澳", "Australia")]),
        ("这里原是[城中村]。", []),
    ],
)
def test_the_taggers_edges_are_mended_in_chinese(marked, expected):
    span = Found(marked.index("["), marked.index("]") - 1, 0.9)
    found = places_at([span], prose_of(marked.replace("[", "").replace("]", "")), "zh")
    assert [(place.text, place.name) for place in found] == expected
