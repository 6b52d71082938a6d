from collections import Counter

import pyarrow as pa
import pytest

from tests.udfs.date.copies import copy, rows_of_story
from udfs.date.batches import hosts_of_sites
from udfs.date.outlets import outlets_of_site
from udfs.date.zones import ClockCount


def outlets(site, **names):
    """Each keyword is a subdomain, or `_` for none, with its pages' names for their site."""
    hosts = {site if label == "_" else f"{label}.{site}": Counter(n) for label, n in names.items()}
    return list(outlets_of_site(site, hosts).values())


@pytest.mark.parametrize(
    ("names", "outlet"),
    [
        ({"Coast Post": 5, "COAST POST": 2, "The Coast Post": 1}, "Coast Post"),
        ({"paper.example": 9, "paper": 2, "The Paper": 1}, "The Paper"),
        ({"www.Paper.example": 2}, "paper.example"),
        ({"Coast Post - Latest news and headlines": 3}, "Coast Post"),
        ({"海湾网-新闻频道": 3}, "海湾网"),
        ({"海湾网——海边人自己的网站": 3}, "海湾网"),
        ({"手机海湾网": 3}, "海湾网"),
        ({"商业频道": 3}, "paper.example"),
        ({"All the news from the coast and the islands": 3}, "paper.example"),
        ({"Paper": 1, "12 January": 1, "Sport": 1}, "Paper"),
        ({"One blog": 1, "Another blog": 1}, "paper.example"),
        ({"Article": 1}, "paper.example"),
        ({"Local News": 4, "Coast Post": 1}, "Coast Post"),
        ({"新闻中心": 2}, "paper.example"),
        ({"Page 3": 1}, "paper.example"),
        ({"Ferry Board": 1, "": 40}, "paper.example"),
        ({"The Paper": 1, "": 40}, "The Paper"),
        ({}, "paper.example"),
    ],
)
def test_a_host_has_the_name_that_its_pages_agree_on(names, outlet):
    assert outlets("paper.example", _=names) == [outlet]


@pytest.mark.parametrize(
    ("language", "names", "outlet"),
    [
        ("zh", {"海灣網": 2, "海湾网": 2, "港口": 3}, "海湾网"),
        ("zh", {"新聞中心": 2}, "paper.example"),
        ("ja", {"東海新聞": 1}, "東海新聞"),
        (None, {"海辺新聞デジタル": 1}, "海辺新聞デジタル"),
    ],
)
def test_only_a_chinese_name_is_simplified(language, names, outlet):
    alike = dict.fromkeys([*ClockCount._fields, "direction"]) | {"language": language}
    alike |= {"site": "paper.example", "host": "paper.example"}
    counts = [alike | {"site_name": name, "articles": pages} for name, pages in names.items()]
    (hosts,) = hosts_of_sites(iter([pa.RecordBatch.from_pylist(counts)]), {})
    assert hosts["outlet"].to_pylist() == [outlet]


def test_a_sections_word_names_only_the_site_that_has_it_as_its_domain():
    assert outlets("health.example", _={"Health": 1}) == ["Health"]
    assert outlets("paper.example", health={"Health": 1}) == ["health.paper.example"]


def test_a_sites_channels_are_one_outlet():
    found = outlets("hw.example", tech={"海湾科技": 1}, ent={"海湾网": 3}, auto={})
    assert found == ["海湾网"] * 3


def test_one_hosts_name_is_not_given_to_its_neighbours():
    found = outlets("portal.example", coast={"Coast News": 9}, sport={})
    assert found == ["Coast News", "sport.portal.example"]


def test_a_mobile_host_without_a_name_is_its_site():
    assert outlets("paper.example", m={}, news={}) == ["paper.example"] * 2


def test_an_agencys_site_has_the_name_by_which_it_is_credited():
    assert outlets("apnews.com", _={"AP News": 1}) == ["Associated Press"]
    assert outlets("cnn.com", _={"CNN": 1}) == ["CNN"]


@pytest.mark.parametrize(
    ("credit", "outlet"),
    [
        ({"credited_source": "AP"}, "Associated Press"),
        ({"credited_source": "The Associated Press"}, "Associated Press"),
        ({"credited_source": "美聯社"}, "Associated Press"),
        ({"credited_source": "Reuters Health"}, "Reuters"),
        ({"credited_source": "Associated Press of Pakistan"}, "Associated Press of Pakistan"),
        ({"credited_source": "海湾日报客户端"}, "海湾日报"),
        ({"credited_source": "紅網"}, "红网"),
        ({"credited_source": "東海新聞", "language": "ja"}, "東海新聞"),
        ({"credited_source": "海灣日報客戶端"}, "海湾日报"),
        ({"credited_source": "中央通訊社"}, "中央社"),
        ({"authors": ["Ann Lee", "Agence France-Presse"]}, "AFP"),
        ({"authors": ["Ann Lee"]}, None),
    ],
)
def test_a_credit_has_one_spelling(credit, outlet):
    (row,) = rows_of_story(copy("a", "2021-03-01", **credit))
    assert row["credited_outlet"] == outlet


def test_a_credit_to_a_site_of_the_story_is_spelled_as_that_sites_outlet():
    origin = copy("a", "2021-03-01", site_name="海湾网", outlet="海湾网")
    reprint, _ = rows_of_story(origin, copy("b", "2021-03-02", credited_source="海灣新聞"))
    assert reprint["credited_outlet"] == reprint["origin_outlet"] == "海湾网"


def test_every_site_reprints_an_agency_that_was_not_crawled():
    rows = rows_of_story(
        copy("a", "2021-03-01", credited_source="AP"),
        copy("b", "2021-03-02"),
        copy("b", "2021-03-03"),
    )
    counted = [(r["site"], r["origin_outlet"]) for r in rows if "origin_outlet" in r]
    assert sorted(counted) == [("a.example", "Associated Press"), ("b.example", "Associated Press")]
    assert not any("origin_site" in row for row in rows)


def test_an_outlet_does_not_reprint_itself_on_its_other_site():
    copies = copy("a", "2021-03-01", outlet="Post"), copy("b", "2021-03-05", outlet="Post")
    assert not any("origin_outlet" in row for row in rows_of_story(*copies))
