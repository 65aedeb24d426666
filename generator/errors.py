"""What is wrong with the user's input, and where."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

MAX_PROBLEMS = 200


class InputError(Exception):
    """Bad input. The message is complete, and the command exits with 2."""


class ConfigError(InputError):
    """A bad config. The message has a line for each mistake: its place, its cause and a remedy."""


class BuildError(RuntimeError):
    """Kernels that a call needs could not be compiled. The message says why."""


class Location(NamedTuple):
    line: int = 1
    column: int = 1
    # In a dict, which has no lines: the subscripts that lead there. `line` only orders them.
    path: str | None = None

    def __str__(self) -> str:
        return f"on line {self.line}" if self.path is None else f"at config{self.path}"

    def within(self, file: str) -> str:
        return f"{file}:{self.line}:{self.column}" if self.path is None else file + self.path


class Problems:
    """Collects a file's errors, so that they all come at once."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._found: dict[tuple[Location, str], None] = {}

    def add(self, at: Location, wrong: str, remedy: str) -> None:
        self._found[at, f"{wrong}; {remedy}"] = None
        if len(self._found) >= MAX_PROBLEMS:
            raise ConfigError(f"{self._error()}\n{self._file}: stopped after {MAX_PROBLEMS} errors")

    def fatal(self, at: Location, wrong: str, remedy: str) -> ConfigError:
        """The error to raise for a problem that nothing can be read past."""
        self.add(at, wrong, remedy)
        return self._error()

    def raise_any(self) -> None:
        if self._found:
            raise self._error()

    def _error(self) -> ConfigError:
        found = sorted(self._found, key=lambda problem: problem[0][:2])
        return ConfigError("\n".join(f"{at.within(self._file)}: {text}" for at, text in found))


def quoted(text: str) -> str:
    """The user's text for a message: short, on one line, with invisible characters spelt out."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def nearest(text: str, names: Iterable[str]) -> str:
    """The remedy for a name that is not one of `names`."""
    choices = list(names)
    if close := get_close_matches(text[:60].lower(), choices, n=1):
        return f"did you mean {close[0]!r}?"
    return "use one of " + ", ".join(choices[:40])
