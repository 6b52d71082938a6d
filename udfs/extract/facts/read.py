"""Read a page's facts."""

from typing import NamedTuple

from udfs.extract.anchors.model import Links
from udfs.extract.facts.authors import read_authors
from udfs.extract.facts.filing import read_description, read_image, read_section
from udfs.extract.facts.lines import Lines
from udfs.extract.facts.paywalls import is_paywalled
from udfs.extract.facts.rights import Headers, read_licence, read_opt_outs
from udfs.extract.facts.site import Site
from udfs.extract.facts.sources import read_source
from udfs.extract.layout import Layout


class Facts(NamedTuple):
    """The fields of `Page` that have these names."""

    authors: list[str]
    credited_source: str | None
    description: str | None
    section: str | None
    image: str | None
    is_paywalled: bool
    site_name: str | None
    licence: str | None
    opt_outs: list[str]


def read_facts(layout: Layout, is_article: bool, links: Links, headers: Headers = ()) -> Facts:
    lines, site = Lines(layout), Site(layout)
    authors = read_authors(layout, lines, site, is_article)
    return Facts(
        authors=authors,
        credited_source=read_source(layout, lines, site, authors) if is_article else None,
        description=read_description(layout),
        section=read_section(layout, lines, site, is_article),
        image=read_image(layout, lines, is_article),
        is_paywalled=is_paywalled(layout, lines),
        site_name=site.name,
        licence=read_licence(layout, lines, links),
        opt_outs=read_opt_outs(layout, headers),
    )
