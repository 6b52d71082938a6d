"""Words that tell what a block or box is for. The fitted model decides what each is worth.

The lists carry what the fitting data is too small or too English to teach.
"""

from calendar import month_abbr

import numpy as np
from numpy.typing import NDArray

from udfs.compiled.blocks import word_slots
from udfs.extract.vocabulary import cue_words
from udfs.extract.words import SLOTS, STEM
from udfs.months import MONTHS

NAME_CUES = {
    "body": "article articlebody story storybody entry blogpost prose richtext rich wysiwyg "
    "markdown artibody zhengwen editor trs paragraph",
    "content": "content body text txt main post detail cont con cnt",
    "comment": "comment comments commentlist disqus respond kommentar kommentare pinglun cmt",
    "post": "postmessage floor reply replies message answer thread topic forum "
    "postbody cooked bbs question",
    "related": "related relate recommend recommended recirc trending popular outbrain taboola "
    "more teaser similar latest recent hot xgxw tuijian rank next prev previous readmore",
    "menu": "nav navbar navigation menu breadcrumb breadcrumbs crumb crumbs pagination pager toc "
    "navbox tabs dropdown topbar toolbar masthead",
    "side": "aside sidebar side rail widget complementary secondary",
    "footer": "footer foot copyright contentinfo disclaimer legal "
    "references reflist disclosure bottom",
    "share": "share sharing social tools print follow addthis sharedaddy tags",
    "caption": "caption figcaption figure credit credits photo image img pic picture gallery "
    "slideshow cutline legende bildunterschrift media video player",
    "byline": "author byline bio meta date time timestamp dateline info source published",
    "promo": "ad ads advert advertisement sponsor sponsored promo banner newsletter subscribe "
    "signup subscription cta paywall donate",
    "overlay": "modal popup dialog cookie cookies consent gdpr overlay login form button tooltip",
    "hidden": "undisplayed hidden hide sr noscript",
    "code": "highlight code hljs",
    "summary": "summary standfirst dek deck subheadline subline subheading chapo "
    "entradilla bajada vorspann untertitel perex ingress daodu zhaiyao description "
    "subtitle subhead excerpt lead intro abstract desc",
    "shop": "product price cart sku shop collection variant",
    "quote": "blockquote quote tweet pullquote",
    "card": "card item grid tile list carousel slider swiper",
    "review": "review reviews testimonial testimonials rating ratings feedback stars",
    "folded": "faq faqs accordion collapse collapsible toggle panel tab tabpanel",
    "signature": "signature sig sign boilerplate about contact",
}
_KINDS_OF_WORD = (
    "related comment credit byline promo share time legal by sales shop speech reader biography "
    "contact"
)
TEXT_CUES = {kind: cue_words(kind) for kind in _KINDS_OF_WORD.split()}
# Other languages' abbreviations, such as "set" and "out", are common words in English.
TEXT_CUES["month"] = " ".join(
    name for name in MONTHS if len(name) > 3 or name.title() in month_abbr
)


def _table(cues: dict[str, str], stems: bool) -> NDArray[np.uint8]:
    """The cue of each word slot, counted from 1."""
    table = np.zeros(SLOTS, np.uint8)
    for number, listed in enumerate(cues.values(), 1):
        words = listed.split()
        if stems:
            words += [word[:STEM] for word in words] + [w[-STEM:] for w in words if len(w) < 9]
        slots = word_slots(" ".join(words))
        table[slots[table[slots] == 0]] = number
    return table


class Cues:
    """As the compiled features take them."""

    of_names, name_count = _table(NAME_CUES, stems=True), len(NAME_CUES)
    of_words, word_count = _table(TEXT_CUES, stems=False), len(TEXT_CUES)
    # Those that open a section of a page, and those that tell a thread or a shop from a story.
    of_sections = tuple(map(list(TEXT_CUES).index, ("related", "comment", "byline", "legal")))
    of_threads = tuple(map(list(NAME_CUES).index, ("body", "comment", "post", "shop")))
