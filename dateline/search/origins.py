"""A story's origin, how certain it is, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dateline.wording import Wording


@dataclass(frozen=True)
class Origin:
    certainty: str
    reason: str
    tied_urls: tuple[str, ...] = ()  # the origin's own among them
    credited_source: str | None = None

    @classmethod
    def of(cls, story: Mapping[str, Any]) -> "Origin":
        """From a row of `stories`."""
        is_tied = story["origin_certainty"] == "tied"
        tied = [story["origin_url"], *(story["tied_urls"] or ())] if is_tied else []
        return cls(
            story["origin_certainty"],
            story["origin_reason"],
            tuple(dict.fromkeys(tied)),
            story["credited_source"],
        )

    @property
    def is_known(self) -> bool:
        """Only then may the origin be shown as the first."""
        return self.certainty in ("certain", "likely")

    @property
    def has_rivals(self) -> bool:
        return self.reason != "only_copy"

    def why(self, wording: Wording) -> str:
        source = self.credited_source or wording.say("another_source")
        return wording.name("reason", self.reason).replace("{source}", source)
