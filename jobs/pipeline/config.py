"""`--config FILE`: options and rules for sites, in TOML. All mistakes are reported together."""

import re
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from jobs.pipeline.options import checked_values, name_advice
from jobs.warehouse.errors import WrongUse
from udfs.extract.rules import SELECTORS, host_of
from udfs.urls import site_of

_HOST = re.compile(r"(?:https?://)?([^\s/?#*:@]+)/?")
_RULE_KEYS = (*SELECTORS, "zone")


Rules = dict[str, dict[str, str]]  # by host


class _Mistake(ValueError):
    pass


def read_config(path: str) -> tuple[dict[str, Any], Rules]:
    """Values for the fields of `Options`, and the rules."""
    table = _read_toml(path)
    sites = table.pop("sites", {})
    values, mistakes = checked_values(table)
    rules: Rules = {}
    mistakes += _read_sites(sites, rules)
    if mistakes:
        count = "a mistake" if len(mistakes) == 1 else f"{len(mistakes)} mistakes"
        raise WrongUse("\n  ".join([f"{path} has {count}:", *mistakes]))
    return values, rules


def _read_toml(path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_bytes().decode("utf-8-sig"))
    except OSError as error:
        raise WrongUse(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise WrongUse(f"{path} is not in UTF-8, as TOML must be. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise WrongUse(f"{path} is not valid TOML: {error}.") from error


def _read_sites(sites: Any, rules: Rules) -> Iterator[str]:
    for name, rule in _tables(sites):
        place = f'sites."{name}"' if name else "sites"
        written = _HOST.fullmatch(name)
        host = host_of(f"http://{written[1]}") if written else None
        if not isinstance(rule, dict) or not name:
            yield f'{place}: each rule needs a table of its own, such as [sites."a.example"]'
            continue
        if host is None or "." not in host:
            yield f"{place}: give a site or a host, such as a.example, with no path or wildcard"
        elif host in rules:
            yield f"{place}: {host} has a rule already"
        checked = rules[host or name] = {}
        for key, value in rule.items():
            try:
                checked[key] = _checked(key, value, host)
            except _Mistake as error:
                yield f"{place}.{key}: {error}"


def _tables(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each host and its rule. `[sites.a.example]` is taken as `[sites."a.example"]`."""
    if not isinstance(value, dict):
        yield name, value
        return
    if rule := {key: each for key, each in value.items() if not isinstance(each, dict)}:
        yield name, rule
    for key, each in value.items():
        if isinstance(each, dict):
            yield from _tables(each, f"{name}.{key}" if name else key)


def _checked(key: str, value: Any, host: str | None) -> str:
    if key not in _RULE_KEYS:
        raise _Mistake(f"no such rule. {name_advice(key, _RULE_KEYS)}")
    if key == "zone":
        return _zone(value, host)
    selectors = value if isinstance(value, list) else [value]
    if not selectors or not all(isinstance(each, str) for each in selectors):
        raise _Mistake(f"must be a CSS selector, or a list of them, not {value!r}")
    if wrong := [each for each in selectors if not _is_a_selector(each)]:
        raise _Mistake(f"cannot read {', '.join(map(repr, wrong))} as a CSS selector")
    return ", ".join(each.strip() for each in selectors)


def _is_a_selector(text: str) -> bool:
    try:
        # A second selector is appended, or the parser would close an open bracket at the end
        # itself.
        LexborHTMLParser("").css(f"{text}, p")
    except SelectolaxError:
        return False
    return True


def _zone(value: Any, host: str | None) -> str:
    zones = available_timezones()
    if not isinstance(value, str) or value not in zones:
        [example] = get_close_matches(str(value), zones, 1) or ["Asia/Shanghai"]
        raise _Mistake(f"{value!r} is no time zone's name, such as {example!r}")
    if host and (site := site_of(f"http://{host}")) != host:
        raise _Mistake(f'a zone is for a whole site, so put it under [sites."{site}"]')
    return value
