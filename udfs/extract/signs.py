"""What a page's address and metadata claim that it is."""

import re
from functools import lru_cache

from udfs.extract.layout import Layout

_PATH = re.compile(r"(?:[^/?#]*//)?([^/?#]*)([^?#]*)\??([^#]*)")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]+")
_DATE_THEN_NAME = re.compile(r"(?:19|20)\d\d[/_-]?[01]\d(?:[/_-]?[0-3]\d)?\D.*[^/]{3}")
_LONG_NUMBER = re.compile(r"\d{5}")
_INDEX_FILE = re.compile(r"/(?:index|default|home)\.\w{3,5}$")
# Addresses say what they are early; the rest is tracking.
_MAX_URL = 400
_URL_WORDS = {
    "article": "blog blogs news article articles post posts story stories insights p archives",
    "thread": "forum forums thread threads topic t viewtopic viewthread showthread discussion "
    "questions question bbs community discuss comments tid",
    "documentation": "docs doc documentation reference manual api wiki developer tutorial",
    "product": "product products dp itm item sku",
    "collection": "collections collection shop c store catalog",
    "listing": "category categories tag tags list topics section search latest author page",
    "service": "services service solutions pricing about contact features",
}
_SCHEMA_TYPES = {
    "work": "Article TechArticle",
    "person": "Person",
    "article": "NewsArticle BlogPosting ReportageNewsArticle OpinionNewsArticle "
    "AnalysisNewsArticle ScholarlyArticle LiveBlogPosting",
    "thread": "DiscussionForumPosting QAPage SocialMediaPosting",
    "product": "Product ProductGroup Offer AggregateOffer",
    "listing": "CollectionPage ItemList SearchResultsPage",
    "service": "Service LocalBusiness SoftwareApplication",
    "questions": "FAQPage",
    "media": "VideoObject Recipe",
}
_URL_SETS = [frozenset(words.split()) for words in _URL_WORDS.values()]
SCHEMA_SETS = {kind: frozenset(names.split()) for kind, names in _SCHEMA_TYPES.items()}
# Publishing systems name the template in the class of <body>.
_TEMPLATES = [
    re.compile(pattern)
    for pattern in (
        r"single-post|single-format|article|blog-?post|post-template|story",
        r"page-id|page-template|template-page",
        r"\b(?:archive|home|category|search|paged|front)\b",
        r"product|collection",
    )
]
_TITLE_WORDS = [
    frozenset(words.split())
    for words in (
        "how what why when which should can is are do does i my vs",
        "best top guide tips ways ideas review alternatives trends lessons beginners",
        "services service solutions company agency consulting repair near software platform",
        "news latest blog forum forums archive archives all list category page posts videos",
    )
]
_FORUM_SOFTWARE = re.compile(r"discourse|discuz|vbulletin|phpbb|xenforo|flarum|mybb|nodebb")
_MANUAL_SOFTWARE = re.compile(r"sphinx|docutils|mkdocs|docusaurus|vitepress|doxygen|rustdoc")
_MANUAL_ADDRESS = re.compile(
    r"docs?\b|\b(?:documentation|apis?|ref|reference|man|manuals?|guides?|(?:hand)?book|wiki|learn"
    r"|tutorials?|developers?|help|support|specs?|stable|latest)\b"
)


@lru_cache(maxsize=1)  # several steps ask about the page in hand
def split_address(url: str) -> tuple[str, str, str]:
    """Host, path and query in lower case. A folder's index file counts as the folder."""
    found = _PATH.match(url[:_MAX_URL].lower())
    assert found  # every part is optional
    return found[1], _INDEX_FILE.sub("/", found[2]), found[3]


def claims_to_be_a_manual(layout: Layout) -> bool:
    """By its address or the software that made it."""
    host, path, _ = split_address(layout.url)
    folders = f"{host}{path.rstrip('/').rpartition('/')[0]}/"
    generator = layout.meta.get("generator", "").lower()
    return bool(_MANUAL_ADDRESS.search(folders) or _MANUAL_SOFTWARE.search(generator))


def claims_to_be_a_thread(layout: Layout) -> bool:
    host, path, query = split_address(layout.url)
    words = _NOT_ALPHANUMERIC.split(f"{host} {path.rstrip('/').rpartition('/')[0]} {query}")
    is_at_a_forum = not set(_URL_WORDS["thread"].split()).isdisjoint(words)
    return is_at_a_forum or "thread" in path[-40:] or declared_type(layout) == "forum"


def declared_type(layout: Layout) -> str | None:
    """The page's type by its own word, if that is an article or a forum's thread."""
    meta = layout.meta
    if "article:published_time" in meta or SCHEMA_SETS["article"] & layout.schema_types:
        return "forum" if _FORUM_SOFTWARE.search(meta.get("generator", "").lower()) else "article"
    return "forum" if SCHEMA_SETS["thread"] & layout.schema_types else None


def claims(layout: Layout) -> list[float]:
    """Features for the classifiers: none is proof, since sites get their own metadata wrong."""
    host, path, query = split_address(layout.url)
    folders = [folder for folder in path.split("/") if folder]
    last = folders[-1] if folders else ""
    above = {*host.split(".")[:-2], *folders[:-1], *_NOT_ALPHANUMERIC.split(query)}
    above.add(last.partition(".")[0].partition("-")[0] if len(last) < 30 else "")
    meta, template = layout.meta, layout.boxes[0].names[:_MAX_URL].lower()
    title = _NOT_ALPHANUMERIC.split((layout.title or "").lower())
    declared, generator = meta.get("og:type", "").lower(), meta.get("generator", "").lower()
    return [
        bool(host) and not folders and not query,
        len(folders) == 1,
        min(last.count("-") + last.count("_"), 6) / 3,
        bool(_DATE_THEN_NAME.search(path)),
        bool(_LONG_NUMBER.search(path)),
        any(last in words for words in _URL_SETS),
        *(not words.isdisjoint(above) for words in _URL_SETS),
        *(not names.isdisjoint(layout.schema_types) for names in SCHEMA_SETS.values()),
        "article" in declared,
        "website" in declared,
        "product" in declared,
        "article:published_time" in meta,
        "author" in meta or "article:author" in meta,
        bool(_FORUM_SOFTWARE.search(generator)),
        bool(_MANUAL_SOFTWARE.search(generator)),
        *(bool(template and pattern.search(template)) for pattern in _TEMPLATES),
        *(not words.isdisjoint(title) for words in _TITLE_WORDS),
        any(word.isdigit() for word in title),
        any('"datePublished"' in script for script in layout.json_ld),
        "read" in meta.get("twitter:label2", "").lower(),
        min(len(layout.title or ""), 80) / 40 if (layout.title or "").isascii() else 1.2,
    ]
