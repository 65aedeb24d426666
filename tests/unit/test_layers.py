"""Imports and includes point one way, and what depends on the platform stays in its folder."""

import ast
import posixpath
import re

import pytest

from generator.catalog.types import TYPES
from generator.config.cpp_names import PUBLIC_NAMES
from support import GENERATED, ROOT

PYTHON_LAYERS = [
    "places",
    "errors",
    "catalog",
    "config",
    "planning",
    "explain",
    "emit",
    "output",
    "api",
    "binding",
]
LEVELS = [
    "platform",
    "arithmetic",
    "types",
    "common",
    "warp",
    "atomic",
    "memory",
    "block",
    "reducer",
    "scatter",
]
INCLUDE = GENERATED / "include/cusmith"
HEADERS = sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.cuh"))
MODULES = sorted(path.relative_to(ROOT / "generator") for path in ROOT.glob("generator/**/*.py"))


def python_rank(name):
    """What is not a layer, such as the command line, stands on all of them."""
    return PYTHON_LAYERS.index(name) if name in PYTHON_LAYERS else len(PYTHON_LAYERS)


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_a_module_imports_no_higher_layer(module):
    own = python_rank(module.parts[0].removesuffix(".py"))
    imported = [
        (node.module or alias.name).partition(".")[0]
        for node in ast.walk(ast.parse((ROOT / "generator" / module).read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.level == len(module.parts)
        for alias in node.names
    ]
    assert [name for name in imported if name != "__version__" and python_rank(name) > own] == []


def header_rank(path):
    """A level's public classes stand on its details, and the configured headers on all levels."""
    folder, level, *_ = [*path.split("/"), ""]
    if folder in ("detail", "api"):
        return LEVELS.index(level), folder == "api"
    if path in ("common.cuh", "aligned_size.cuh", "op.cuh", "options.cuh"):
        return LEVELS.index("common"), True
    return LEVELS.index("memory") if path == "copy.cuh" else len(LEVELS), True


def code_of(path):
    return re.sub(r"//.*", "", (INCLUDE / path).read_text(encoding="utf-8"))


def test_no_header_includes_a_higher_layer():
    pairs = [
        (path, posixpath.normpath(posixpath.join(posixpath.dirname(path), name)))
        for path in HEADERS
        for name in re.findall(r'#include "(.*)"', code_of(path))
    ]
    assert len(pairs) > len(HEADERS)
    assert [(a, b) for a, b in pairs if header_rank(b) > header_rank(a)] == []


def test_assembly_and_built_ins_stay_in_the_platform_folder():
    built_in = r"\basm\b|\b__(?!has_include|launch_bounds)[a-z]\w*\(|#pragma (?!once|push_|pop_)"
    outside = (path for path in HEADERS if not path.startswith("detail/platform/"))
    assert [(path, name) for path in outside for name in re.findall(built_in, code_of(path))] == []


def test_only_what_the_catalog_prints_names_an_architecture_or_a_release():
    comparison = r"cusmith_(SM|TOOLKIT) *[<>=]=? *[1-9]"
    found = [path for path in HEADERS if re.search(comparison, code_of(path))]
    assert found == [
        "detail/platform/features.cuh",
        "detail/scatter/dispatch/code_for.cuh",
        "traits.cuh",
    ]


def test_the_names_that_an_aggregate_may_not_take_are_those_of_the_headers():
    """Those that stand at the left margin in the namespace itself."""
    found = set()
    for path in HEADERS:
        for block in re.findall(
            r"^namespace cusmith {$(.*?)^}  ", (INCLUDE / path).read_text(), re.M | re.S
        ):
            own = re.split(r"^namespace ", block, flags=re.M)[0]
            found |= set(re.findall(r"^(?:class|struct|using) (\w+)(?!\w|::)", own, re.M))
            found |= set(
                re.findall(r"^(?:cusmith_[A-Z]+|static|inline) [^(=]*?(\w+)(?:\(| =)", own, re.M)
            )
    assert len(found) > 30
    assert found - {*PUBLIC_NAMES, *TYPES} == set()
