"""The benchmark's CSV, as times and ratios that carry their spread."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

OURS = "cusmith"
READ = "read"
# The read, which also rewrites the rows of the table that get an update.
LIMIT = "limit"
# The plain kernel with the widest atomic add.
PLAIN = "atomicAdd"
_FAILED = "# failed: "

# A work and a pattern.
Load = tuple[str, str]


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


def _rows(lines: Iterable[str]) -> Iterator[dict[str, str]]:
    """Runs can be joined end to end, each with its own line of column names."""
    columns: list[str] = []
    for fields in csv.reader(line for line in lines if line and not line.startswith("#")):
        if fields[:2] == ["work", "pattern"]:
            columns = fields
        else:
            yield dict(zip(columns, fields, strict=True))


class Results:
    def __init__(self, text: str) -> None:
        heading, *lines = text.splitlines()
        self.machine = heading.removeprefix("# ")
        self.failures = [line.removeprefix(_FAILED) for line in lines if line.startswith(_FAILED)]
        # Microseconds by work, pattern and contender. A wrong result's time counts for nothing.
        self.times: dict[str, dict[str, dict[str, Figure]]] = {}
        # A line of each load, for the columns that describe it.
        self.columns: dict[Load, dict[str, str]] = {}
        for row in _rows(lines):
            race = self.times.setdefault(row["work"], {}).setdefault(row["pattern"], {})
            self.columns[row["work"], row["pattern"]] = row
            if row.get("right") != "0":
                columns = ("microseconds", "lower_quartile", "upper_quartile")
                race[row["contender"]] = Figure(*(float(row[column]) for column in columns))

    def loads(self, works: Iterable[str]) -> list[Load]:
        return [(work, pattern) for work in works for pattern in self.times.get(work, {})]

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
            names = [name for name in names if not name.startswith((OURS, READ, LIMIT))]
        return min(names, key=race.__getitem__, default=None)

    def speed(self, work: str, pattern: str, peer: str = "", ours: str = OURS) -> Figure | None:
        """Our speed over that of the fastest such peer, if both ran."""
        race, name = self.race(work, pattern), self.fastest(work, pattern, peer)
        return race[name] / race[ours] if name and ours in race else None

    def time(self, work: str, pattern: str, over: str = READ, ours: str = OURS) -> Figure | None:
        """Our time over that of the fastest such contender, if both ran."""
        race, name = self.race(work, pattern), self.fastest(work, pattern, over)
        return race[ours] / race[name] if name and ours in race else None
