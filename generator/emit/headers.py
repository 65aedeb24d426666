"""Which headers a plan gives, and what each one's template prints.

A type's header depends on no other type, so adding one to the config recompiles nothing else.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..catalog.architectures import BANK_BYTES
from ..catalog.instructions import Instruction
from ..catalog.operations import ARG_OPERATIONS, BASIC_OPERATIONS, EXACT_SUM, OPERATIONS, Operation
from ..catalog.types import Type
from ..config.shared_model import Layout
from ..plan import Plan
from ..plan.records import Cell, arithmetic, arithmetic_header, operand_type
from ..plan.reducers import identity, merge_function
from .render import File


@dataclass(frozen=True)
class Spelling:
    cpp: str
    operand: str
    # For `#if`: plain char belongs to i8 or u8, by the platform.
    condition: str


def spellings(type_: Type) -> list[Spelling]:
    char = f"{'!' if type_.signed else ''}defined(__CHAR_UNSIGNED__)"
    return [
        Spelling(cpp, operand_type(type_, cpp), char if cpp == "char" else "")
        for cpp in type_.spellings
    ]


def operation_of(cell: Cell) -> Operation:
    """The catalog's row, or one like it for a custom operation, which always takes an operand."""
    own = cell.type.custom and cell.operation in dict(cell.type.custom.expressions)
    return Operation(cell.operation, ()) if own else OPERATIONS[cell.operation]


def header_files(plan: Plan) -> Iterator[File]:
    """Their paths are below the include folder."""
    config = plan.config
    shared = config.shared_memory
    families: dict[str, dict[str, list[Type]]] = {}

    def member(family: str, path: str, types: list[Type]) -> str:
        families.setdefault(family, {})[path] = types
        return path

    for type_, cells in plan.atomics.items():
        yield _atomic(member("atomic", f"atomic/{type_.name}.cuh", [type_]), type_, cells)
    for type_, cells in plan.reducers.items():
        yield _reducer(member("reducer", f"reducer/{type_.name}.cuh", [type_]), type_, cells)
    for type_, alignments in config.buffers.items():
        yield _buffer(member("buffer", f"buffer/{type_.name}.cuh", [type_]), type_, alignments)
    if config.buffers:
        member("buffer", "copy.cuh", [])
    if shared:
        member("shared", "copy.cuh", [])
        member("shared", "detail/shared.cuh", [])
        for type_ in shared.types:
            yield _tile(member("shared", f"shared/{type_.name}.cuh", [type_]), type_)
        for layout in shared.layouts:
            types = [region.type for region in layout.regions]
            yield _layout(member("shared", f"layout/{layout.name}.cuh", types), layout, types)

    for family, members in families.items():
        includes = {path: _nvrtc_condition(types) for path, types in members.items()}
        yield File(f"{family}.cuh", "umbrella.cuh", {"includes": includes})
    everything = [f"{family}.cuh" for family in families]
    yield File("all.cuh", "umbrella.cuh", {"includes": dict.fromkeys(everything, "")})
    if plan.atomics:
        yield File("options.cuh", "options.cuh", {"orders": config.orders, "scopes": config.scopes})

    cells = [cell for row in (*plan.atomics.values(), *plan.reducers.values()) for cell in row]
    yield from map(_instruction, {each: None for cell in cells for each in cell.instructions})
    used = {type_: None for family in families.values() for row in family.values() for type_ in row}
    yield from (_custom(type_) for type_ in used if type_.custom)


def _nvrtc_condition(types: list[Type]) -> str:
    """NVRTC lacks some types unless asked, which shouldn't stop it from using the others."""
    headers = sorted({type_.header for type_ in types} - {"", "vector_types.h"})
    parts = [f"(!defined(__CUDACC_RTC__) || __has_include(<{header}>))" for header in headers]
    if any(type_.like in ("i128", "u128") for type_ in types):
        parts.append("CUSMITH_HAS_INT128")
    return parts[0].removeprefix("(").removesuffix(")") if len(parts) == 1 else " && ".join(parts)


def _includes(
    types: Iterable[Type], own: Iterable[str], cells: Iterable[Cell] = ()
) -> dict[str, object]:
    types = list(types)
    paths = {f"../{path}" for path in own}
    paths |= {f"../detail/types/{type_.name}.cuh" for type_ in types if type_.custom}
    paths |= {f"../detail/instructions/{i.name}.cuh" for cell in cells for i in cell.instructions}
    toolkit = {type_.header for type_ in types} - {""}
    return {
        "toolkit_includes": sorted(toolkit - {"vector_types.h"}),
        # CUDA compilers have the vector types built in, and NVRTC has no such file.
        "vector_types": "vector_types.h" in toolkit,
        "own_includes": sorted(paths),
    }


