import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.context.places import look_up, place_with_id


@pytest.mark.parametrize(
    ("names", "kind"),
    [
        (["Sichuan", "sichuan", "Sichuan Province", "四川", "四川省"], "admin1"),
        (["Guangxi", "广西", "廣西壯族自治區"], "admin1"),
        (["California", "加州", "加利福尼亚州"], "admin1"),
        (["Beijing", "Peking", "北京", "北京市"], "city"),
        (["São Paulo", "Sao Paulo", "圣保罗"], "city"),
        (["United States", "U.S.", "USA", "美国", "美國"], "country"),
        (["Europe", "欧洲"], "continent"),
    ],
)
def test_names_of_one_place_give_one_id(names, kind):
    (place,) = {look_up(name)[0] for name in names}
    assert place.kind == kind
    assert place_with_id(place.geonames_id) == place


def test_a_region_narrows_a_name():
    assert look_up("Paris")[0].country == "FR"
    assert [place.admin1 for place in look_up("Paris, Texas")] == ["Texas"]


def test_a_place_has_a_label_in_each_language():
    place = look_up("成都")[0]
    assert (place.name, place.chinese_name) == ("Chengdu", "成都")


def test_a_region_that_our_sources_give_no_id_has_none():
    place = look_up("Darfur")[0]
    assert (place.geonames_id, place.country) == (None, "SD")


def test_an_unknown_name_or_id_finds_nothing():
    assert look_up("Wobblemere") == look_up("四川火锅") == look_up("") == []
    assert place_with_id(-1) is None


@given(st.text())
def test_any_name_can_be_looked_up(name):
    assert all(-90 <= place.latitude <= 90 for place in look_up(name))
