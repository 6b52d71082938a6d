"""Fetch times, in the forms that crawlers and dumps write them."""

import math
import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from email.utils import parsedate_to_datetime

from dateutil import parser

from udfs.ingest.entries import NO_VALUE, Refused

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# yyyymmdd[hh[mm[ss[mmm]]]]. As epoch numbers, these are all before 1977 or after 2032.
_DIGITS = re.compile(r"(199\d|20\d\d)(\d\d)(\d\d)(?:(\d\d)(?:(\d\d)(?:(\d\d)(\d{3})?)?)?)?")
_NUMBER = re.compile(r"\d{1,19}(\.\d+)?")
_ISO = re.compile(r"[\dW-]{7,10}([Tt _]\d.*)?")
_YEAR_FIRST = re.compile(r"(\d{4})[/.年-](\d\d?)[/.月-](\d\d?)日?")
_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4})(?!\d),?")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
# Only in a mail date do zone names have one meaning. Elsewhere, CST can be China or Chicago.
_MAIL_DATE = re.compile(
    r"(\w+,? )?\d\d?[ -][A-Z]{3}[ -]\d{2,4} \d\d?:\d\d(:\d\d)? (UT|[AECMP][SD]T)", re.IGNORECASE
)
# `+08:00`, `GMT+8`, and Go's `+0800 CST`.
_OFFSET = re.compile(
    r"(:\d\d(?:[.,]\d+)?(?: ?[AP]M)?) ?(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?\b(?: [A-Z]{3,5}\b)?",
    re.IGNORECASE,
)
# What JavaScript, Java and old servers write after a time.
_REMARK = re.compile(r" ?(\([^\d()]*\)|\[[\w/]+\]|; ?length=\d+)$")
_FIRST_WEB_YEAR = 1990
_FIRST_PRINTED_YEAR = 1800
# A time with no zone may be a local one, up to 14 hours ahead of UTC.
_CLOCK_LEEWAY = timedelta(days=1)


def past_fetch_time(value: object) -> datetime | None:
    try:
        found = fetch_time(value)
    except ValueError as error:
        raise Refused("bad_fetch_time", str(error)) from error
    if found and found > datetime.now(UTC) + _CLOCK_LEEWAY:
        raise Refused("bad_fetch_time", f"{value!r:.80} is in the future, so it is no fetch time.")
    return found


def published_time(value: object) -> str | None:
    """As ISO 8601, with a clock time and a zone only where `value` has them."""
    try:
        found = _parse(value)
        if found is None or found.replace(tzinfo=None) == _EPOCH.replace(tzinfo=None):
            return None
        if not _FIRST_PRINTED_YEAR <= found.year <= (datetime.now(UTC) + _CLOCK_LEEWAY).year:
            raise ValueError("The year cannot be right")
        if _NUMBER.fullmatch(str(value).strip()) and found.year == _EPOCH.year:
            raise ValueError("A year, or a spreadsheet's count of days, is no epoch number")
    except (ValueError, ArithmeticError) as error:
        detail = f"{value!r:.80} is not clearly a past date. Write it as ISO 8601 text."
        raise Refused("bad_published_time", detail) from error
    # Tables write a bare day as its midnight.
    return found.isoformat() if found.time() != datetime.min.time() else found.date().isoformat()


def fetch_time(value: object) -> datetime | None:
    """In UTC, which a time with no zone is taken to be in. Raises ValueError for a non-time."""
    try:
        found = _parse(value)
        if found is None:
            return None
        found = found.replace(tzinfo=UTC) if found.tzinfo is None else found.astimezone(UTC)
    except (ValueError, ArithmeticError) as error:
        raise _no_time(value) from error
    if found == _EPOCH:  # what many writers put for "unknown"
        return None
    if found.year < _FIRST_WEB_YEAR:
        raise _no_time(value)
    return found


def _no_time(value: object) -> ValueError:
    return ValueError(
        f"{value!r:.80} is not a fetch time, or not clearly one. "
        "Write it as a timestamp, ISO 8601 text, 14 digits or an epoch number."
    )


def _parse(value: object) -> datetime | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = " ".join((value.decode() if isinstance(value, bytes) else str(value)).split())
    if text.lower() in NO_VALUE or text == "0":
        return None
    if digits := _DIGITS.fullmatch(text):
        year, month, day, hour, minute, second, milli = map(int, digits.groups("0"))
        return datetime(year, month, day, hour, minute, second, milli * 1000)
    if _NUMBER.fullmatch(text):
        return _from_epoch(Decimal(text))
    if _MAIL_DATE.fullmatch(text):
        return parsedate_to_datetime(text)
    if year_last := _YEAR_LAST.match(text):
        month, day = sorted((int(year_last[1]), int(year_last[3])))
        if month == day or day > 12:  # otherwise the order of day and month is ambiguous
            text = f"{year_last[4]}-{month}-{day}{text[year_last.end() :]}"
    if day_part := _YEAR_FIRST.match(text):
        clock = text[day_part.end() :].translate(str.maketrans("时時分：", "::::", "秒"))
        text = "{}-{:0>2}-{:0>2}".format(*day_part.groups())
        text += f" {clock}".rstrip(": ") if clock[:1].isdigit() else clock.rstrip(":")
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if not day_part and not _MONTH_NAME.search(text) and not _ISO.fullmatch(text):
        raise ValueError("The order of day and month is not clear")
    return _from_words(text)


def _from_words(text: str) -> datetime:
    """dateutil makes up missing parts, drops zones that it does not know, and inverts `GMT+8`."""
    zone = None
    if offset := _OFFSET.search(text):
        clock, sign, hours, minutes = offset.groups("0")
        zone = timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
        text = text[: offset.start()] + clock + text[offset.end() :]
    if zone or "GMT" in text or "Z[" in text:
        text = _REMARK.sub("", text)
    one, other = (
        parser.parse(text, default=default, tzinfos=_only_utc)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if one != other:
        raise ValueError("The day, month or year is missing")
    return one.replace(tzinfo=zone)


def _only_utc(name: str | None, offset: int | None) -> None:
    if offset or (name and offset is None):
        raise ValueError("The zone is not clear")


def _from_epoch(number: Decimal) -> datetime:
    # The unit may be seconds down to nanoseconds. Only one of those gives a plausible year.
    while number >= 10**11:
        number /= 1000
    return _EPOCH + timedelta(microseconds=int(number * 10**6))