def _atomic(path: str, type_: Type, cells: list[Cell]) -> File:
    own = [
        "options.cuh",
        "detail/cell.cuh",
        "detail/hardware.cuh",
        f"detail/{arithmetic_header(type_)}",
    ]
    context = {
        "type": type_,
        "spellings": spellings(type_),
        "cells": [(c, operation_of(c)) for c in cells if c.operation not in BASIC_OPERATIONS],
    }
    return File(path, "atomic.cuh", context | _includes([type_], own, cells))


def _reducer(path: str, type_: Type, cells: list[Cell]) -> File:
    reductions = [cell for cell in cells if cell.operation in OPERATIONS]
    arg_cells = [cell.operation for cell in cells if cell.operation in ARG_OPERATIONS]
    exact_sum = any(cell.operation == EXACT_SUM for cell in cells)
    own = [f"buffer/{type_.name}.cuh", "detail/reducer.cuh", f"detail/{arithmetic_header(type_)}"]
    own += ["detail/arg_cell.cuh"] * bool(arg_cells) + ["detail/exact_sum.cuh"] * exact_sum
    context = {
        "type": type_,
        "spellings": spellings(type_),
        "word": f"u{type_.size * 8}",
        "arithmetic": arithmetic(type_),
        "reductions": [
            {
                "cell": cell,
                "tag": OPERATIONS[cell.operation].cpp,
                "merge": merge_function(type_, cell.operation),
                "identity": _literal(identity(type_, cell.operation), type_.size),
            }
            for cell in reductions
        ],
        "arg_cells": {name: str(name == "arg_max").lower() for name in arg_cells},
        "exact_sum": exact_sum,
    }
    return File(path, "reducer.cuh", context | _includes([type_], own, cells))


def _literal(bits: int, size: int) -> str:
    return f"join({bits % (1 << 64):#x}, {bits >> 64:#x})" if size == 16 else f"{bits:#x}"


def _buffer(path: str, type_: Type, alignments: tuple[int, ...]) -> File:
    packed = type_.kind == "packed"
    context = {
        "type": type_,
        "spellings": spellings(type_),
        "alignments": alignments,
        "base": "packed_buffer" if packed else "buffer",
    }
    own = ["detail/packed.cuh" if packed else "detail/buffer.cuh"]
    return File(path, "buffer.cuh", context | _includes([type_], own))


def _tile(path: str, type_: Type) -> File:
    context = {"type": type_, "spellings": spellings(type_), "unit": max(type_.size, BANK_BYTES)}
    own = ["detail/shared.cuh", "detail/tile.cuh"]
    return File(path, "tile.cuh", context | _includes([type_], own))


def _layout(path: str, layout: Layout, types: list[Type]) -> File:
    return File(path, "layout.cuh", {"layout": layout} | _includes(types, ["detail/layout.cuh"]))


def _instruction(instruction: Instruction) -> File:
    path = f"detail/instructions/{instruction.name}.cuh"
    if not instruction.result:
        return File(path, "vector_instruction.cuh", {"instruction": instruction})
    owner = instruction.result.partition("::")[0]
    floats = "floats.cuh" if owner in ("f32", "f64") else "small_floats.cuh"
    context = {
        "instruction": instruction,
        "arithmetic_header": "integers.cuh" if owner.startswith("integer") else floats,
        "word": f"u{instruction.size * 8}",
        "register": "l" if instruction.size == 8 else "r",
        "spaces": "CUSMITH_PTX_GLOBAL" if instruction.global_only else "CUSMITH_PTX_ANYWHERE",
    }
    return File(path, "instruction.cuh", context)


def _custom(type_: Type) -> File:
    assert type_.custom
    # A comment or a directive at an expression's end would swallow the semicolon.
    statements = {
        name: f"{text}\n    ;" if "//" in text or "#" in text else f"{text};"
        for name, text in type_.custom.expressions
    }
    context = {"type": type_, "header": type_.custom.header, "statements": statements}
    return File(f"detail/types/{type_.name}.cuh", "custom_type.cuh", context)
