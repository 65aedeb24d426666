"""From a plan to the whole output, as text by path.

A type's header depends on no other type, so adding one to the config recompiles nothing else.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from ..catalog.architectures import FEATURES
from ..catalog.types import Type
from ..planning import Plan
from .atomics import appender_family, atomic_family
from .buffers import buffer_family
from .family import Family, code_for, plain_header, plain_tests
from .foundation import foundation
from .reducers import reducer_family
from .render import File, renderer_for
from .scatter import scatter_family
from .shared import shared_family
from .subjects import subject_tests
from .traits import traits_header

_FAMILIES = (
    atomic_family, appender_family, reducer_family, scatter_family, buffer_family, shared_family,
)  # fmt: skip
_IN_EVERY_OUTPUT = (
    "tests.cmake", "common.cu", "harness/cases.cpp", "harness/run.cpp", "harness/check_routine.cpp",
)  # fmt: skip


def output_files(plan: Plan, folder: Path = Path()) -> dict[str, str]:
    """Only the paths to the config's `include_dirs` depend on `folder`, where the files will be."""
    renderer = renderer_for(plan.config.namespace)
    families = [family for make in _FAMILIES if (family := make(plan)).members]
    members = [member for family in families for member in family.members]
    used = [type_ for _, types in members for type_ in types]
    always = [traits_header(plan)]
    if plan.config.host or "system" in plan.config.scopes:
        always.append(plain_header("system.cuh"))
    headers = renderer.render(
        [*(file for file, _ in members), *_umbrellas(families), *always],
        "include",
        [*foundation(plan.config, used), *(file for each in families for file in each.on_demand)],
    )
    cases = [*plain_tests(*_IN_EVERY_OUTPUT), *(file for each in families for file in each.tests)]
    cases += subject_tests(plan)
    harness = [
        File("harness/host_side.hpp", "tests/host_side.hpp", {"host": plan.config.host}),
        code_for("harness", "detail", f"<{renderer.folder}/common.cuh>", FEATURES),
    ]
    tests = renderer.render(cases, "tests", harness) if plan.config.tests else {}

    sources = sorted(path for path in tests if path.endswith((".cu", ".cpp")))
    include_dirs = [_seen_from(folder, each) for each in plan.config.include_dirs]
    build = File("CMakeLists.txt", "CMakeLists.txt", {"sources": sources, "folders": include_dirs})
    top = [build, File("NOTICE", "NOTICE")]
    files = renderer.render(top, "")
    files |= {f"include/{renderer.folder}/{path}": text for path, text in headers.items()}
    files |= {f"tests/{path}": text for path, text in tests.items()}
    return dict(sorted(files.items()))


def _seen_from(folder: Path, path: Path) -> str:
    """Relative, so that a vendored folder moves with its project, unless drives differ."""
    start, target = folder.resolve(), path.resolve()
    same_drive = start.drive == target.drive
    return Path(os.path.relpath(target, start) if same_drive else target).as_posix()


def _umbrellas(families: list[Family]) -> Iterator[File]:
    for family in families:
        members = [(file.path, *_optional(types)) for file, types in family.members]
        yield File(f"{family.name}.cuh", "umbrella.cuh", {"members": members})
    names = [*(family.name for family in families), "traits", "absent"]
    members = [(f"{name}.cuh", [], False) for name in names]
    yield File("all.cuh", "umbrella.cuh", {"members": members})


def _optional(types: list[Type]) -> tuple[list[str], bool]:
    """The toolkit's headers that the types need, and whether they need 128-bit integers. NVRTC
    lacks these unless asked, which shouldn't stop it from using the other types."""
    types = [each for type_ in types for each in type_.with_held_types]
    headers = sorted({type_.header for type_ in types} - {"", "vector_types.h"})
    return headers, any(type_.needs_int128 for type_ in types)
