"""What each variant becomes, and why."""

import textwrap
from dataclasses import asdict, dataclass

from ..config import synonyms
from ..planning import Plan
from ..planning.records import SPACES, Space, Verdict
from .query import Query, pick

_WIDTH = 100


@dataclass(frozen=True)
class Finding:
    family: str
    type: str
    operation: str
    architecture: int
    space: Space
    verdict: Verdict


def as_rows(findings: list[Finding]) -> list[dict[str, object]]:
    rows = [asdict(finding) for finding in findings]
    for row in rows:
        row |= row.pop("verdict")
    return rows


def as_text(findings: list[Finding], query: Query) -> str:
    if query.type and query.operation:
        return _reasons(findings)
    return _tables([finding for finding in findings if finding.space == (query.space or "global")])


def select(plan: Plan, query: Query) -> list[Finding]:
    architectures = plan.config.architectures
    if query.architecture:
        name = str(synonyms.architecture(query.architecture))
        known = [str(number) for number in architectures]
        architectures = (int(pick("--arch", query.architecture, name, known)),)
    variants = [
        (family, variant)
        for family, by_type in plan.families.items()
        for of_type in by_type.values()
        for variant in of_type
    ]
    if query.type:
        known = [variant.type.name for _, variant in variants]
        name = pick("--type", query.type, synonyms.type_name(query.type), known)
        variants = [(family, variant) for family, variant in variants if variant.type.name == name]
    if query.operation:
        known = [variant.operation.name for _, variant in variants]
        name = pick("--operation", query.operation, synonyms.operation_name(query.operation), known)
        variants = [
            (family, variant) for family, variant in variants if variant.operation.name == name
        ]
    return [
        Finding(
            family, variant.type.name, variant.operation.name, sm, space, variant.verdict(sm, space)
        )
        for family, variant in variants
        for space in ((query.space,) if query.space else SPACES)
        for sm in architectures
    ]


def _named(architectures: list[int]) -> str:
    return ", ".join(f"sm_{number}" for number in architectures)


def _reasons(findings: list[Finding]) -> str:
    groups: dict[tuple[str, Verdict], list[int]] = {}
    for finding in findings:
        title = f"{finding.family} {finding.type} {finding.operation}, {finding.space} memory"
        groups.setdefault((title, finding.verdict), []).append(finding.architecture)
    return "\n".join(
        f"{title}, {_named(architectures)}: {verdict.method}\n"
        + textwrap.indent(textwrap.fill(verdict.reason, _WIDTH - 2), "  ")
        for (title, verdict), architectures in groups.items()
    )


def _tables(findings: list[Finding]) -> str:
    """One table for all the architectures that agree."""
    grids: dict[tuple[str, int], dict[tuple[str, str], str]] = {}
    for finding in findings:
        grid = grids.setdefault((finding.family, finding.architecture), {})
        grid[finding.type, finding.operation] = finding.verdict.method
    tables: dict[tuple[str, str], list[int]] = {}
    for (family, architecture), grid in grids.items():
        tables.setdefault((family, _table(grid)), []).append(architecture)
    return "\n\n".join(
        f"{family}, {findings[0].space} memory, {_named(architectures)}\n\n{table}"
        for (family, table), architectures in tables.items()
    )


def _table(grid: dict[tuple[str, str], str]) -> str:
    types = list(dict.fromkeys(type_ for type_, _ in grid))
    rank = {name: index for index, name in enumerate(synonyms.ALL_OPERATIONS)}
    operations = sorted({name for _, name in grid}, key=lambda n: (rank.get(n, len(rank)), n))
    margin = max(map(len, operations)) + 2
    column = max(map(len, (*types, *grid.values()))) + 2
    fitting = max((_WIDTH - margin) // column, 1)
    blocks = []
    for start in range(0, len(types), fitting):
        shown = types[start : start + fitting]
        rows = [["", *shown]] + [
            [name, *(grid.get((type_, name), "-") for type_ in shown)]
            for name in operations
            if any((type_, name) in grid for type_ in shown)
        ]
        lines = (row[0].ljust(margin) + "".join(c.ljust(column) for c in row[1:]) for row in rows)
        blocks.append("\n".join(line.rstrip() for line in lines))
    return "\n\n".join(blocks)
