"""From a `Config` to records that say what each variant becomes. No C++ is written here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..catalog.operations import basic_operations
from ..catalog.types import Type
from ..config.model import Config
from ..errors import Problems
from .atomics import plan_atomic
from .implied import with_implied
from .own_reducers import plan_reducer
from .records import Atomic, Variant
from .scatter import Scatter, plan_scatter
from .shared import SharedPlan, plan_shared


@dataclass(frozen=True)
class Plan:
    config: Config
    atomics: dict[Type, list[Atomic]]
    reducers: dict[Type, list[Variant]]
    scatter: dict[Type, list[Scatter]]
    shared: SharedPlan | None

    @property
    def families(self) -> dict[str, Mapping[Type, Sequence[Variant]]]:
        return {"atomic": self.atomics, "reducer": self.reducers, "scatter": self.scatter}


def make_plan(config: Config, problems: Problems) -> Plan:
    config = with_implied(config, problems)
    newest = max(config.architectures)
    plan = Plan(
        config,
        atomics={
            type_: [
                plan_atomic(type_, name, newest, config.expression(type_, name))
                for name in (*basic_operations(type_), *names)
            ]
            for type_, names in config.atomics.items()
        },
        reducers={
            type_: [plan_reducer(config, type_, name) for name in names]
            for type_, names in config.reducers.items()
        },
        scatter={
            type_: [plan_scatter(config, type_, name) for name in names]
            for type_, names in config.scatter.items()
        },
        shared=plan_shared(config, problems),
    )
    _check_native(plan, problems)
    return plan


def _check_native(plan: Plan, problems: Problems) -> None:
    for (section, type_, name), at in plan.config.must_be_native.items():
        variants = plan.families[section.removesuffix("s")][type_]
        [variant] = (each for each in variants if each.operation.name == name)
        failing = [
            f"sm_{sm}"
            for sm in plan.config.architectures
            if variant.verdict(sm, "global").method not in ("hardware", "stand-in")
        ]
        if failing:
            wrong = f"{type_.name} {name} would loop on {', '.join(failing)}"
            problems.add(at, wrong, "remove `require: native`, or move it to another entry")
