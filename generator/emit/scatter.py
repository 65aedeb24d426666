"""The scatters' headers and tests."""

from collections.abc import Sequence

from ..catalog.architectures import DEPENDENT_LAUNCH, VECTOR_ATOMICS
from ..catalog.types import TYPES, Type
from ..planning import Plan
from ..planning.scatter import Scatter
from .family import Family, code_for, expression_paths, includes, plain_tests
from .render import File
from .subjects import is_subject


def scatter_family(plan: Plan) -> Family:
    asked = (DEPENDENT_LAUNCH, VECTOR_ATOMICS)
    compiler = '"../../platform/compiler.cuh"'
    features = code_for("detail/scatter/dispatch", "detail::scattering", compiler, asked)
    family = Family("scatter", on_demand=[features])
    for type_, scatters in plan.scatter.items():
        used = [type_, *(each.element for each in scatters)]
        reducers = (reducer for each in scatters for reducer in each.reducers)
        own = ["api/scatter/scatter.cuh", *(f"reducer/{each.type.name}.cuh" for each in reducers)]
        own += expression_paths(scatters)
        # The calls bring the plain one.
        accumulators = {each.header for each in scatters} - {"plain"}
        context = {
            "type": type_,
            "scatters": scatters,
            "includes": includes(own, used),
            "accumulators": includes(
                (f"detail/scatter/accumulators/{name}.cuh" for name in accumulators), []
            ),
        }
        header = File(f"scatter/{type_.name}.cuh", "scatter/type.cuh", context)
        family.members.append((header, used))

    # A type shares kernels with its parts, so one file tests both and compiles those once.
    groups: dict[str, dict[Type, Sequence[Scatter]]] = {}
    for type_, scatters in plan.scatter.items():
        groups.setdefault(TYPES.get(type_.part, type_).name, {})[type_] = scatters
    for name, group in groups.items():
        context = {
            "group": {t: [v for v in each if not is_subject(v)] for t, each in group.items()},
            "subjects": [v for each in group.values() for v in each if is_subject(v)],
        }
        family.tests.append(File(f"scatter_{name}.cu", "tests/scatter.cu", context))
    family.tests += plain_tests(
        "harness/check_scatter.cpp",
        "harness/fold.cpp",
        "harness/scatter_folds.cpp",
        "harness/scatter_loads.cpp",
        "harness/scatter_plans.cu",
        "harness/scatter_reference.cpp",
        "harness/exact_reference.cpp",
        "harness/reference.cpp",
        "harness/inputs.cpp",
    )
    return family
