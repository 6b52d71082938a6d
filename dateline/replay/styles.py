"""Rewriting the addresses in CSS."""

import re

from dateline.replay.addresses import Rewriter

# Every token may run to the end unclosed, so that no input is scanned twice.
_STRING = r""""(?:[^"\\\n]|\\\r?.)*+"?|'(?:[^'\\\n]|\\\r?.)*+'?"""
_TOKEN = re.compile(
    rf"""/\*.*?(?:\*/|\Z)
    | @namespace[^;]*+
    | (?P<lead>(?:@import|image-set\()\s*+)(?P<string>{_STRING})
    | \burl\(\s*+(?P<url>{_STRING}|(?:[^)\\]|\\.)*+)\s*+\)?
    | \\.  # an escaped quote, as in a class name, opens no string
    | {_STRING}""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|\r?\n|(.))")
_UNSAFE = re.compile(r"""["\\<\n\r\f]""")


def rewrite_css(css: str, rewrite: Rewriter) -> str:
    def replace(token: re.Match[str]) -> str:
        written = token["string"] or token["url"]
        reference = _value(written or "")
        if not reference or (address := rewrite(reference)) == reference:
            return token[0]
        quoted = '"' + _UNSAFE.sub(lambda unsafe: f"\\{ord(unsafe[0]):x} ", address) + '"'
        return token["lead"] + quoted if token["lead"] else f"url({quoted})"

    return _TOKEN.sub(replace, css)


def _value(written: str) -> str:
    if written.startswith(("'", '"')):
        written = written[1:].removesuffix(written[0])
    return _ESCAPE.sub(_unescaped, written).strip()


def _unescaped(escape: re.Match[str]) -> str:
    if not escape[1]:
        return escape[2] or ""
    code = int(escape[1], 16)
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code <= 0x10FFFF else "\ufffd"
