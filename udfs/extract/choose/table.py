"""The rules that overrule the model, in order. benchmarks/accuracy/rules.py weighs each."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from udfs.extract.choose import asides, body, sections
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
    BlockRule("whole_table", "page", body.rest_of_tables, keeps=True),
    BlockRule("code", "story", body.code_amid_the_story, keeps=True),
    BlockRule("appended_article", "story", sections.appended_articles),
    BlockRule("appended_headline", "story", sections.under_a_second_headline),
    BlockRule("teaser_cards", "story", sections.teaser_cards),
    BlockRule("comment_cards", "story", sections.comment_cards),
    BlockRule("comments", "story", sections.under_a_comments_heading),
    BlockRule("teasers", "story", sections.under_a_pointer),
    BlockRule("pointer", "article", asides.pointers),
    BlockRule("caption", "article", asides.captions),
    BlockRule("credit", "article", asides.credits),
    BlockRule("own_address", "article", asides.own_addresses),
    BlockRule("empty_heading", "article", asides.empty_headings),
)


def apply_rules(layout: Layout, rules: Sequence[BlockRule] = RULES) -> None:
    """Change `kept`, and name the rule in `decided_by`."""
    story, asides_found = Story(layout), []
    for name, scope, find, keeps in rules:
        if (scope != "page" and story.opening < 0) or (scope == "article" and story.is_thread):
            continue
        found = list(find(story))
        for index in found:
            if (block := layout.blocks[index]).kept != keeps:
                block.kept, block.decided_by = keeps, name
                asides_found += [block] if scope == "article" else []
        if found:
            story.kept = [index for index in story.kept if layout.blocks[index].kept]
    # A page with nothing else is itself a pointer, or a picture with its caption.
    if asides_found and not any(map(story.is_prose, story.kept)):
        for block in asides_found:
            block.kept, block.decided_by = True, "model"
