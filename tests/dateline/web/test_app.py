import csv
import io
from string import Formatter

import pytest
from starlette.testclient import TestClient

from dateline.search.senses import sense_name
from dateline.web import results
from dateline.web import state as states
from dateline.web.app import create_app
from dateline.wording import phrases
from jobs.warehouse.publisher import writing
from jobs.warehouse.store import Store
from schemas.articles import STORIES
from schemas.ledger import REJECTS
from tests.dateline.search.stories import (
    ALL,
    FRUIT,
    HARVEST,
    HOSTILE,
    ODD,
    PHONE,
    RECIPE,
    TREE,
    article,
    exclude,
    publish,
    story,
)
from tests.dateline.web.site import Site, page_of
from udfs.date.model import Kind
from udfs.date.origins import CERTAINTIES, REASONS


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Site(publish(tmp_path_factory.mktemp("web"), ALL))


def test_the_timeline_narrows_to_a_month_then_a_day_and_its_chip_lifts_it(site):
    assert site.open("/", query="apple").titles == [
        "Pruning",
        "A new phone",
        "A record harvest",
        "Pie",
    ]
    assert site.texts(".undated .when") == ["Undated"]
    assert site.follow(".timeline svg a", "Mar 2021: 2").titles == [
        "A new phone",
        "A record harvest",
    ]
    assert site.texts(".timeline svg a") == ["2 Mar 2021: 2 stories"]
    assert len(site.follow(".chips a").titles) == 4


def test_facets_tell_the_senses_of_a_word_and_the_places(site):
    senses = site.open("/", query="apples").texts(
        ".facets section:first-of-type a > span:first-child"
    )
    assert len(senses) == 3
    assert site.follow(".facets a", "a name").titles == ["A new phone"]
    assert site.open("/", query="apple").follow(".facets a", "Chengdu").titles == [
        "A record harvest"
    ]


def test_a_sense_filter_goes_when_its_word_does(site):
    site.open("/", query="apple").follow(".facets a", "a name")
    form = {node.attrs["name"]: node.attrs["value"] for node in site.page.css("form input")}
    assert site.open("/", **form).titles == ["A new phone"]
    assert site.open("/", **form | {"query": "winter"}).titles == ["Pruning"]


def test_a_word_that_looks_like_an_operator_is_explained(site):
    assert site.open("/", query="phone or pie").titles == []
    assert "write OR" in site.texts(".note")[0]


def test_a_place_means_the_same_typed_and_clicked(tmp_path):
    china = {"name": "China", "geonames_id": 1814991, "country": "CN", "admin1": None}
    site = Site(publish(tmp_path, [HARVEST, story(PHONE["members"][0], places=[china])]))
    typed = site.open("/", place="中国").titles, site.texts(".chips a")
    assert "China 2" in site.open("/").texts(".facets a")
    assert (site.follow(".facets a", "China").titles, site.texts(".chips a")) == typed


def test_languages_have_names_and_the_form_takes_its_own_hints(tmp_path):
    site = Site(publish(tmp_path, [story(article("https://a.example/", "A", "", language="de"))]))
    for ui, name in (("en", "German"), ("zh", "德语")):
        assert f"{name} 1" in site.open("/", ui=ui).texts(".facets a")
        for field in site.page.css(".fields input"):
            site.open("/", **{field.attrs["name"]: field.attrs["placeholder"]})
        assert site.open("/", language=name).titles == ["A"]


def test_a_snippet_shows_the_sense_that_was_chosen(tmp_path):
    text = "Apple\nApple sells phones. " + "Filler words go here. " * 40 + "An apple fell."
    senses = [("Apple", None, 6, 11), ("apple", FRUIT, len(text) - 11, len(text) - 6)]
    site = Site(
        publish(tmp_path, [story(article("https://a.example/", "Apple", text), senses=senses)])
    )
    for sense, marked in (("apple:name", "Apple"), (f"apple:{FRUIT}", "apple"), (FRUIT, "apple")):
        assert site.open("/", query="apples", sense=sense).texts("mark") == [marked]


