"""Gives each library's path in the cache, and compiles it if it isn't there."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ..api import headers_of, plan_of
from ..config.source import Source
from ..errors import BuildError
from ..output import cache
from ..places import TEMPLATES
from .compiler import compile_library
from .variants import Form, Variant, built_in_variant, config_of

_FILE = "library.so"


def scatter_path(variant: Variant, form: Form, sm: int) -> Path:
    folders = _include_folders(variant.source) if variant.is_own else []
    own = _own_headers(variant.source, folders) if variant.is_own else {}

    def build() -> bytes:
        from ..emit.interface import MAIN, scatter_sources

        plan = plan_of(variant.source)
        [scatter] = (
            each
            for scatters in plan.scatter.values()
            for each in scatters
            if (each.type.name, each.operation.name) == (variant.type, variant.operation)
        )
        files = headers_of(plan) | scatter_sources(plan.config.namespace, scatter, form)
        what = f"the scatter {variant.type} {variant.operation} {form}"
        return compile_library(what, files, MAIN, sm, folders)

    return _cached((variant.source.key, variant.type, variant.operation, form, sm, own), build)


def plan_path(integer: str, sorts: bool, sm: int) -> Path:
    def build() -> bytes:
        from ..emit.interface import MAIN, plan_sources

        plan = plan_of(built_in_variant("u32", "add").source)
        files = headers_of(plan) | plan_sources(plan.config.namespace, integer, sorts)
        what = f"plans from {integer} {'indices' if sorts else 'offsets'}"
        return compile_library(what, files, MAIN, sm)

    return _cached(("plan", integer, sorts, sm), build)


def xla_path() -> Path:
    import jax

    def build() -> bytes:
        folder = TEMPLATES / "runtime/interface"
        files = {name: (folder / name).read_text("utf-8") for name in ("xla.cpp", "call.hpp")}
        headers = Path(jax.ffi.include_dir())
        return compile_library("the handler for JAX", files, "xla.cpp", None, [headers])

    return _cached(("xla", jax.lib.__version__), build)


def _cached(key: object, build: Callable[[], bytes]) -> Path:
    if sys.platform != "linux":
        raise BuildError("cusmith builds scatters for Python only on Linux")
    folder, _ = cache.slow_entry(
        f"library {os.uname().machine} {key!r}".encode(), lambda: {_FILE: build()}
    )
    return folder / _FILE


def _include_folders(source: Source) -> list[Path]:
    return [*config_of(source).include_dirs, source.folder]


def _own_headers(source: Source, folders: Sequence[Path]) -> dict[str, bytes]:
    """The user's headers, and those that they include from `folders`: an edit must rebuild."""
    config = config_of(source)
    held = [each for type_ in config.scatter for each in type_.with_held_types]
    names = [type_.custom.header for type_ in held if type_.custom]
    names += [each.header for own in config.expressions.values() for each in own.values()]
    pending = [(name, list(folders)) for name in names if name]
    found: dict[Path, tuple[str, bytes]] = {}
    for name, places in pending:
        for path in ((place / name).resolve() for place in places):
            if path not in found and path.is_file():
                found[path] = name, path.read_bytes()
                included = re.findall(rb'#\s*include\s*["<]([^">\n]+)', found[path][1])
                pending += [(os.fsdecode(each), [path.parent, *folders]) for each in included]
    return {f"{number} {name}": text for number, (name, text) in enumerate(found.values())}
