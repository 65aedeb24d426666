"""The benchmark's CSV, as ratios."""

import csv
from pathlib import Path

STANDARD = ("one", "bins", "zipf", "runs", "random", "dense")
EXTRA = ("few", "some", "channels", "end")
YARDSTICK = "atomic u32 add"


class Results:
    def __init__(self, path: Path) -> None:
        heading, *lines = path.read_text(encoding="utf-8").splitlines()
        self.machine = heading.removeprefix("# ")
        # Microseconds by cell, pattern and contender.
        self.times: dict[str, dict[str, dict[str, float]]] = {}
        for row in csv.DictReader(lines):
            race = self.times.setdefault(row["cell"], {}).setdefault(row["pattern"], {})
            race[row["contender"]] = float(row["microseconds"])

    def cells(self, prefix: str) -> list[str]:
        return [cell for cell in self.times if cell.startswith(prefix)]

    def ours(self, cell: str, pattern: str) -> float:
        return self.times[cell][pattern]["cusmith"]

    def peers(self, cell: str, pattern: str, peer: str = "") -> list[tuple[float, str]]:
        """Those whose names start with `peer`, fastest first."""
        race = self.times.get(cell, {}).get(pattern, {})
        names = (name for name in race if name.startswith(peer) and not name.startswith("cusmith"))
        return sorted((race[name], name) for name in names)

    def ratio(self, cell: str, pattern: str, peer: str = "") -> float:
        """Our speed over that of the fastest such peer."""
        return self.peers(cell, pattern, peer)[0][0] / self.ours(cell, pattern)

    def yardstick(self, pattern: str) -> float:
        """The time of atomicAdd on u32."""
        cell = YARDSTICK if pattern in STANDARD else "reducer u32 add"
        return self.times[cell][pattern]["built-in"]
