"""Long patterns, written as a list."""

import re


def any_of(lines: str, before: str = "", after: str = "") -> re.Pattern[str]:
    """Each line is an alternative. One that opens with "~" goes on from the line above."""
    joined = "|".join(line.strip() for line in lines.strip().splitlines()).replace("|~", "")
    return re.compile(f"{before}(?:{joined}){after}")
