"""What scatter's suites share: the bound on any one load, and the summary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import tables
from results import LIMIT, OURS, PLAIN, Figure, Load, Results, mean
from summaries import figures
from targets import Time

# The automatic choice counts as right if it takes at most this many times the best method's time.
_CLOSE = 1.1


@dataclass(frozen=True)
class Allowance:
    """The time that a load may take, given the plain kernel's."""

    loads: str
    factor: float
    microseconds: float

    def after(self, plain: Figure) -> Figure:
        ends = (plain.value, plain.low, plain.high)
        return Figure(*(self.factor * end + self.microseconds for end in ends))


_TIGHT = Allowance("f32, f64 or integers", 1.05, 1)
_LOOSE = Allowance("narrow floats, or by exact_sum", 1.25, 10)


def _allowance(columns: dict[str, str]) -> Allowance | None:
    """None where no atomic add does the job."""
    if columns["operation"] not in ("add", "exact_sum") or columns["type"] == "u8":
        return None
    if columns["source"] == "halves":
        return None
    loose = columns["operation"] == "exact_sum" or columns["type"] in ("f16", "bf16")
    return _LOOSE if loose else _TIGHT


def share_of_allowance(results: Results, work: str, pattern: str) -> Figure | None:
    race = results.race(work, pattern)
    if OURS not in race or PLAIN not in race:
        return None
    allowance = _allowance(results.columns[work, pattern])
    return race[OURS] / allowance.after(race[PLAIN]) if allowance else None


@dataclass(frozen=True, kw_only=True)
class _WithinAllowance(Time):
    """Its works are the starts of works' names."""

    allowance: Allowance

    def figures(self, results: Results) -> dict[Load, Figure | None]:
        return {
            load: share_of_allowance(results, *load)
            for load in results.loads(results.works(*self.works))
            if _allowance(results.columns[load]) == self.allowance
        }

    def demand(self) -> str:
        allowed = f"{self.allowance.factor:g} times {PLAIN}'s + {self.allowance.microseconds:g} µs"
        return f"time over ({allowed}) ≤ 1"


def any_one_load(*starts: str) -> tuple[Time, ...]:
    """The targets for each load of the works that start so."""
    return tuple(
        _WithinAllowance(starts, 1, label=f"any one load of {each.loads}", allowance=each)
        for each in (_TIGHT, _LOOSE)
    )


def _mean(found: dict[Load, Figure]) -> Figure | None:
    return mean(list(found.values())) if found else None


def means(results: Results, groups: dict[str, list[Load]]) -> str:
    """A line for each named set of loads."""
    rows = []
    for name, loads in groups.items():
        speeds = figures(loads, lambda work, pattern: results.speed(work, pattern, PLAIN))
        limits = figures(loads, lambda work, pattern: results.time(work, pattern, LIMIT))
        scratch = max(int(results.columns[load]["scratch_bytes"]) for load in loads)
        rows.append(
            [
                name,
                str(len(loads)),
                tables.speed(_mean(speeds)),
                tables.speed(min(speeds.values(), default=None)),
                str(sum(speed.value < 1 for speed in speeds.values())) if speeds else "",
                tables.speed(_mean(figures(loads, results.speed))),
                tables.multiple(_mean(limits)),
                f"{scratch / 1e6:,.1f}",
            ]
        )
    heads = ["Loads", "Number", f"Mean speed over {PLAIN}", "Worst", "Behind on"]
    heads += ["Mean speed over the fastest peer", "Mean time over the limit", "Most scratch, MB"]
    return tables.table(heads, rows)


def _worst(results: Results, loads: Sequence[Load], count: int) -> list[str]:
    shares = figures(loads, lambda work, pattern: share_of_allowance(results, work, pattern))
    rows = [
        [
            *load,
            *(tables.microseconds(results.race(*load).get(name)) for name in (OURS, PLAIN, LIMIT)),
            tables.multiple(share),
        ]
        for load, share in list(reversed(shares.items()))[:count]
    ]
    heads = ["Work", "Pattern", f"{OURS}, µs", f"{PLAIN}, µs", f"{LIMIT}, µs", "Time over allowed"]
    return ["The worst:", tables.table(heads, rows, words=2)] if rows else []


def _choices(results: Results, loads: Sequence[Load], count: int) -> list[str]:
    """How far the automatic choice is from the best forced method, if any ran."""
    forced = f"{OURS} "
    losses = figures(loads, lambda work, pattern: results.time(work, pattern, forced))
    if not losses:
        return []
    rows = []
    for load, loss in list(reversed(losses.items()))[:count]:
        best = results.fastest(*load, forced) or ""
        times = (tables.microseconds(results.race(*load)[name]) for name in (OURS, best))
        rows.append([*load, best.removeprefix(forced), *times, tables.multiple(loss)])
    far = sum(loss.value > _CLOSE for loss in losses.values())
    heads = ["Work", "Pattern", "Best method", "Automatic, µs", "Best, µs", "Time over the best"]
    return [
        f"The automatic choice takes {tables.multiple(_mean(losses))} times the best forced "
        f"method's time in the mean, and over {_CLOSE} times on {far} of {len(losses)} loads:",
        tables.table(heads, rows, words=3),
    ]


def grouped(loads: Sequence[Load], name_of: Callable[[Load], str]) -> dict[str, list[Load]]:
    groups: dict[str, list[Load]] = {}
    for load in loads:
        groups.setdefault(name_of(load), []).append(load)
    return groups


def summary(results: Results, works: Sequence[str], worst: int) -> list[str]:
    """The means by group and operation, and the worst loads."""
    loads = results.loads(works)
    groups = grouped(
        loads, lambda load: f"{load[0].split()[0]} {results.columns[load]['operation']}"
    )
    return [
        means(results, groups),
        *_worst(results, loads, worst),
        *_choices(results, loads, worst),
    ]
