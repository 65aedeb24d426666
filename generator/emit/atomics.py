"""The atomics' headers and tests."""

from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS, is_expression
from ..catalog.types import Type
from ..plan import Plan
from ..plan.records import Atomic
from .atomic_cases import option_cases
from .family import Family, includes, plain_tests
from .render import File


def atomic_family(plan: Plan) -> Family:
    family = Family("atomic")
    calls = {"operations": OPERATIONS.values(), "custom": False}
    family.on_demand.append(File("api/atomic/operations.cuh", "atomic/operations.cuh", calls))
    for type_, variants in plan.atomics.items():
        new = [each.operation for each in variants if _has_new_name(each)]
        for operation in new:
            calls = {"operations": [operation], "custom": True}
            family.on_demand.append(
                File(_calls_path(operation.name), "atomic/operations.cuh", calls)
            )
        header = _header(type_, variants, [_calls_path(operation.name) for operation in new])
        family.members.append((header, [type_]))
        context = {"type": type_, "variants": variants}
        family.tests.append(File(f"atomic_{type_.name}.cu", "tests/atomic.cu", context))
    if cases := option_cases(plan):
        family.tests.append(File("options.cu", "tests/options.cu", {"cases": cases}))
    family.tests += plain_tests(
        "harness/check_atomic.cpp", "harness/reference.cpp", "harness/inputs.cpp"
    )
    return family


def _calls_path(name: str) -> str:
    return f"api/atomic/custom_{name}.cuh"


def _has_new_name(variant: Atomic) -> bool:
    name = variant.operation.name
    return is_expression(variant.type, name) and name not in OPERATIONS


def _header(type_: Type, variants: list[Atomic], calls: list[str]) -> File:
    printed = [each for each in variants if each.operation.name not in BASIC_OPERATIONS]
    own = [
        "api/atomic/basic.cuh",
        "api/atomic/operations.cuh",
        "detail/atomic/hardware.cuh",
        *calls,
    ]
    context = {
        "type": type_,
        "variants": printed,
        # An expression always takes an operand, though the built-in of its name may not.
        "own_calls": [
            each.operation
            for each in printed
            if is_expression(type_, each.operation.name)
            and OPERATIONS.get(each.operation.name, each.operation).parameter in ("", "index")
        ],
        "includes": includes(own, [type_], (i for each in printed for i in each.instructions)),
    }
    return File(f"atomic/{type_.name}.cuh", "atomic/type.cuh", context)
