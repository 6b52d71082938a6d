"""The user's choices that affect results."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    senses: str = "default"
    senses_model: str | None = None  # the neural encoder's name or folder
    min_overlap: float = 0.0  # of the longer of two copies
    rewrites: bool = True
