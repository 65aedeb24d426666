"""The reducers' headers and tests."""

from ..catalog.reducers import ARG_OPERATIONS, SUM_OPERATIONS
from ..catalog.types import Type
from ..planning import Plan
from ..planning.own_reducers import ByExpression, ByMembers
from ..planning.records import Variant
from ..planning.reducers import Reducer
from .family import Family, expression_paths, includes, plain_tests
from .render import File
from .subjects import is_subject


def reducer_family(plan: Plan) -> Family:
    family = Family("reducer")
    for type_, variants in plan.reducers.items():
        context = _context(type_, variants)
        header = File(f"reducer/{type_.name}.cuh", "reducer/type.cuh", context)
        family.members.append((header, [type_]))
        if not all(map(is_subject, variants)):
            family.tests.append(File(f"reducer_{type_.name}.cu", "tests/reducer.cu", context))
    every = (each for variants in plan.reducers.values() for each in variants)
    names = {each.operation.name for each in every if not is_subject(each)}
    checkers = ["reference", "inputs"]
    if names.difference(ARG_OPERATIONS, SUM_OPERATIONS):
        checkers += ["check_reducer"]
    if names.intersection(ARG_OPERATIONS):
        checkers += ["check_arg_cell"]
    if names.intersection(SUM_OPERATIONS):
        checkers += ["check_sums", "exact_reference"]
    family.tests += plain_tests(*(f"harness/{name}.cpp" for name in checkers))
    return family


def _context(type_: Type, variants: list[Variant]) -> dict[str, object]:
    built_in = [each for each in variants if not is_subject(each)]
    expressions = [each for each in variants if isinstance(each, ByExpression)]
    aggregates = [each for each in variants if isinstance(each, ByMembers)]
    names = [each.operation.name for each in built_in]
    arg_cells = [name for name in names if name in ARG_OPERATIONS]
    own = [f"buffer/{type_.name}.cuh", "api/reducer/block_reducer.cuh"]
    own += ["api/reducer/arg_cell.cuh"] * bool(arg_cells)
    own += [f"api/reducer/{name}.cuh" for name in names if name in SUM_OPERATIONS]
    own += expression_paths(variants) + ["detail/reducer/expression.cuh"] * bool(expressions)
    own += ["detail/reducer/aggregate.cuh"] * bool(aggregates)
    own += [f"reducer/{one.field.type.name}.cuh" for each in aggregates for one in each.members]
    return {
        "expressions": expressions,
        "aggregates": aggregates,
        "type": type_,
        "reducers": [each for each in variants if isinstance(each, Reducer)],
        "arg_cells": [each for each in built_in if each.operation.name in arg_cells],
        "sum_cells": [each for each in built_in if each.operation.name in SUM_OPERATIONS],
        "includes": includes(own, [type_], (i for each in variants for i in each.instructions)),
    }
