"""The operations that a config gives as C++, and what they add to each section."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..errors import Location
from .operations import Operation, atomic_operations
from .reducers import CELL_OPERATIONS, reducer_operations
from .scatter import scatter_operations
from .types import Type

# An aggregate's only operation.
MERGE = "merge"
BUILT_IN_OPERATIONS = {
    "atomics": atomic_operations,
    "reducers": reducer_operations,
    "scatter": scatter_operations,
}
# Format 1 lets a type that is `like` another have an atomic of its own by one of these names, and
# the built-in reducer beside it.
_SHARED_NAMES = ("absmax", "add_ftz", *CELL_OPERATIONS)


@dataclass(frozen=True)
class Expression(Operation):
    text: str = ""
    # The identity, as C++. Giving one promises that order and grouping don't matter.
    start: str = ""
    header: str = ""
    # For the generated tests: values as C++, and a comparison of `a` and `b`.
    samples: tuple[str, ...] = ()
    equal: str = ""
    at: Location = field(default_factory=Location, compare=False, repr=False)

    def serves(self, type_: Type, section: str) -> bool:
        if section == "atomics":
            return type_.is_word
        return bool(self.start) and (section == "scatter" or type_.is_cell)

    def hides_built_in(self, type_: Type, section: str) -> bool:
        shared = type_.custom and self.name in _SHARED_NAMES and not self.start
        return section == "atomics" or not shared


# A type's, by name.
Expressions = Mapping[str, Expression]


def offered(section: str, type_: Type, own: Expressions) -> list[str]:
    """What `all` means. A name that the config defines wins over a built-in one."""
    if type_.kind == "aggregate":
        return [MERGE] * (section != "atomics")
    hidden = [name for name, each in own.items() if each.hides_built_in(type_, section)]
    built_in = [name for name in BUILT_IN_OPERATIONS[section](type_) if name not in hidden]
    return built_in + [name for name, each in own.items() if each.serves(type_, section)]
