"""What is wrong with the user's input, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

MAX_PROBLEMS = 200


class InputError(Exception):
    """Bad input. The message is complete, and the command exits with 2."""


@dataclass(frozen=True, order=True, slots=True)
class Location:
    line: int = 1
    column: int = 1


class Problems:
    """Collects a file's errors, so that they all come at once."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._found: dict[tuple[Location, str], None] = {}

    def add(self, at: Location, wrong: str, remedy: str) -> None:
        self._found[at, f"{wrong}; {remedy}"] = None
        if len(self._found) >= MAX_PROBLEMS:
            raise InputError(f"{self._error()}\n{self._file}: stopped after {MAX_PROBLEMS} errors")

    def fatal(self, at: Location, wrong: str, remedy: str) -> InputError:
        """The error to raise for a problem that nothing can be read past."""
        self.add(at, wrong, remedy)
        return self._error()

    def raise_any(self) -> None:
        if self._found:
            raise self._error()

    def _error(self) -> InputError:
        found = sorted(self._found, key=lambda problem: problem[0])
        return InputError("\n".join(f"{self._file}:{at.line}:{at.column}: {s}" for at, s in found))


def quoted(text: str) -> str:
    """The user's text for a message: short, on one line, with invisible characters spelt out."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def nearest(text: str, names: Iterable[str]) -> str:
    """The remedy for a name that is not one of `names`."""
    choices = list(names)
    if close := get_close_matches(text[:60].lower(), choices, n=1):
        return f"did you mean {close[0]!r}?"
    return "use one of " + ", ".join(choices[:40])
