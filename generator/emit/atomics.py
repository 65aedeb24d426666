"""The atomics' headers and tests."""

from collections.abc import Sequence

from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS, Operation, is_expression
from ..catalog.types import Type
from ..plan import Plan
from ..plan.records import Atomic
from .atomic_cases import option_cases
from .family import Family, includes, plain_tests
from .render import File


def atomic_family(plan: Plan) -> Family:
    family = Family("atomic")
    for type_, variants in plan.atomics.items():
        calls = custom_call_headers(type_, variants)
        family.on_demand += calls
        family.members.append((_header(type_, variants, calls), [type_]))
        context = {"type": type_, "variants": variants}
        family.tests.append(File(f"atomic_{type_.name}.cu", "tests/atomic.cu", context))
    if cases := option_cases(plan):
        family.tests.append(File("options.cu", "tests/options.cu", {"cases": cases}))
    family.tests += plain_tests(
        "harness/check_atomic.cpp", "harness/reference.cpp", "harness/inputs.cpp"
    )
    return family


def built_in_call_header() -> File:
    return _calls("operations", list(OPERATIONS.values()))


def custom_call_headers(type_: Type, variants: Sequence[Atomic]) -> list[File]:
    """The calls of the config's expressions, where the built-in calls don't serve."""
    own = [each.operation for each in variants if is_expression(type_, each.operation.name)]
    new = [each for each in own if each.name not in OPERATIONS]
    files = [_calls(f"custom_{each.name}", [each], new_tags=True) for each in new]
    # An expression always takes an operand, though the built-in of its name may not.
    namesakes = [each for each in own if each not in new]
    if unlike := [each for each in namesakes if OPERATIONS[each.name].parameter in ("", "index")]:
        files.append(_calls(f"only_{type_.name}", unlike, type_))
    return files


def _calls(
    name: str, operations: list[Operation], only: Type | None = None, new_tags: bool = False
) -> File:
    context = {"operations": operations, "type": only, "new_tags": new_tags}
    return File(f"api/atomic/{name}.cuh", "atomic/operations.cuh", context)


def _header(type_: Type, variants: list[Atomic], calls: list[File]) -> File:
    printed = [each for each in variants if each.operation.name not in BASIC_OPERATIONS]
    own = ["api/atomic/basic.cuh", "api/atomic/operations.cuh", "detail/atomic/hardware.cuh"]
    own += ["detail/atomic/parts.cuh"] * (type_.kind == "vector")
    own += [file.path for file in calls]
    context = {
        "type": type_,
        "variants": printed,
        "includes": includes(own, [type_], (i for each in printed for i in each.instructions)),
    }
    return File(f"atomic/{type_.name}.cuh", "atomic/type.cuh", context)
