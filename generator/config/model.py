"""A valid config. Two files that mean the same give equal values."""

from dataclasses import dataclass, field
from pathlib import Path

from ..catalog.expressions import Expression
from ..catalog.types import Type
from ..errors import Location
from .shared_model import SharedMemory


@dataclass(frozen=True)
class Config:
    namespace: str
    architectures: tuple[int, ...]
    orders: tuple[str, ...]
    scopes: tuple[str, ...]
    # Each type's operations or alignments, in the catalog's order.
    atomics: dict[Type, tuple[str, ...]]
    reducers: dict[Type, tuple[str, ...]]
    scatter: dict[Type, tuple[str, ...]]
    buffers: dict[Type, tuple[int, ...]]
    shared_memory: SharedMemory | None
    # The config's own operations, by their type's name and their own.
    expressions: dict[str, dict[str, Expression]]
    # Whether atomics and reducers also work in host code.
    host: bool
    tests: bool
    # Where the tests find the user's headers.
    include_dirs: tuple[Path, ...]
    # A clang-format style: a file, or a built-in style's name.
    style: Path | str | None
    # Where `require: native` names each section, type and operation.
    must_be_native: dict[tuple[str, Type, str], Location] = field(compare=False, repr=False)

    def expression(self, type_: Type, name: str) -> Expression | None:
        return self.expressions.get(type_.name, {}).get(name)
