"""Every valid config gives an output that compiles, tests included, in every style.

CUSMITH_SEEDS=100:120 draws other configs.
"""

import json
import os
import re
from random import Random

import pytest

from compilers import STRICT, TOOLKIT, nvrtc
from generator.api import load_plan, one_header
from generator.config.read import STYLES
from random_configs import CUSTOM_HEADER, random_config
from support import ROOT, cusmith, run, snapshot, write
from tiers import sampled

SEEDS = range(*map(int, os.environ.get("CUSMITH_SEEDS", "0:4").split(":")))
TILE = {"type": "f16", "rows": 16, "columns": 16, "access": ["ldmatrix", "wmma", "tma"]}
HALF_EMPTY = {
    "nothing": {"atomics": [], "reducers": None, "buffers": [], "shared_memory": {}},
    "layouts alone": {"shared_memory": {"layouts": {"scratch": {"keys": "u64"}}}},
    "tiles alone": {"shared_memory": {"types": [], "layouts": None, "tiles": {"t": TILE}}},
    "scatter alone": {"scatter": {"types": "i32", "operations": "max"}},
    "no operations": {"atomics": {"types": "u8"}, "orders": "acquire"},
    "a cell type alone": {"reducers": {"types": "i16", "operations": "arg_max"}},
    "packed alone": {"buffers": {"types": "i4"}},
}
# The harness differs between configs only in its namespace, and is slow to compile.
HARNESS_SYMBOLS = {}


def generate(folder, config):
    write(folder / "mine.h", CUSTOM_HEADER)
    cusmith("generate", write(folder / "config.yaml", json.dumps(config)))
    return folder / "generated", [f"-I{folder}", f"-I{folder}/generated/include"]


def catch2_headers():
    """Those that the test preset found or fetched."""
    cache = (ROOT / "build/test/CMakeCache.txt").read_text()
    return re.search(r"^Catch2_DIR:PATH=(.*)", cache, flags=re.M)[1] + "/../../../include"


def symbols(folder, command, namespace):
    """Those of the tests that a source file defines, and those that it needs."""
    run(*command, "-std=c++17", "-c", "-o", folder / "object.o")
    lines = run("nm", "-C", folder / "object.o").stdout.replace(f"{namespace}::testing::", "@")
    found = re.findall(r"^\w* +(\w) (@.*)", lines, flags=re.M)
    return {s for kind, s in found if kind != "U"}, {s for kind, s in found if kind == "U"}


@pytest.mark.parametrize("which", sampled([*HALF_EMPTY, *SEEDS], SEEDS[0]))
def test_the_output_compiles_and_its_tests_lack_no_symbol(tmp_path, which):
    config = HALF_EMPTY.get(which) or random_config(Random(which), most=2)
    output, includes = generate(tmp_path, config)
    plan = load_plan(tmp_path / "config.yaml")
    namespace, sm = plan.config.namespace, 75 if plan.config.architectures == (75,) else 90
    toolkit = f"-I{TOOLKIT}/include"

    top = output / "include" / namespace.replace("::", "/")
    public = (path for path in top.rglob("*.cuh") if "detail" not in path.relative_to(top).parts)
    for header in sorted(path for path in public if "api" not in path.relative_to(top).parts):
        source = write(tmp_path / "alone.cpp", f'#include "{header}"\n')
        run("g++", "-std=c++17", "-fsyntax-only", toolkit, *includes, source)
    assert nvrtc(one_header(plan), f"-arch=compute_{sm}", toolkit, f"-I{tmp_path}") == ""

    each = []
    for name in re.findall(r"^ +(tests/\S+)$", (output / "CMakeLists.txt").read_text(), flags=re.M):
        if name.endswith(".cu"):
            command = ["nvcc", *STRICT, f"-arch=compute_{sm}", *includes, output / name]
            each.append(symbols(tmp_path, command, namespace))
            continue
        if name not in HARNESS_SYMBOLS:
            command = ["g++", toolkit, f"-I{catch2_headers()}", *includes, output / name]
            HARNESS_SYMBOLS[name] = symbols(tmp_path, command, namespace)
        each.append(HARNESS_SYMBOLS[name])
    defined, needed = (set().union(*sets) for sets in zip(*each, strict=True))
    assert needed
    assert needed <= defined


def tokens(code):
    """What a compiler sees, but for the order of includes."""
    code = code.decode().replace("\\\n", "")
    includes = sorted(re.findall(r"^ *# *include *(\S+)", code, flags=re.M))
    code = re.sub(r"^ *# *include.*", "", code, flags=re.M)
    code = re.sub(r"^( *#.*?)( *//.*)?$", r"\1 END_OF_DIRECTIVE", code, flags=re.M)
    code = re.sub(r"(<<<[^;]*?)>>>(?=\s*\()", r"\1 END_OF_LAUNCH ", code)
    pattern = r""""(?:\\.|[^"\\])*"|//.*|/\*(?s:.*?)\*/|[\w.']+|<<<|::|->|&&|\+\+|--|[-+=!]=|\S"""
    found = (token for token in re.findall(pattern, code) if token[:2] not in ("//", "/*"))
    return includes, "\0".join(found).replace('"\0"', "").replace("\0.", ".").replace(".\0", ".")


@pytest.mark.parametrize("style", sampled([*STYLES, "old.clang-format"], "old.clang-format"))
def test_a_style_changes_no_token(tmp_path, style):
    write(tmp_path / "old.clang-format", "Standard: c++03\nColumnLimit: 50\nSpacesInAngles: true")
    entry = {"types": "f32", "operations": "all"}
    shared = {"types": "f32", "tiles": {"t": TILE}, "layouts": {"scratch": {"keys": "f32"}}}
    config = {"atomics": entry, "reducers": entry, "scatter": entry, "shared_memory": shared}
    plain = snapshot(generate(tmp_path, config)[0])
    output, includes = generate(tmp_path, config | {"format": {"style": style}})
    styled = snapshot(output)
    assert styled != plain
    sources = (path for path in plain if path.endswith((".cuh", ".cu", "pp")))
    assert [path for path in sources if tokens(plain[path]) != tokens(styled[path])] == []
    run(
        "nvcc", "-arch=sm_90", "-ptx", *includes, output / "tests/common.cu", "-o", tmp_path / "ptx"
    )
