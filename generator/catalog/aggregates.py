"""The structs that cusmith writes, whose fields each have their own operation."""

from dataclasses import dataclass

from .types import Custom, Type


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    operation: str
    # None for a single value, which is no array.
    count: int | None
    offset: int

    @property
    def end(self) -> int:
        return self.offset + self.type.size * (self.count or 1)


@dataclass(frozen=True)
class Aggregate(Custom):
    fields: tuple[Field, ...]

    @property
    def held_types(self) -> tuple[Type, ...]:
        return tuple(field.type for field in self.fields)


def fields_of(type_: Type) -> tuple[Field, ...]:
    return type_.custom.fields if isinstance(type_.custom, Aggregate) else ()
