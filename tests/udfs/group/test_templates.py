from hypothesis import given
from hypothesis import strategies as st

from tests.udfs.group.prose import FOOTER, paragraphs, story
from udfs.group.batches import text_id
from udfs.group.templates import without_site_title, without_template

HEADER = "Follow the Harbour Post for the latest from the islands."


def titled(text):
    return " ".join(text.split()[:6]), text


def site(count, footer=FOOTER, size=4):
    return [(titled(story(n))[0], f"{story(n, size)}\n{footer}") for n in range(count)]


def test_header_and_footer_go_even_behind_a_date_and_a_credit():
    pages = [(f"Title {n}", f"{n} May\n{HEADER}\n{story(n)}\n{FOOTER}\nBy desk {n}") for n in "123"]
    assert without_template(pages) == [f"{n} May\n{story(n)}\nBy desk {n}" for n in "123"]


def test_a_disclaimer_longer_than_the_articles_goes():
    pages = site(5, footer=story("disclaimer"), size=1)
    assert without_template(pages) == [story(n, 1) for n in range(5)]


def test_a_promotion_inside_most_articles_goes():
    pages = [(f"Title {n}", f"{story(n)}\n{HEADER}\n{story(-n)}") for n in range(1, 6)]
    assert not any(HEADER in text for text in without_template(pages))


def test_headings_and_code_that_posts_share_stay():
    pages = [(f"Post {n}", f"{story(n)}\nSummary\n{story(-n)}\nreturn 0;\n}}") for n in range(1, 6)]
    pages += [(f"Note {n}", story(n)) for n in range(10, 14)]
    assert without_template(pages) == [text for _, text in pages]


def test_a_fragment_inside_a_third_of_the_articles_is_removed_and_a_heading_stays():
    def pages(line):
        inside = [(f"Post {n}", f"{story(n)}\n{line}\n{story(-n)}") for n in range(1, 10)]
        return inside + [(f"Note {n}", story(n)) for n in range(10, 27)]

    assert without_template(pages("“Open quote"))[0] == f"{story(1)}\n{story(-1)}"
    assert "\nIngredients\n" in without_template(pages("Ingredients"))[0]


def test_a_title_that_most_different_texts_have_is_the_sites_name():
    def titles(texts):
        pages = [{"article_id": n, "title": "Isle Radio", "text": t} for n, t in enumerate(texts)]
        return [page["title"] for page in without_site_title(pages)]

    assert titles([f"Ferry returns\n{story(1)}", story(2), story(3)]) == [
        "Ferry returns",
        None,
        None,
    ]
    assert titles([f"{story(1)}\nUpdate {n}" for n in range(3)]) == ["Isle Radio"] * 3


def test_a_short_article_keeps_its_sentence_and_a_page_of_template_keeps_that():
    pages = [*site(6), ("Closed", f"The pier is closed.\n{FOOTER}"), ("Terms", FOOTER)]
    assert without_template(pages)[-2:] == ["The pier is closed.", FOOTER]


def test_a_post_shown_whole_on_list_pages_keeps_its_text():
    post = story("post", 2)
    lists = [(f"Tag {n}", f"{post}\n{story(('unfetched', n))}\n{FOOTER}") for n in range(4)]
    assert without_template([("Post", f"{post}\n{FOOTER}"), *lists, *site(20)])[0] == post


def test_a_post_whose_lead_is_featured_on_every_page_keeps_it():
    post = story("post")
    others = site(10, footer=f"The ferry vote\n{paragraphs('post')[0]}")
    cleaned = without_template([("The ferry vote", post), *others])
    assert cleaned == [post, *(story(n, 4) for n in range(10))]


def test_a_post_under_many_urls_and_in_many_versions_keeps_its_text():
    versions = [f"{story('post')}\n{story(('update', n), 1)}" for n in range(12)] * 2
    pages = [("The ferry vote", f"{text}\n{FOOTER}") for text in versions]
    assert without_template([*pages, *site(4)])[:24] == versions


def test_a_story_reprinted_under_new_titles_and_prefaces_keeps_its_text():
    title, text = titled(story("wire"))
    reprints = [(f"{title} ({n})", f"{story(('preface', n), 1)}\n{text}") for n in range(10)]
    assert without_template(reprints) == [text for _, text in reprints]


def test_a_few_equal_words_make_the_same_text_only_under_the_same_title():
    assert text_id("Storm", "Photo: agency") != text_id("Regatta", "Photo: agency")
    assert text_id("Storm", FOOTER) == text_id("Regatta", FOOTER)


lines = st.sampled_from([HEADER, FOOTER, "Summary", "a", "", *paragraphs(0, count=12)])
pages = st.tuples(st.none() | st.text("ab", max_size=3), st.lists(lines).map("\n".join))


@given(st.lists(pages, max_size=15), st.randoms())
def test_cleaning_only_drops_lines_keeps_some_and_ignores_the_order_of_pages(pages, chance):
    cleaned = dict(zip(pages, without_template(pages), strict=True))
    for (_, text), result in cleaned.items():
        rest = iter(text.split("\n"))
        assert all(line in rest for line in result.split("\n"))
        assert bool(result.strip()) == bool(text.strip())
    chance.shuffle(pages)
    assert without_template(pages) == [cleaned[page] for page in pages]
