"""Every reason to trust or doubt a date: its words for `why`, and its weight.

A date's score is the sum of its weights, and one that scores under zero is not the page's own.
The numbers here are priors. tools/fit_dates.py starts from them to fit the weights in
data/weights.json.
"""

import json
from importlib.resources import files

EVIDENCE: dict[str, tuple[float, str]] = {
    # Where it was read.
    "rule": (50.0, "selected by the site's rule"),
    "ld_published": (6.0, "JSON-LD date of publication"),
    "ld_created": (3.5, "JSON-LD date of creation"),
    "ld_modified": (1.5, "JSON-LD date of modification"),
    "ld_article": (1.0, "of an article"),
    "ld_other_thing": (-6.5, "of something other than the page"),
    "meta_standard": (6.5, "standard meta tag for publication"),
    "meta_published": (5.5, "meta tag named for publication"),
    "meta_date": (3.5, "meta tag named as a date"),
    "meta_modified": (1.0, "meta tag named for modification"),
    "itemprop": (3.5, "microdata date of publication"),
    "itemprop_modified": (1.0, "microdata date of modification"),
    "time": (1.5, "date in an element's markup"),
    "text": (-0.5, "visible text"),
    "script": (1.5, "script variable named for publication"),
    "url_day": (4.5, "day in the address"),
    "url_month": (0.05, "month in the address"),
    "header": (0.01, "Last-Modified, well before the fetch"),
    "header_of_the_fetch": (-9.0, "Last-Modified, which may be only the time of the fetch"),
    # The words and names around it.
    "label_published": (2.5, "labelled as published"),
    "label_modified": (0.0, "labelled as updated"),
    "label_other": (-4.0, "labelled as another event"),
    "about_itself": (1.5, "the page speaks of itself"),
    "citation": (-4.0, "dates a cited work"),
    "range": (-2.5, "end of a range"),
    "alone": (1.0, "alone on its line"),
    "byline": (1.5, "in a byline"),
    "reply": (-2.0, "beside words of a reply"),
    "caption": (-1.5, "beside a picture's credit"),
    "dateline": (1.5, "opens a report"),
    "long_line": (-2.0, "in a long line"),
    "sentence": (-4.5, "inside a sentence"),
    "second_in_line": (-0.7, "not the first date of its line"),
    "marked_up": (0.5, "marked up as a date"),
    "named_published": (1.2, "element named for publication"),
    "named_modified": (-0.7, "element named for an update"),
    "named_date": (1.0, "element named as a date"),
    "named_byline": (0.8, "element named as a byline"),
    "named_today": (-2.5, "element named for today's date"),
    # Its place.
    "in_headline": (-1.5, "in the headline"),
    "under_headline": (2.5, "right under the headline"),
    "near_headline": (1.2, "soon after the headline"),
    "over_headline": (1.8, "right above the headline"),
    "before_headline": (-1.0, "well above the headline"),
    "opens_body": (1.0, "where the main text starts"),
    "closes_body": (0.7, "where the main text ends"),
    "inside_body": (-1.0, "amid the main text"),
    "far": (-1.5, "far from the article"),
    "in_article": (0.7, "in the article's container"),
    "in_comments": (-4.0, "in comments"),
    "in_teasers": (-2.0, "among teasers"),
    "in_sidebar": (-1.5, "in a sidebar or menu"),
    "in_site_frame": (-1.0, "in a masthead or footer"),
    "in_figure": (-2.5, "in a caption, quotation or code"),
    "in_cell": (-0.5, "in a table"),
    "in_heading": (-0.5, "in a heading"),
    "byline_with_link": (-1.0, "beside a long link"),
    "starts_thread": (3.0, "first post of a thread"),
    "beside_link": (-2.5, "beside a link to another page"),
    "first_of_list": (-0.7, "first in a list of dates"),
    "later_in_list": (-2.5, "one in a list of dates"),
    "list_of_links": (-3.0, "the list links to other pages"),
    "long_list": (-1.0, "the list is long"),
    # Its value.
    "has_clock": (0.7, "has a time of day"),
    "short_spelling": (-0.5, "few digits"),
    "no_year": (-3.0, "has no year"),
    "guessed_year": (0.0, "the year is a guess"),
    "no_day": (-3.0, "has no day"),
    "relative": (-2.5, "counted back from the fetch"),
    "placeholder": (-5.0, "a common default value"),
    "fetch_day": (-3.0, "the day of the fetch, away from the byline"),
    "fetch_moment": (-5.0, "the very time of the fetch"),
    "after_the_fetch": (-99.0, "later than the fetch"),
    "before_the_web": (-99.0, "older than the web"),
    # The page's other dates.
    "agrees_metadata": (1.0, "agrees with metadata"),
    "agrees_body": (1.2, "agrees with a date in the body"),
    "agrees_url": (1.5, "agrees with the address"),
    "against_url": (-2.0, "differs from the address"),
    "in_url_month": (1.0, "in the address's month"),
    "outside_url_month": (-1.0, "outside the address's month"),
    "fuller_date_given": (-4.0, "the page spells out another date"),
    "only_an_update": (-20.0, "an update, while an earlier date is given"),
    "updated_soon": (-1.5, "same as the update, soon after an earlier date"),
    "same_as_modified": (-0.3, "same as the update, long after an earlier date"),
    "rival_of_its_kind": (-1.0, "one of several such values"),
    "many_of_its_kind": (-4.0, "one of many such values"),
}

# A date with this prior would need a strong rival to lose.
LIKELY = 3.0

_PRIORS = {name: weight for name, (weight, _) in EVIDENCE.items()}
WEIGHTS: dict[str, float] = _PRIORS | json.loads(
    files("udfs.extract.dates").joinpath("data/weights.json").read_text(encoding="utf-8")
)


def prior(evidence: list[str]) -> float:
    """The score before fitting. It decides what else is read, so a new fit changes only scores."""
    return sum(map(_PRIORS.__getitem__, evidence))


def weigh(evidence: list[str]) -> float:
    return sum(map(WEIGHTS.__getitem__, evidence))


def explain(evidence: list[str]) -> str:
    return ", ".join([EVIDENCE[name][1] for name in evidence])
