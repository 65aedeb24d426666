"""What each family of headers gives the output."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..catalog.architectures import Feature
from ..catalog.expressions import Expression
from ..catalog.instructions import Instruction
from ..catalog.types import Type
from ..planning.records import Variant
from .render import File


@dataclass
class Family:
    name: str
    # The headers that NAME.cuh includes, each with the types that it uses.
    members: list[tuple[File, list[Type]]] = field(default_factory=list)
    # Further headers, which are written if one of those includes them.
    on_demand: list[File] = field(default_factory=list)
    tests: list[File] = field(default_factory=list)


def plain_header(path: str) -> File:
    return File(path, f"include/{path}")


def plain_tests(*paths: str) -> list[File]:
    return [File(path, f"tests/{path}") for path in paths]


def code_for(folder: str, inner: str, compiler_header: str, features: Iterable[Feature]) -> File:
    """The header by which host code in the namespace `inner` asks about `features`."""
    context = {"inner": inner, "compiler_header": compiler_header, "features": features}
    return File(f"{folder}/code_for.cuh", "code_for.cuh", context)


def type_path(type_: Type) -> str:
    return f"detail/types/{type_.name}.cuh"


def operations_path(type_: Type) -> str:
    """A type's name has no hyphen, so this is no type's own header."""
    return f"detail/types/{type_.name}-operations.cuh"


def expression_paths(variants: Iterable[Variant]) -> list[str]:
    return [operations_path(v.type) for v in variants if isinstance(v.operation, Expression)]


def instruction_path(instruction: Instruction) -> str:
    return f"detail/platform/instructions/{instruction.name}.cuh"


def includes(
    own: Iterable[str], types: Iterable[Type], instructions: Iterable[Instruction] = ()
) -> list[str]:
    """What a header one folder down includes. Packed types need nothing described."""
    described = (type_path(type_) for type_ in types if type_.kind != "packed")
    paths = {*own, *described, *map(instruction_path, instructions)}
    return sorted(f"../{path}" for path in paths)
