"""The scatters' headers and tests."""

from collections.abc import Sequence

from ..catalog.types import TYPES, Type
from ..plan import Plan
from ..plan.records import Variant
from ..plan.scatter import Scatter
from .family import Family, includes, plain_tests
from .render import File


def scatter_family(plan: Plan) -> Family:
    family = Family("scatter")
    for type_, variants in plan.scatter.items():
        plain, exact = _by_route(variants)
        used = [type_, *(each.element for each in plain)]
        own = [f"reducer/{each.reducer.type.name}.cuh" for each in plain]
        own += ["detail/scatter/exact/variant.cuh"] * bool(exact)
        instructions = (instruction for each in variants for instruction in each.instructions)
        context = {
            "type": type_,
            "scatters": plain,
            "exact": exact,
            "includes": includes(["api/scatter/scatter.cuh", *own], used, instructions),
        }
        header = File(f"scatter/{type_.name}.cuh", "scatter/type.cuh", context)
        family.members.append((header, used))

    # A type shares kernels with its parts, so one file tests both and compiles those once.
    groups: dict[str, dict[Type, tuple[list[Scatter], list[Variant]]]] = {}
    for type_, variants in plan.scatter.items():
        groups.setdefault(TYPES.get(type_.part, type_).name, {})[type_] = _by_route(variants)
    for name, group in groups.items():
        family.tests.append(File(f"scatter_{name}.cu", "tests/scatter.cu", {"group": group}))
    family.tests += plain_tests(
        "harness/check_scatter.cpp",
        "harness/scatter_loads.cpp",
        "harness/scatter_reference.cpp",
        "harness/exact_reference.cpp",
        "harness/reference.cpp",
        "harness/inputs.cpp",
    )
    return family


def _by_route(variants: Sequence[Variant]) -> tuple[list[Scatter], list[Variant]]:
    """Those that stand on a reducer, and the exact sum if there is one."""
    plain = [each for each in variants if isinstance(each, Scatter)]
    return plain, [each for each in variants if not isinstance(each, Scatter)]
