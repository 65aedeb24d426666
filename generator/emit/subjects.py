"""The tests of the operations that a config defines: their laws, and each level against a fold."""

from ..catalog.aggregates import fields_of
from ..catalog.expressions import Expression
from ..catalog.operations import Operation
from ..catalog.types import Type
from ..config.types import in_order
from ..planning import Plan
from ..planning.own_reducers import element_reducer
from ..planning.records import Variant
from .family import operations_path, plain_tests, type_path
from .render import File


def is_subject(variant: Variant) -> bool:
    """Whether its reference is its own operation, folded one term at a time."""
    own = isinstance(variant.operation, Expression) and bool(variant.operation.start)
    return own or variant.type.kind == "aggregate"


def subject_path(type_: Type) -> str:
    return f"subjects/{type_.name}.cuh"


def subject_tests(plan: Plan) -> list[File]:
    levels: dict[Type, dict[str, list[Variant]]] = {}
    for family, by_type in plan.families.items():
        for type_, variants in by_type.items():
            if found := [each for each in variants if is_subject(each)]:
                levels.setdefault(type_, {})[family] = found
    files = []
    for type_ in in_order(levels):
        named = {each.operation.name: each.operation for v in levels[type_].values() for each in v}
        files.append(_subject(plan, type_, list(named.values())))
        context = {"type": type_, "operations": named.values(), "levels": levels[type_]}
        files.append(File(f"fold_{type_.name}.cu", "tests/fold.cu", context))
    harness = (f"harness/{name}.cpp" for name in ("check_fold", "fold", "inputs", "reference"))
    return files + plain_tests(*harness) if files else []


def _subject(plan: Plan, type_: Type, operations: list[Operation]) -> File:
    fields = [
        (field, element_reducer(plan.config, field.type, field.operation).operation)
        for field in fields_of(type_)
    ]
    own = [field.type for field, operation in fields if isinstance(operation, Expression)]
    headers = {f"reducer/{field.type.name}.cuh" for field, _ in fields}
    context = {
        "type": type_,
        "operations": operations,
        "fields": fields,
        "headers": sorted([*headers, type_path(type_) if fields else operations_path(type_)]),
        "subjects": sorted({each.name for each in own}),
    }
    return File(subject_path(type_), "tests/subject.cuh", context)
