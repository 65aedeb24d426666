"""The benchmark's CSV, as times and ratios that carry their spread."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

OURS = "cusmith"
READ = "read"


@dataclass(frozen=True, order=True)
class Figure:
    """A median, between the ends of its spread."""

    value: float
    low: float
    high: float

    def __truediv__(self, other: "Figure") -> "Figure":
        return Figure(self.value / other.value, self.low / other.high, self.high / other.low)

    @property
    def spread(self) -> float:
        """How far the farther end lies, as a share of the value."""
        return max(self.high - self.value, self.value - self.low) / self.value


def mean(figures: Sequence[Figure]) -> Figure:
    return Figure(
        geometric_mean(each.value for each in figures),
        geometric_mean(each.low for each in figures),
        geometric_mean(each.high for each in figures),
    )


class Results:
    def __init__(self, text: str) -> None:
        heading, *lines = text.splitlines()
        self.machine = heading.removeprefix("# ")
        failed = "# failed: "
        self.failures = [line.removeprefix(failed) for line in lines if line.startswith(failed)]
        # Microseconds by work, pattern and contender.
        self.times: dict[str, dict[str, dict[str, Figure]]] = {}
        # Runs can be joined end to end, so the line of column names may repeat.
        rows = dict.fromkeys(line for line in lines if not line.startswith("#"))
        for row in csv.DictReader(rows):
            race = self.times.setdefault(row["work"], {}).setdefault(row["pattern"], {})
            columns = ("microseconds", "lower_quartile", "upper_quartile")
            race[row["contender"]] = Figure(*(float(row[column]) for column in columns))

    def works(self, *starts: str) -> list[str]:
        """The names of the work that ran and starts with one of these."""
        return [work for work in self.times if work.startswith(starts)]

    def race(self, work: str, pattern: str) -> dict[str, Figure]:
        return self.times.get(work, {}).get(pattern, {})

    def fastest(self, work: str, pattern: str, start: str = "") -> str | None:
        """The fastest contender whose name starts so; with no start, the fastest peer."""
        race = self.race(work, pattern)
        if start in race:
            return start
        names = [name for name in race if name.startswith(start)]
        if not start:
            names = [name for name in names if name != READ and not name.startswith(OURS)]
        return min(names, key=race.__getitem__, default=None)

    def speed(self, work: str, pattern: str, peer: str = "", ours: str = OURS) -> Figure | None:
        """Our speed over that of the fastest such peer, if both ran."""
        race, name = self.race(work, pattern), self.fastest(work, pattern, peer)
        return race[name] / race[ours] if name and ours in race else None

    def time(self, work: str, pattern: str, over: str = READ, ours: str = OURS) -> Figure | None:
        """Our time over that of the fastest such contender, if both ran."""
        race, name = self.race(work, pattern), self.fastest(work, pattern, over)
        return race[ours] / race[name] if name and ours in race else None
