"""Every cell that a config asks for, with its algorithm."""

from dataclasses import dataclass

from .atomics import plan_atomic
from .catalog import BASIC_OPERATIONS, Type
from .cells import Cell
from .config import Config
from .reducers import plan_reducer


@dataclass(frozen=True)
class Plan:
    config: Config
    atomics: dict[Type, list[Cell]]
    reducers: dict[Type, list[Cell]]


def make_plan(config: Config) -> Plan:
    newest = max(config.architectures)
    return Plan(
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
