"""The headers that every family builds on. Each is written only if something includes it."""

from collections.abc import Iterable, Iterator

from ..catalog.architectures import BANK_BYTES, DYNAMIC_ALIGNMENT, FEATURES, ORDERS, SCOPES
from ..catalog.instructions import INSTRUCTIONS, VECTOR_INSTRUCTIONS
from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS
from ..catalog.reducers import CELL_OPERATIONS
from ..catalog.scatter import SCATTER_ONLY
from ..catalog.types import TYPES, Type
from ..config.model import Config
from .atomics import built_in_call_header
from .custom_types import own_headers
from .family import instruction_path, type_path
from .host_side import has_host_atomics, host_headers
from .missing import absent_header, missing_headers
from .render import File


def foundation(config: Config, used: Iterable[Type]) -> Iterator[File]:
    facts = {"features": FEATURES, "bank_bytes": BANK_BYTES, "dynamic_alignment": DYNAMIC_ALIGNMENT}
    for name in ("features", "banks"):
        yield File(f"detail/platform/{name}.cuh", f"platform/{name}.cuh", facts)
    for bits in (8, 16, 32, 64):
        yield File(
            f"detail/platform/memory/u{bits}.cuh", "platform/word_memory.cuh", {"bits": bits}
        )
    yield from host_headers(config)
    for each in (*INSTRUCTIONS.values(), *VECTOR_INSTRUCTIONS.values()):
        source = f"platform/{'vector_' * each.vector}instruction.cuh"
        yield File(
            instruction_path(each), source, {"instruction": each, "host": has_host_atomics(config)}
        )

    tags = [operation.cpp for operation in OPERATIONS.values()]
    tags += [*BASIC_OPERATIONS, *CELL_OPERATIONS, *SCATTER_ONLY]
    yield File("op.cuh", "op.cuh", {"tags": tags})
    listed = {"orders": config.orders, "scopes": config.scopes}
    every = {"every_order": ORDERS, "every_scope": SCOPES}
    yield File("options.cuh", "options.cuh", listed | every)
    yield File("api/memory/packed_types.cuh", "buffer/packed_types.cuh", {})
    yield built_in_call_header()
    yield from missing_headers()
    yield absent_header(config)

    # Each type has a header there by its name, which can't have a hyphen.
    narrow = [type_ for type_ in TYPES.values() if type_.kind == "float" and type_.size < 4]
    yield File("detail/types/narrow-floats.cuh", "reducer/narrow_floats.cuh", {"narrow": narrow})
    described = [each for type_ in used for each in type_.with_held_types]
    for type_ in dict.fromkeys((*TYPES.values(), *described)):
        needed = _type_includes(type_)
        if not type_.custom:
            yield File(type_path(type_), "types/built_in.cuh", {"type": type_, "includes": needed})
        yield from own_headers(config, type_, needed)


def _type_includes(type_: Type) -> list[str]:
    names = ["type_of"]
    if type_.kind == "vector":
        names.append("vectors")
    elif type_.kind == "complex":
        names.append("complex")
    elif type_.kind in ("float", "pair"):
        names.append("small_floats" if TYPES[type_.part or type_.like].size < 4 else "floats")
    paths = sorted(f"../arithmetic/{name}.cuh" for name in names)
    paths += ["../platform/custom_types.cuh"] * bool(type_.custom)
    return paths + ["../platform/plain_char.cuh"] * ("char" in type_.spellings)
