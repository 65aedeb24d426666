"""`cusmith build`: compiles every library that calls of a config's scatters could need."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from ..catalog.reducers import ARG_OPERATIONS
from ..config.source import source_of
from ..errors import InputError
from .builds import plan_path, scatter_path, xla_path
from .compiler import architectures
from .frameworks import INDEX_TYPES
from .variants import ARRAY_KINDS, Form, Variant, config_of, variant_in

_INTEGERS = tuple(INDEX_TYPES.values())


def build_all(path: Path, chosen: list[int] | None) -> list[Path]:
    source = source_of(path)
    config = config_of(source)
    variants = [
        variant_in(source, type_, name)
        for type_, names in config.scatter.items()
        for name in names
        if (type_.custom or (type_.kind in ARRAY_KINDS and not type_.needs_int128))
        and (name not in ARG_OPERATIONS or config.expression(type_, name))
    ]
    if not variants:
        raise InputError(f"{path}: there is nothing to build; list an array's type under `scatter`")
    builds: list[Callable[[], Path]] = [xla_path] if find_spec("jax") else []
    for sm in sorted(set(chosen or architectures() or config.architectures)):
        builds += [
            partial(plan_path, each, sorts, sm) for each in _INTEGERS for sorts in (True, False)
        ]
        builds += [partial(scatter_path, v, form, sm) for v in variants for form in forms_of(v)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda build: build(), builds))


def forms_of(variant: Variant) -> Iterator[Form]:
    """`strided` is for PyTorch's operators, which have only built-in variants."""
    for grouping in (*_INTEGERS, "plan", *(() if variant.is_own else ("strided",))):
        if variant.takes_constants:
            yield Form(grouping, constant=True)
        if grouping == "strided":
            yield Form(grouping)
            continue
        for gather in ("", *(_INTEGERS if grouping == "plan" else (grouping,))):
            for weight in ("", *variant.weight_types):
                yield Form(grouping, False, gather, weight)
