"""The atomics' headers and tests."""

from collections.abc import Iterator, Sequence

from ..catalog.expressions import Expression
from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS, Operation
from ..catalog.reducers import CELL_OPERATIONS
from ..catalog.scatter import SCATTER_ONLY
from ..catalog.types import Type
from ..planning import Plan
from ..planning import atomic_algorithms as algorithms
from ..planning.records import Atomic, Ladder
from .atomic_cases import option_cases
from .family import Family, expression_paths, includes, plain_header, plain_tests
from .render import File

# Where each algorithm is, besides those that every atomic has.
_HEADERS = {
    algorithms.KeepingSubnormals: "atomic/flushing",
    algorithms.AndByMin: "atomic/logical",
    algorithms.OrByMin: "atomic/logical",
    algorithms.XorByInc: "atomic/logical",
    algorithms.Retry: "atomic/by_function",
    algorithms.Extreme: "atomic/extremes",
}


def atomic_family(plan: Plan) -> Family:
    family = Family("atomic")
    for type_, variants in plan.atomics.items():
        calls = custom_call_headers(type_, variants)
        family.on_demand += calls
        family.members.append((_header(type_, variants, calls), [type_]))
        context = {"type": type_, "variants": variants, "own": expression_paths(variants)}
        family.tests.append(File(f"atomic_{type_.name}.cu", "tests/atomic.cu", context))
    if cases := option_cases(plan):
        family.tests.append(File("options.cu", "tests/options.cu", {"cases": cases}))
    family.tests += plain_tests(
        "harness/check_atomic.cpp", "harness/reference.cpp", "harness/inputs.cpp"
    )
    return family


def appender_family(plan: Plan) -> Family:
    """A block_appender needs an atomic add for its size."""
    family = Family("appender")
    for type_, variants in plan.atomics.items():
        adds = any(each.operation == OPERATIONS["add"] for each in variants)
        if adds and type_.name in ("u32", "u64"):
            header = _header(type_, variants, custom_call_headers(type_, variants))
            family.members.append((header, [type_]))
    if sizes := [types[0] for _, types in family.members]:
        family.members.append((plain_header("api/atomic/block_appender.cuh"), []))
        family.tests.append(File("appender.cu", "tests/appender.cu", {"sizes": sizes}))
    return family


def built_in_call_header() -> File:
    """Every output declares them all, so those with an operand share a macro, a line for each."""
    others = [each for each in OPERATIONS.values() if not each.parameter]
    return _calls(
        "operations", others, listed=[each for each in OPERATIONS.values() if each.parameter]
    )


def custom_call_headers(type_: Type, variants: Sequence[Atomic]) -> list[File]:
    """The calls of the config's expressions, where the built-in calls don't serve."""
    own = [each.operation for each in variants if isinstance(each.operation, Expression)]
    new = [each for each in own if each.name not in OPERATIONS]
    tagged = (*CELL_OPERATIONS, *SCATTER_ONLY)
    files = [_calls(f"custom_{op.name}", [op], new_tags=op.name not in tagged) for op in new]
    # An expression always takes an operand, though the built-in of its name may not.
    namesakes = [each for each in own if each not in new]
    if unlike := [each for each in namesakes if OPERATIONS[each.name].parameter in ("", "index")]:
        files.append(_calls(f"only_{type_.name}", unlike, type_))
    return files


def _calls(
    name: str,
    operations: Sequence[Operation],
    only: Type | None = None,
    new_tags: bool = False,
    listed: Sequence[Operation] = (),
) -> File:
    context = {"operations": operations, "type": only, "new_tags": new_tags, "listed": listed}
    return File(f"api/atomic/{name}.cuh", "atomic/operations.cuh", context)


def _header(type_: Type, variants: list[Atomic], calls: list[File]) -> File:
    printed = [each for each in variants if each.operation.name not in BASIC_OPERATIONS]
    own = ["api/atomic/basic.cuh", "api/atomic/operations.cuh", *(file.path for file in calls)]
    own += expression_paths(variants)
    own += [f"detail/{name}.cuh" for name in _details(type_, printed)]
    context = {
        "type": type_,
        "variants": printed,
        "includes": includes(own, [type_], (i for each in printed for i in each.instructions)),
    }
    return File(f"atomic/{type_.name}.cuh", "atomic/type.cuh", context)


def _details(type_: Type, variants: list[Atomic]) -> Iterator[str]:
    """The headers in detail/ that this type's atomics need, and that another's may not."""
    steps = [step for each in variants for step in _steps(each.ladder)]
    yield from (path for kind, path in _HEADERS.items() if any(isinstance(s, kind) for s in steps))
    if type_.size < 4:
        yield "atomic/narrow"
    if type_.is_word:
        yield f"platform/memory/u{type_.width}"
    if type_.kind == "vector":
        yield "atomic/parts"
    if type_.kind == "pointer" or any(each.operation.parameter == "index" for each in variants):
        yield "atomic/counts"
    if not type_.like:
        yield "atomic/padded"
    loops = any(isinstance(step, algorithms.Retry) for step in steps)
    computes = loops or any(each.operand_from for each in variants)
    if computes and type_.kind in ("bool", "integer", "pointer"):
        yield "arithmetic/integers"


def _steps(ladder: Ladder) -> Ladder:
    last = ladder[-1]
    return (*ladder, *last.part_ladder) if isinstance(last, algorithms.EachPart) else ladder
