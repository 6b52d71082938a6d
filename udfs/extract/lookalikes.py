"""Pages that have an article's prose without being one: lists of whole posts, videos, recipes.

The fitting data has too few of them, so these are rules, with weights in log-odds.
"""

import re

from udfs.extract.layout import Block, Layout
from udfs.extract.signs import SCHEMA_SETS, split_address

_LIST_PATH = re.compile(
    r"/(?:tags?|categor(?:y|ies)|kategorie|topics|authors?|label|search|section)(?:/[^/.]+)?/?$"
    r"|/page/\d+/?$|/(?:archives?|blog|news|posts|forums?)/?$|/(?:list|index)[_-][\d_-]+\.\w+$"
)
# These are also how some sites address a post, so they count for less under a headline.
_LIST_OR_POST_PATH = re.compile(r"/(?:tags|categories)/|/(?:19|20)\d\d(?:/[01]?\d)?/?$")
_PAGE_OF_A_STORY = re.compile(r"(.*/(?:\w+-){2,}[\w.]+)/page/\d+/?")
_MEDIA_PATH = re.compile(r"/(?:videos?|watch|podcasts?|audio)/|[/-]slideshow\b")
_GALLERY_PATH = re.compile(r"/(?:pictures|photos|galler(?:y|ies))/")
_GALLERY_NAMES = re.compile(r"gallery|slideshow|caption", re.I)
_EPISODE = re.compile(r"\nEpisode \d")
_PLAY = re.compile(
    r"(?:^|[.,!\n] ?)(?:watch|open|play|listen to) th(?:e|is) (?:video|episode)", re.I
)
_PLAYER = "video, audio, iframe[allowfullscreen]"
_HEADINGS = ("h1", "h2", "h3")
# In characters: a video's blurb, or a list's introduction.
MAX_BLURB = 400


def signs_against(layout: Layout, kept: list[Block]) -> dict[str, float]:
    host, path, query = split_address(layout.url)
    is_headed = layout.headline_agreement > 0.75
    declared = layout.meta.get("og:type", "").lower()
    typed_article = not SCHEMA_SETS["article"].isdisjoint(layout.schema_types)
    says_article = typed_article or declared == "article"
    signs = {}
    if host and path in ("", "/") and not query and "#" not in layout.url:
        signs["home_page"] = -5.0
    if is_headed and (numbered := _PAGE_OF_A_STORY.fullmatch(path)):
        path = numbered[1]
    if not query and _LIST_PATH.search(path):
        signs["list_address"] = -2.0 if is_headed and says_article else -6.0
    elif not query and _LIST_OR_POST_PATH.search(path):
        signs["list_address"] = -1.5 if is_headed else -6.0
    # A thread heads each post with a link to its author.
    is_one_piece = is_headed and (says_article or layout.type_chances.get("forum", 0) > 0.5)
    if not is_one_piece:
        if _posts_listed(layout) >= 2 + is_headed:
            signs["list_of_posts"] = -7.0
        elif _is_all_links(kept):
            signs["list_of_posts"] = -4.0
    if (
        (declared.startswith("video") and not typed_article)
        or (_MEDIA_PATH.search(path) and len(layout.text) < 5 * MAX_BLURB)
        or (not says_article and _is_player(layout, kept))
        or ((not says_article or _GALLERY_PATH.search(path)) and _is_gallery(layout, kept))
        or (not typed_article and len(_EPISODE.findall(layout.text)) >= max(len(kept) / 3, 5))
    ):
        signs["media"] = -6.0
    if "Recipe" in layout.schema_types and "/recipe" in path and not typed_article:
        signs["recipe"] = -5.0
    return signs


def _posts_listed(layout: Layout) -> int:
    """Headings amid the main text that lead to the site's other pages, from its very start."""
    kept = layout.kept
    targets: set[str] = set()
    introduction = 0
    for block in layout.blocks[max(kept[0] - 6, 0) : kept[-1]]:
        if block.anchors and layout.boxes[block.box].tag in _HEADINGS:
            href = block.anchors[0].href
            is_own = "#" not in href and layout.addresses.is_on_site(href)
            if is_own and block.linked > 0.8 * len(block.text):
                targets.add(href)
        elif block.kept and not targets and (introduction := introduction + len(block.text)) > 200:
            break
    return len(targets)


def _is_all_links(kept: list[Block]) -> bool:
    """To several addresses: a link that was never closed covers a whole article."""
    links = [block for block in kept if block.anchors and block.is_mostly_links]
    in_links, in_all = (sum(len(block.text) for block in part) for part in (links, kept))
    return in_links > 0.8 * in_all and len({block.anchors[0].href for block in links}) >= 3


def _is_player(layout: Layout, kept: list[Block]) -> bool:
    if len(layout.text) > MAX_BLURB or len(layout.blocks) < 50:
        return False
    if _PLAY.search(layout.text):  # scripts often add the player itself
        return True
    around = kept[0].node
    for _ in range(2):
        around = around.parent or around
    return around.css_first(_PLAYER) is not None


def _is_gallery(layout: Layout, kept: list[Block]) -> bool:
    """The main text is captions among slides, with no more than a blurb besides."""
    if len(kept) <= 5 or not _is_on_a_slide(layout, kept[len(kept) // 2]):
        return False
    return sum(len(b.text) for b in kept if not _is_on_a_slide(layout, b)) < 2 * MAX_BLURB


def _is_on_a_slide(layout: Layout, block: Block) -> bool:
    box = layout.boxes[block.box]
    for _ in range(6):
        if box.depth and _GALLERY_NAMES.search(box.names[:200]):
            return True
        box = layout.boxes[box.parent]
    return False
