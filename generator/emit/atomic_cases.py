"""Chooses the cases that run the config's orders and scopes."""

from dataclasses import dataclass
from itertools import cycle, zip_longest

from ..catalog.operations import BASIC_OPERATIONS
from ..catalog.types import Type
from ..planning import Plan
from ..planning.atomic_algorithms import Retry
from ..planning.records import Atomic

_SENDING_AND_RECEIVING = (("release", "acquire"), ("seq_cst", "seq_cst"), ("acq_rel", "acq_rel"))


@dataclass(frozen=True)
class OptionCases:
    variant: Atomic
    # An order and a scope, of which one may be missing.
    options: list[tuple[str | None, str | None]]
    # The orders with which it sets a flag after a message, and with which that flag is awaited.
    messages: list[tuple[str, str]]
    # The same for fences around a relaxed flag, with the scope if it isn't the default.
    fences: list[tuple[str, str, str | None]]


def option_cases(plan: Plan) -> dict[Type, list[OptionCases]]:
    config = plan.config
    orders = [name for name in config.orders if name != "relaxed"]
    scopes = [name for name in config.scopes if name != "device"]
    options: list[tuple[str | None, str | None]] = list(zip_longest(orders, scopes))
    pairs = [pair for pair in _SENDING_AND_RECEIVING if set(pair) <= set(orders)]
    wide_scopes = [None, "system"] if "system" in scopes else [None]
    fences = [(*pair, scope) for pair, scope in zip(pairs, cycle(wide_scopes))]
    cases: dict[Type, list[OptionCases]] = {}
    for variant in _one_for_each_algorithm(plan) if options else ():
        # A flag is compared as bits, so it has no padding, and any GPU must be able to load it.
        flag = variant.type.like and variant.type.size <= 8
        messages = pairs if variant.operation.name == "exchange" else pairs[:1]
        fenced = flag and variant.operation.name == "exchange"
        found = OptionCases(variant, options, messages if flag else [], fences if fenced else [])
        fences = [] if fenced else fences
        cases.setdefault(variant.type, []).append(found)
    return cases


def _one_for_each_algorithm(plan: Plan) -> list[Atomic]:
    chosen: dict[tuple[object, ...], Atomic] = {}
    for type_, variants in plan.atomics.items():
        for variant in variants:
            name, step = variant.operation.name, variant.ladder[0]
            if plan.config.expression(type_, name) or name in ("load", "store", "compare_exchange"):
                continue
            if type_.kind == "pointer" or (name == "compare_and_swap" and not type_.like):
                continue
            settles = isinstance(step, Retry) and step.function.operation.settles
            algorithm = name if name in BASIC_OPERATIONS else type(step)
            # Cells of 4 and 8 bytes take the same paths.
            chosen.setdefault((algorithm, settles, 4 if type_.size == 8 else type_.size), variant)
    return list(chosen.values())