def test_a_chinese_label_of_a_sense_is_no_word_with_other_senses():
    senses = {"银行": "08420278-n", "病毒": "14007864-n", "苹果": TREE}
    labels = [sense_name(word, synset, "zh").label for word, synset in senses.items()]
    assert labels == ["组织或群体（存放款金融机构）", "状态", "植物"]


def test_a_snippet_shows_the_words_that_matched(tmp_path):
    text = "Filler words go here. " * 40 + "The Keepers' lenses were found. 燈塔透鏡找到了。"
    site = Site(publish(tmp_path, [story(article("https://a.example/", "News", text))]))
    assert site.open("/", query='"keepers lenses" -zebra').texts(".lead mark") == [
        "Keepers' lenses"
    ]
    assert site.open("/", query="塔透镜").texts(".lead mark") == ["塔透鏡"]


def test_pages_of_results_follow_on(site, monkeypatch):
    monkeypatch.setattr(results, "PAGE_SIZE", 3)
    assert site.open("/", query="apple").follow("[rel=next]").titles == ["Pie"]
    assert "end before" in site.open("/", query="apple", page=999999).texts(".note")[0]


def test_a_story_shows_its_spread_evidence_differences_and_mentions(site):
    site.open(f"/story/{HARVEST['members'][2]['article_id']}")
    assert site.texts(".lanes .site") == ["herald.example", "gazette.example", "mirror.example"]
    assert site.texts(".lanes .delay") == ["Origin", "3 hours later", "Undated"]
    assert site.texts(".clues")[0] == "2 Mar 2021 The page gives this date"
    assert site.texts(".changes del")[-1].startswith("pleased")
    assert site.texts(".changes ins")[-1].startswith("delighted")
    assert site.texts("#text .prose a") == ["Chengdu", "May 2008"]
    assert site.follow("a.time").titles == ["A record harvest"]


def test_a_story_page_opens_only_the_files_of_its_days(tmp_path, monkeypatch):
    opened, open_file = set(), Store.open
    site = Site(publish(tmp_path, ALL))
    monkeypatch.setattr(Store, "open", lambda *given: opened.add(given[1]) or open_file(*given))
    site.open(page_of(HARVEST))
    folders = {path.rpartition("/")[0] for path in opened if path.startswith("articles/pub")}
    assert folders == {"articles/published_year=2021", "articles/published_year=0"}


def test_markup_and_operators_stay_text_in_the_page_and_the_query(site):
    for path, parameters in [("/", {"query": HOSTILE}), (page_of(ODD), {})]:
        site.open(path, **parameters)
        assert site.texts(".results h3, .story h1") == [HOSTILE]
        assert not site.page.css("script, i, .changes ins b")
    assert (
        site.open("/", query=HOSTILE).page.css_first("[name=query]").attributes["value"] == HOSTILE
    )
    for path, status, name in [("/", 400, "from"), ("/url", 404, "url")]:
        assert "<script>" in site.open(path, status, **{name: HOSTILE}).texts(".error")[0]


def test_the_csv_has_every_match_and_no_formula(site):
    def download(**parameters):
        content = site.client.get("/stories.csv", params=parameters).content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(content, newline="")))

    (row,) = download(query="=SUM(")
    assert (list(row)[: len(STORIES.names)], row["title"]) == (STORIES.names, f"'{HOSTILE}")
    assert len(download()) == len(ALL)


@pytest.mark.parametrize(
    ("path", "status", "advice"),
    [
        ("/?from=2021-13", 400, "such as 2021"),
        ("/?from=1/5/2012", 400, "1 May 2012 or 5 Jan 2012"),
        ("/stories.csv?q=apple", 400, "query"),
        ("/?page=0", 400, "a number from 1"),
        ("/?place=Xyzzyville", 400, "name of a country"),
        ("/stories.csv?to=soon", 400, "such as 2021"),
        ("/url?url=a.example&at=yesterday", 400, "such as 2021"),
        ("/url?url=a.example", 404, "no capture of http://a.example"),
        ("/url", 200, "Give a URL"),
        (f"{page_of(HARVEST)}?b=other", 400, "copy of this story"),
        ("/story/nothing", 404, "Search for its words"),
        ("/docs", 404, "No such page"),
        ("/?query=zebra", 200, "Try fewer words"),
        ("/?from=soon&ui=zh", 400, "无法使用"),
    ],
)
def test_a_page_with_nothing_to_show_says_what_to_do(site, path, status, advice):
    assert advice in site.open(path, status).texts("main")[0]


