"""Fetch times, in the forms that crawlers and dumps write them."""

import math
import re
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from email.utils import parsedate_to_datetime

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NOTHING = {"", "0", "null", "none", "nan", "nat", "n/a", "na", "-", "\\n"}
# yyyymmdd[hhmm[ss[mmm]]]. Read as epoch numbers, none of these falls in the life of the web.
_DIGITS = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(?:(\d\d)(\d{3})?)?)?")
_NUMBER = re.compile(r"\d{1,19}(\.\d+)?")
_YEAR_FIRST = re.compile(r"(\d{4})[/.-](\d\d?)[/.-](\d\d?)")
_HTTP_DATE = re.compile(r"(\w+,? )?\d\d?[ -][A-Za-z]{3}[ -]\d{2,4} \d\d?:\d\d")
_FIRST_WEB_YEAR = 1990


def fetch_time(value: object) -> datetime | None:
    """In UTC, which a time with no zone is taken to be in. Raises ValueError for a non-time."""
    try:
        found = _parse(value)
        if found is None:
            return None
        found = found.replace(tzinfo=UTC) if found.tzinfo is None else found.astimezone(UTC)
    except (ValueError, OverflowError) as error:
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
    text = (value.decode("ascii") if isinstance(value, bytes) else str(value)).strip()
    if text.lower() in _NOTHING:
        return None
    if digits := _DIGITS.fullmatch(text):
        year, month, day, hour, minute, second, milli = map(int, digits.groups("0"))
        return datetime(year, month, day, hour, minute, second, milli * 1000)
    if _NUMBER.fullmatch(text):
        return _from_epoch(Decimal(text))
    if _HTTP_DATE.match(text):
        return parsedate_to_datetime(text)
    if day_part := _YEAR_FIRST.match(text):
        text = "{}-{:0>2}-{:0>2}".format(*day_part.groups()) + text[day_part.end() :]
    return datetime.fromisoformat(re.sub(r" ?(UTC|GMT|z)$", "Z", text))


def _from_epoch(number: Decimal) -> datetime:
    # Seconds, or a thousandth, millionth or billionth: only one of them gives a year of the web.
    while number >= 10**11:
        number /= 1000
    return _EPOCH + timedelta(microseconds=int(number * 10**6))
