"""What a batch reaches in the date stage: the keys that each step must work out again."""

from collections.abc import Callable

from jobs.engine.keys import Keys
from jobs.engine.slices import Slice
from jobs.engine.work import Changes, Work
from schemas.archive import CAPTURES
from schemas.dating import DATINGS, MOVES
from schemas.grouping import MEMBERS
from schemas.links import LINKS
from schemas.pages import PAGES
from udfs.date.rounds import MAX_ROUNDS

# An old address is two moves from its article at most, and so four from its other old addresses.
_MOVES_APART = 4


def fetched(work: Work) -> Keys:
    captures, pages, members = (work.changed(t, "url_key") for t in (CAPTURES, PAGES, MEMBERS))
    return captures | pages | members


def near_by_moves(work: Work, addresses: Keys) -> Keys:
    """The addresses that are close enough to these, by redirects, to affect where they lead."""
    moves = work.table(MOVES)

    def next_to(keys: Keys) -> Keys:
        onward = moves.having("target_key", keys).keys("moved_to")
        return onward | moves.having("moved_to", keys).keys("target_key")

    return _spread(addresses, next_to, _MOVES_APART)


def articles_to_redate(work: Work, fetched: Keys, entries: Keys, moved: Changes) -> Keys:
    """Those that were fetched, listed, or reached by a move; and the posts next to those."""
    listed = with_articles(work, work.changed(LINKS, "target_key") | entries)
    linked = work.table(MEMBERS).having("url_key", listed | moved.keys("article_key"))
    articles = fetched | linked.keys("url_key")
    into = links_into(work, work.table(LINKS), articles | moved.keys("target_key"))
    return articles | paging(into).keys("source_key")


def cases_to_gather(work: Work, dated: Changes, hosts: Changes, moved: Changes) -> Keys:
    """The articles that have changed, or have a neighbour, link, copy or host that has."""
    own, links = work.table(DATINGS), work.table(LINKS)
    changed = dated.keys("url_key") | moved.keys("target_key", "article_key")
    targets = body_or_paging(links.having("source_key", changed)).keys("target_key")
    return (
        changed
        | with_articles(work, targets | work.changed(LINKS, "target_key"))
        | work.changed(LINKS, "source_key")
        | body_or_paging(links_into(work, links, changed)).keys("source_key")
        | own.having("story_id", dated.keys("story_id")).where(day=None).keys("url_key")
        | own.having("host", hosts.keys("host")).where(day=None).keys("url_key")
    )


def cases_to_infer(work: Work, changed: Keys) -> tuple[Keys, Keys]:
    """The cases whose inferred date may change, and all the cases that those depend on.

    Each round after the first carries a bound one link further, which limits how far to look.
    """
    cases = work.table(DATINGS)
    affected = _spread(changed, lambda keys: cases.having("waits_on", keys).keys("url_key"))
    return affected, _spread(affected, lambda keys: cases.having("url_key", keys).keys("waits_on"))


def stories_to_place(work: Work, articles: Keys, dated: Changes, hosts: Changes) -> Keys:
    own = work.table(DATINGS)
    return (
        work.changed(MEMBERS, "story_id")
        | dated.keys("story_id")
        | own.having("url_key", articles).keys("story_id")
        | own.having("host", hosts.keys("host")).keys("story_id")
    )


def with_articles(work: Work, addresses: Keys) -> Keys:
    """These, and the articles that the old ones among them lead to."""
    return addresses | work.table(MOVES).having("target_key", addresses).keys("article_key")


def links_into(work: Work, links: Slice, articles: Keys) -> Slice:
    """The links or feed entries that name these articles, or an old address of one."""
    if articles.is_everything:
        return links
    old = work.table(MOVES).having("article_key", articles).values("target_key")
    return links.having("target_key", articles | old)


def body_or_paging(links: Slice) -> Slice:
    """The links that can date an article. Menus and sidebars are rewritten long after it."""
    return links.where_not(in_body=False, rel=None)


def paging(links: Slice) -> Slice:
    """Those to a previous or next post."""
    return links.where_not(rel=None)


def _spread(keys: Keys, next_to: Callable[[Keys], Keys], steps: int = MAX_ROUNDS - 1) -> Keys:
    for _ in range(steps):
        before, keys = keys, keys | next_to(keys)
        if keys.count == before.count:
            break
    return keys
