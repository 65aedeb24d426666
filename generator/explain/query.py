"""What the user asks to have explained."""

from dataclasses import dataclass

from ..errors import InputError, nearest, quoted
from ..planning.records import Space


@dataclass(frozen=True)
class Query:
    type: str | None = None
    operation: str | None = None
    architecture: str | None = None
    space: Space | None = None
    tile: str | None = None


def pick(
    option: str, text: str, canonical: str | None, known: list[str], section: str = "atomics"
) -> str:
    by_lower_case = {name.lower(): name for name in known}
    if name := by_lower_case.get(text.lower()) or by_lower_case.get(canonical or ""):
        return name
    remedy = nearest(text, by_lower_case.values()) if known else f"add an entry under `{section}`"
    raise InputError(f"{option} {quoted(text)} is not in the config; {remedy}")
