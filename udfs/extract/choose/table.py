"""The rules that overrule the model, in order. benchmarks/accuracy/rules.py weighs each."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from udfs.extract.choose import asides, body, bylines, sections
from udfs.extract.choose.story import Story
from udfs.extract.layout import Layout


class BlockRule(NamedTuple):
    name: str
    # Any page; a page with a story; or one with a story that is no thread.
    scope: Literal["page", "story", "article"]
    find: Callable[[Story], Iterable[int]]
    keeps: bool = False  # the blocks that it finds, rather than dropping them


RULES = (
    BlockRule("hidden", "page", body.hidden),
    BlockRule("second_rendering", "page", body.second_renderings),
    BlockRule("byline", "page", bylines.under_the_headline),
    BlockRule("whole_table", "page", body.rest_of_tables, keeps=True),
    BlockRule("code", "story", body.code_amid_the_story, keeps=True),
    BlockRule("appended_article", "story", sections.appended_articles),
    BlockRule("appended_headline", "story", sections.under_a_second_headline),
    BlockRule("teaser_cards", "story", sections.teaser_cards),
    BlockRule("comment_cards", "story", sections.comment_cards),
    BlockRule("comments", "story", sections.under_a_comments_heading),
    BlockRule("teasers", "story", sections.under_a_pointer),
    BlockRule("pointer", "article", asides.pointers),
    BlockRule("other_headline", "article", asides.other_headlines),
    BlockRule("widget", "article", asides.widgets),
    BlockRule("caption", "article", asides.captions),
    BlockRule("picture_credit", "article", asides.picture_credits),
    BlockRule("prompt", "article", asides.prompts),
    BlockRule("notice", "article", asides.notices),
    BlockRule("credit", "article", asides.credits),
    BlockRule("colophon", "article", asides.colophons),
    BlockRule("small_print", "article", asides.small_print),
    BlockRule("straggler", "article", asides.stragglers),
    BlockRule("sign_off", "article", asides.sign_offs),
)


def apply_rules(layout: Layout, rules: Sequence[BlockRule] = RULES) -> None:
    """Change `kept`, and name the rule in `decided_by`."""
    story, asides_found = Story(layout), []
    for name, scope, find, keeps in rules:
        if (scope != "page" and story.opening < 0) or (scope == "article" and story.is_thread):
            continue
        for index in list(find(story)):
            if (block := layout.blocks[index]).kept != keeps:
                block.kept, block.decided_by = keeps, name
                asides_found += [block] if scope == "article" else []
    # A page with nothing else is itself a notice, or a picture with its caption.
    if asides_found and not any(map(story.is_prose, story.kept)):
        for block in asides_found:
            block.kept, block.decided_by = True, "model"
