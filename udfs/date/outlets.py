"""Naming the outlet of each of a site's hosts, from what its pages call their site."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from udfs.language.comparable import comparable
from udfs.outlets import agency_at, is_domain, name_stem, outlet_name

# More than this fraction of a host's named pages must agree on a name that is unlike its address.
# Otherwise it serves many publishers, or the names are only the ends of headlines.
MIN_AGREEMENT = 0.5
# Subdomains that are the site itself, on another device or in another edition.
_EDITION_LABELS = re.compile(r"^(?:(?:m|mobile|wap|amp|news|edition|online|articles?)\.)+")
# What ends a title in place of the site's name: a channel, or a slogan of eight words or more.
_NO_OUTLET = re.compile(r"..(?:频道|頻道)|(?:\S+ ){7,}\S+")


def outlets_of_site(site: str, names: Mapping[str, Counter[str]]) -> dict[str, str]:
    """Each host's outlet. `names` counts, for each host, the pages that give each name."""
    if agency := agency_at(site):
        return dict.fromkeys(names, agency)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for given in names.values():
        for name, pages in given.items():
            spellings[name_stem(name)][name] += pages
    stems = {host: _agreed_stem(host, given) for host, given in names.items()}
    # A domain tells no more than the host does, so the site's name goes before it.
    proper = {h: s for h, s in stems.items() if s and not all(map(is_domain, spellings[s]))}
    of_the_site = _stem_of_site(site, proper)

    def outlet(host: str) -> str:
        stem = proper.get(host) or of_the_site or stems[host]
        return _best_spelling(spellings[stem]) if stem else _without_edition(host, site)

    return {host: outlet(host) for host in names}


def _agreed_stem(host: str, names: Counter[str]) -> str | None:
    """The name that a host's pages agree on, without its edition. A domain is the last resort."""
    stems: Counter[str] = Counter()
    usable = [name for name in names if not _NO_OUTLET.fullmatch(outlet_name(name))]
    for name in [name for name in usable if not is_domain(name)] or usable:
        stems[name_stem(name)] += names[name]
    majority = MIN_AGREEMENT * stems.total()
    fitting = (s for s in sorted(stems) if stems[s] > majority or _is_in_address(s, host))
    return max(fitting, key=stems.__getitem__, default=None)


def _stem_of_site(site: str, stems: Mapping[str, str]) -> str | None:
    """For the hosts that give no name. One host's is not enough: espn.go.com is not ABC News."""
    hosts = Counter(stems.values())
    main = {stem for host, stem in stems.items() if _without_edition(host, site) == site}
    majority = max(1, hosts.total() / 2)
    fitting = (
        s for s in sorted(hosts) if hosts[s] > majority or s in main or _is_in_address(s, site)
    )
    return max(fitting, key=hosts.__getitem__, default=None)


def _is_in_address(stem: str, host: str) -> bool:
    return len(stem) > 2 and stem in comparable(host)


def _best_spelling(names: Counter[str]) -> str:
    """The commonest that looks like a name: "Daily Mirror" before "mirror.co.uk" and "mirror"."""
    return outlet_name(min(names, key=lambda n: (is_domain(n), n.islower(), -names[n], len(n), n)))


def _without_edition(host: str, site: str) -> str:
    rest = _EDITION_LABELS.sub("", host)
    return rest if rest.endswith(site) else site
