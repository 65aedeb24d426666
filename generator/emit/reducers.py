"""The reducers' headers and tests."""

from ..catalog.reducers import ARG_OPERATIONS, SUM_OPERATIONS
from ..catalog.types import Type
from ..plan import Plan
from ..plan.records import Variant
from ..plan.reducers import Reducer
from .family import Family, includes, plain_tests
from .render import File


def reducer_family(plan: Plan) -> Family:
    family = Family("reducer")
    for type_, variants in plan.reducers.items():
        context = _context(type_, variants)
        header = File(f"reducer/{type_.name}.cuh", "reducer/type.cuh", context)
        family.members.append((header, [type_]))
        family.tests.append(File(f"reducer_{type_.name}.cu", "tests/reducer.cu", context))
    names = {each.operation.name for variants in plan.reducers.values() for each in variants}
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
    names = [each.operation.name for each in variants]
    arg_cells = [name for name in names if name in ARG_OPERATIONS]
    own = [f"buffer/{type_.name}.cuh", "api/reducer/block_reducer.cuh"]
    own += ["api/reducer/arg_cell.cuh"] * bool(arg_cells)
    own += [f"api/reducer/{name}.cuh" for name in names if name in SUM_OPERATIONS]
    return {
        "type": type_,
        "reducers": [each for each in variants if isinstance(each, Reducer)],
        "arg_cells": [each for each in variants if each.operation.name in arg_cells],
        "sum_cells": [each for each in variants if each.operation.name in SUM_OPERATIONS],
        "includes": includes(own, [type_], (i for each in variants for i in each.instructions)),
    }
