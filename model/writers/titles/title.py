"""A finished title, and where it came from."""

from dataclasses import dataclass

from patchexplainer.model.context.style.titles import HouseStyle
from patchexplainer.model.records import TitleSource


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    source: TitleSource
    based_on: tuple[str, ...] = ()  # phrases for the reader


def credits(origin: str, style: HouseStyle) -> tuple[str, ...]:
    """What a title in house style is based on."""
    count = style.learned_from
    return (origin, f"style from {count} merged title{'s' * (count != 1)}") if count else (origin,)
