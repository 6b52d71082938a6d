"""Telling an edit from a paywall's stub, a wall or an error page that took an article's place."""

from collections import defaultdict
from collections.abc import Iterable

from udfs.overlap.alignment import align
from udfs.overlap.tokens import tokenize

# A stub shows at most this share of the article's opening. The larger share applies if the page
# declares a paywall.
MAX_OPENING, MAX_PAYWALLED_OPENING = 0.5, 0.9
# Of the rest of the article, a stub keeps at most a closing credit.
MAX_CLOSING_WORDS = 25
# What a stub adds is a notice, which is far shorter than the text that it withholds.
MAX_NOTICE_WORDS, MAX_NOTICE_SHARE = 120, 0.5
# A short article can have a plain, a printed and a mobile page. A short text at this many addresses
# is a notice.
MIN_NOTICE_ADDRESSES = 5


def notices_among(pages: Iterable[tuple[str, str]]) -> set[str]:
    """The short texts that a site has at many addresses. Each page is a (url, text).

    Addresses are told apart by the last part of their path, since an article keeps that part in
    every section and edition, and under any query.
    """
    names = defaultdict(set)
    for url, text in pages:
        names[text].add(url.partition("#")[0].partition("?")[0].rstrip("/").rpartition("/")[2])
    common = (text for text, under in names.items() if len(under) >= MIN_NOTICE_ADDRESSES)
    return {text for text in common if tokenize(text).size <= MAX_NOTICE_WORDS}


def is_stub(text: str, full: str, is_paywalled: bool) -> bool:
    if len(text) >= len(full):
        return False
    page, article = tokenize(text), tokenize(full)
    opening = MAX_PAYWALLED_OPENING if is_paywalled else MAX_OPENING
    shown = align(article, page).left
    kept = article.weights[shown].sum()
    closing = article.weights[shown[shown >= opening * len(article)]].sum()
    notice = page.size - kept
    return bool(
        kept <= opening * article.size
        and closing <= MAX_CLOSING_WORDS
        and notice < MAX_NOTICE_SHARE * (article.size - kept)
        and (is_paywalled or notice <= MAX_NOTICE_WORDS)
    )
