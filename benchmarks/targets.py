"""The kinds of target, and the suite that holds them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

import summaries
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
    # Picks the loads that count, by their columns in the CSV.
    only: Callable[[dict[str, str]], bool] | None = None

    def ratio(self, results: Results, work: str, pattern: str) -> Figure | None:
        raise NotImplementedError

    def holds(self, ratio: float) -> bool:
        raise NotImplementedError

    def shown(self, figure: Figure) -> str:
        raise NotImplementedError

    def demand(self) -> str:
        raise NotImplementedError

    def patterns_of(self, results: Results, work: str) -> Sequence[str]:
        if self.patterns or work not in results.times:
            return self.patterns or ("",)
        ran = results.times[work]
        return [each for each in ran if not self.only or self.only(results.columns[work, each])]

    def figures(self, results: Results) -> dict[tuple[str, str], Figure | None]:
        """By work and pattern; None where a contender didn't run."""
        found: dict[tuple[str, str], Figure | None] = {}
        for work in self.works:
            patterns = self.patterns_of(results, work)
            ratios = {(work, each): self.ratio(results, work, each) for each in patterns}
            if self.averaged:
                ran = [ratio for ratio in ratios.values() if ratio]
                ratios = {(work, ""): mean(ran) if ran and len(ran) == len(ratios) else None}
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


@dataclass(frozen=True, kw_only=True)
class Relative(Time):
    """Our time over our own on another load, of the work `other`, is at most the bound."""

    # That load's pattern. Where this or `other` is empty, the two loads share it.
    other_pattern: str = ""

    def ratio(self, results: Results, work: str, pattern: str) -> Figure | None:
        ours = results.race(work, pattern).get(OURS)
        base = results.race(self.other or work, self.other_pattern or pattern).get(OURS)
        return ours / base if ours and base else None

    def demand(self) -> str:
        return f"time over that of {self.other or self.other_pattern} ≤ {self.bound:.3g}"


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
    # Gives the paragraphs and tables that follow the targets, from the works that ran and the
    # number of worst loads to show.
    summary: Callable[[Results, Sequence[str], int], list[str]] = summaries.beside_peers
    # Gives those that the full report adds.
    body: Callable[[Results, Sequence[str]], list[str]] = tables.races
