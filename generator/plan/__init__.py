"""Every cell that a config asks for, with its algorithm."""

from dataclasses import dataclass

from ..catalog.operations import BASIC_OPERATIONS
from ..catalog.types import Type
from ..config.model import Config
from ..errors import Problems
from .atomics import plan_atomic
from .records import Cell
from .reducers import plan_reducer


@dataclass(frozen=True)
class Plan:
    config: Config
    atomics: dict[Type, list[Cell]]
    reducers: dict[Type, list[Cell]]


def make_plan(config: Config, problems: Problems) -> Plan:
    newest = max(config.architectures)
    plan = Plan(
        config,
        atomics={
            type_: [plan_atomic(type_, name).up_to(newest) for name in (*BASIC_OPERATIONS, *names)]
            for type_, names in config.atomics.items()
        },
        reducers={
            type_: [plan_reducer(type_, name).up_to(newest) for name in names]
            for type_, names in config.reducers.items()
        },
    )
    _check_native(plan, problems)
    return plan


def _check_native(plan: Plan, problems: Problems) -> None:
    sections = {"atomics": plan.atomics, "reducers": plan.reducers}
    for (section, type_, name), at in plan.config.must_be_native.items():
        [variant] = (each for each in sections[section][type_] if each.operation == name)
        failing = [
            f"sm_{sm}"
            for sm in plan.config.architectures
            if variant.verdict(sm, "global").method not in ("hardware", "stand-in")
        ]
        if failing:
            wrong = f"{type_.name} {name} would loop on {', '.join(failing)}"
            problems.add(at, wrong, "remove `require: native`, or move it to another entry")
