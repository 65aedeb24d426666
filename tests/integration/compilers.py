"""Compiles CUDA, and reads the result. `.ci/install-tools` fills build/tools."""

import ctypes
import json
import re
import shutil
from functools import cache
from pathlib import Path

from generator.catalog.operations import OPERATIONS
from generator.catalog.types import TYPES
from support import GENERATED, ROOT, cusmith, run, write

TOOLS = ROOT / "build/tools"
TOOLKIT = Path(shutil.which("nvcc")).resolve().parents[1]
INCLUDE = f"-I{GENERATED / 'include'}"
STRICT = ["-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]
ALL = "#include <cusmith/all.cuh>\nusing namespace cusmith;\n"


def nvcc(folder, source, *flags, sm=90, program="nvcc", include=INCLUDE, check=True):
    path = write(folder / "source.cu", source)
    command = [program, "-std=c++17", *STRICT, f"-arch=sm_{sm}", include, *flags]
    return run(*command, path, "-o", folder / "result", check=check)


def sass(folder, source, *flags, **options):
    """Each kernel's instructions, without their operands."""
    nvcc(folder, source, "-cubin", *flags, **options)
    tools = TOOLS / "disassembler/bin"
    text = run(tools / "cuobjdump", "-sass", folder / "result", env={"NVDISASM_PATH": tools}).stdout
    pattern = r"/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\d )?([A-Z][\w.]*)"  # Not @!PT, which never runs.
    kernels = text.split("Function : ")[1:]
    return {kernel.split()[0]: re.findall(pattern, kernel) for kernel in kernels}


def nvrtc(source, *flags, include=INCLUDE):
    """The compiler's log; empty if all went well."""
    library = ctypes.CDLL(str(TOOLKIT / "lib64/libnvrtc.so"))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    library.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"source.cu", 0, None, None)
    options = [flag.encode() for flag in ("-std=c++17", include, *flags)]
    array = (ctypes.c_char_p * len(options))(*options)
    status = library.nvrtcCompileProgram(program, len(options), array)
    library.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    library.nvrtcGetProgramLog(program, log)
    return log.value.decode() + (f"status {status}" if status else "")


@cache
def explained(sm):
    """The root config's cells that exist on an architecture, as `cusmith explain` has them."""
    cells = json.loads(cusmith("explain", ROOT / "config.yaml", "--arch", sm, "--json").stdout)
    return [cell for cell in cells["cells"] if cell["method"] != "unavailable"]


def _call(cell):
    """The cell's type and a call on `at`, which has the operands `a` and `b`."""
    name, value = cell["operation"], "T"
    if name in ("arg_min", "arg_max"):
        return f"{name}<T>", "at->update(a, i)"
    if name == "exact_sum":
        return "exact_sum<T>", "at->update(a)"
    if cell["family"] == "reducer":
        # An element at no end of its range, where narrow types go another way.
        return value, f"make_reducer<op::{OPERATIONS[name].cpp}>(at, 64).update(8, a)"
    if name in OPERATIONS:
        operand = {"": "", "index": ", i"}.get(OPERATIONS[name].parameter, ", a")
        operand = ", i" if cell["type"] == "pointer" else operand
        return value, f"atomic::fetch_{name}(at{operand})"
    arguments = {"load": "", "fetch_update": ", [=](T) { return a; }"}.get(name, ", a")
    return value, f"atomic::{name}(at{arguments}{', b' * name.startswith('compare')})"


def kernel(name, cell, form="bare"):
    """A kernel with one call: of the `bare` form, or the `fetch` form, or with that `dropped`."""
    stored, call = _call(cell)
    operation = OPERATIONS.get(cell["operation"])
    if form == "bare" and operation:
        call = call.replace(f"fetch_{operation.name}", operation.cpp)
    result = "results[i] = " if form == "fetch" else ""
    base = "cells" if cell["space"] == "global" else f"shared::dynamic<{stored}>()"
    return f"""
namespace {name}_types {{
using T = {"int*" if cell["type"] == "pointer" else TYPES[cell["type"]].cpp};
extern "C" __global__ void {name}([[maybe_unused]] {stored}* cells, [[maybe_unused]] T* results) {{
  const unsigned int i = threadIdx.x;
  [[maybe_unused]] T a = results[i], b = results[i + 1024];
  auto* const at = {base} + i;
  {result}{call};
}}
}}
"""
