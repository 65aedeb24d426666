"""The two kinds of target, and the suite that holds them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

import tables
from results import OURS, READ, Figure, Results, mean


@dataclass(frozen=True)
class Target:
    works: tuple[str, ...]
    bound: float
    # Empty for every pattern that the work ran on.
    patterns: tuple[str, ...] = ()
    # The start of the other contender's name. Empty means the fastest peer for a Speed, and the
    # read for a Time.
    other: str = ""
    _: KW_ONLY
    ours: str = OURS
    # The patterns' geometric mean counts, not their worst.
    averaged: bool = False
    # What to call the works, where they are too many to list.
    label: str = ""

    def ratio(self, results: Results, work: str, pattern: str) -> Figure | None:
        raise NotImplementedError

    def holds(self, ratio: float) -> bool:
        raise NotImplementedError

    def shown(self, figure: Figure) -> str:
        raise NotImplementedError

    def demand(self) -> str:
        raise NotImplementedError

    def figures(self, results: Results) -> dict[tuple[str, str], Figure | None]:
        """By work and pattern; None where a contender didn't run."""
        found: dict[tuple[str, str], Figure | None] = {}
        for work in self.works:
            patterns = self.patterns or tuple(results.times.get(work, ("",)))
            ratios = {(work, each): self.ratio(results, work, each) for each in patterns}
            if self.averaged:
                ran = [ratio for ratio in ratios.values() if ratio]
                ratios = {(work, ""): mean(ran) if len(ran) == len(ratios) else None}
            found |= ratios
        return found

    def outcome(self, results: Results) -> str:
        figures = self.figures(results)
        ran = {race: figure for race, figure in figures.items() if figure}
        missed = [race for race, figure in ran.items() if not self.holds(figure.value)]
        if not ran:
            return "not run"
        if missed:
            return f"**missed**{self._where(missed, len(figures))}"
        if len(ran) < len(figures):
            return f"only {len(ran)} of {len(figures)} run"
        clear = all(self.holds(each.low) and self.holds(each.high) for each in ran.values())
        return "met" if clear else "met, within the spread"

    def measured(self, results: Results) -> str:
        ran = sorted(figure for figure in self.figures(results).values() if figure)
        return " to ".join(dict.fromkeys(map(self.shown, ran[:1] + ran[-1:])))

    def _where(self, missed: Sequence[tuple[str, str]], races: int) -> str:
        if len(missed) == races:
            return ""
        if len(missed) > 4:
            return f" in {len(missed)} of {races}"
        several = len(self.works) > 1
        return ": " + "; ".join(
            (f"{work} on {each}" if several else each) if each else work for work, each in missed
        )


class Speed(Target):
    """Our speed over a peer's is at least the bound."""

    def ratio(self, results: Results, work: str, pattern: str) -> Figure | None:
        return results.speed(work, pattern, self.other, self.ours)

    def holds(self, ratio: float) -> bool:
        return ratio >= self.bound

    def shown(self, figure: Figure) -> str:
        return tables.speed(figure)

    def demand(self) -> str:
        return f"speed over {self.other or 'the fastest peer'} ≥ {self.bound:.3g}"


class Time(Target):
    """Our time over a contender's is at most the bound."""

    def ratio(self, results: Results, work: str, pattern: str) -> Figure | None:
        return results.time(work, pattern, self.other or READ, self.ours)

    def holds(self, ratio: float) -> bool:
        return ratio <= self.bound

    def shown(self, figure: Figure) -> str:
        return tables.multiple(figure)

    def demand(self) -> str:
        return f"time over {self.other or 'the read'} ≤ {self.bound:.3g}"


@dataclass(frozen=True)
class Suite:
    """A section of the report. Each module in suites/ has one, named SUITE."""

    title: str
    # Sections are printed by rising order.
    order: int
    # How the names of its works start.
    starts: tuple[str, ...]
    about: str = ""
    targets: tuple[Target, ...] = ()
    # Gives the paragraphs and tables that follow the targets, from the works that ran.
    body: Callable[[Results, Sequence[str]], list[str]] = tables.races