def test_the_language_follows_the_browser_until_one_is_chosen(site):
    assert "追溯" in site.client.get("/", headers={"Accept-Language": "zh-CN,zh;query=0.9"}).text
    site.open("/", query="harvest").follow("a.language").follow(".results h3 a")
    assert site.texts(".lanes .delay") == ["首发", "3 小时后", "日期不详"]


def test_both_languages_have_every_phrase_with_the_same_blanks():
    def blanks(language):
        return {
            key: {name for _, name, _, _ in Formatter().parse(phrase) if name}
            for key, phrase in phrases(language).items()
        }

    assert blanks("en") == blanks("zh")


def test_every_reason_and_kind_of_evidence_has_its_phrase():
    keys = [f"reason_{reason}" for reason in REASONS] + [f"certainty_{c}" for c in CERTAINTIES]
    keys += [f"step_{kind}" if kind == Kind.REDIRECT else f"kind_{kind}" for kind in Kind]
    assert set(keys) - phrases("en").keys() == set()


def test_pages_allow_no_scripts_and_no_other_host_name(tmp_path):
    app = create_app(str(publish(tmp_path, [PHONE])), hosts=["localhost"])
    policy = TestClient(app, "http://localhost").get("/").headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "script" not in policy
    assert TestClient(app, "http://other.example").get("/").status_code == 400


def test_the_overview_counts_articles_sites_and_rejects(tmp_path):
    with writing(str(publish(tmp_path, ALL))) as publisher:
        reject = {"stage": "ingest", "reason": "no_url", "batch": "one"}
        publisher.write(REJECTS, [reject, reject])
        publisher.publish()
    site = Site(tmp_path).open("/overview")
    assert site.texts(".ranking li")[0] == "garden.example 2"
    assert site.texts("#rejects td") == ["ingest", "no_url", "2"]
    assert site.follow(".timeline svg a", "Nov 2019: 1 story").titles == ["Pruning"]


def test_an_empty_warehouse_says_what_to_do_and_then_picks_up_a_run(tmp_path, monkeypatch):
    monkeypatch.setattr(states, "LOOK_EVERY_SECONDS", 0)
    site = Site(publish(tmp_path, []))
    for path in ("/", "/overview"):
        assert "dateline run" in site.open(path).texts(".empty")[0]
    publish(tmp_path, [PHONE])
    assert site.open("/").titles == ["A new phone"]


def test_a_request_whose_files_were_replaced_is_answered_from_the_next_state(tmp_path, monkeypatch):
    monkeypatch.setattr(states, "LOOK_EVERY_SECONDS", 1e9)
    site = Site(publish(tmp_path, [PHONE, RECIPE]))
    merged = story(PHONE["members"][0], RECIPE["members"][0])
    publish(tmp_path, [merged], shards=[])
    for either in (PHONE, RECIPE):  # the index still has them apart
        assert site.open(page_of(either)).texts(".lanes .site") == [
            "tech.example",
            "garden.example",
        ]
    assert site.open("/").titles == ["A new phone", "Pie"]
    assert "not searchable yet" in site.texts(".note")[0]


def test_an_excluded_url_shows_nowhere(tmp_path, monkeypatch):
    monkeypatch.setattr(states, "LOOK_EVERY_SECONDS", 0)
    site = Site(publish(tmp_path, ALL))
    exclude(tmp_path, "example,herald)/")
    for path in ("/", "/stories.csv", "/overview", f"/story/{HARVEST['members'][1]['article_id']}"):
        assert "herald" not in site.open(path).page.html
    assert site.open(page_of(HARVEST)).texts(".lanes .site") == [
        "gazette.example",
        "mirror.example",
    ]
    assert "Origin unknown" in site.texts("#certainty")[0]
