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
# CUB takes seconds to read, and brings a kernel of its own.
ALL = "#define CUSMITH_NO_CUB\n#include <cusmith/all.cuh>\nusing namespace cusmith;\n"


def nvcc(folder, source, *flags, sm=90, program="nvcc", include=INCLUDE, check=True, strict=True):
    path = write(folder / "source.cu", source)
    command = [program, "-std=c++17", *STRICT * strict, f"-arch=sm_{sm}", include, *flags]
    return run(*command, path, "-o", folder / "result", check=check)


def clang(folder, source, *flags, sm=90, include=INCLUDE):
    target = [f"--cuda-path={TOOLKIT}", f"--cuda-gpu-arch=sm_{sm}", "-Wno-unknown-cuda-version"]
    options = ["-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", include, *flags]
    path = write(folder / "source.cu", source)
    run("clang++-22", *target, *options, "-c", path, "-o", folder / "result")


def ptx(folder, source, *flags, **options):
    """Each kernel's PTX."""
    nvcc(folder, source, "-ptx", *flags, **options)
    return definitions(folder / "result", ".entry")


def definitions(path, kind):
    """The PTX of each `.entry`, or of each `.func` that wasn't inlined, by its name."""
    parts = re.split(r"(\.entry|\.func) +(?:\(.*?\) *)?([\w$]+)", path.read_text())[1:]
    found = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return {name: text for its_kind, name, text in found if its_kind == kind}


def sass(folder, source, *flags, **options):
    nvcc(folder, source, "-cubin", *flags, **options)
    return disassemble(folder / "result")


def listings(cubin):
    """Each kernel's machine code."""
    tools = TOOLS / "disassembler/bin"
    text = run(tools / "cuobjdump", "-sass", cubin, env={"NVDISASM_PATH": tools}).stdout
    return {kernel.split()[0]: kernel for kernel in text.split("Function : ")[1:]}


def instructions(listing):
    """Their names, without their operands. Not those under @!PT, which never run."""
    return re.findall(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\d )?([A-Z][\w.]*)", listing)


def without_callees(listing):
    """A listing has the kernel's own code, and then the functions that weren't inlined."""
    starts = [int(at, 16) for at in re.findall(r"CALL\.REL\S* (0x[0-9a-f]+)", listing)]
    return listing.split(f"/*{min(starts):04x}*/")[0] if starts else listing


def disassemble(cubin):
    return {name: instructions(listing) for name, listing in listings(cubin).items()}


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
def explained(sm, families=("atomic", "reducer")):
    """The root config's variants that can be called on an architecture, as `cusmith explain` has
    them. By default only those for a kernel, as a scatter is a call of the host."""
    cells = json.loads(cusmith("explain", ROOT / "config.yaml", "--arch", sm, "--json").stdout)
    return [
        cell
        for cell in cells["cells"]
        if cell["method"] != "unavailable" and cell["family"] in families
    ]


def class_of(cell):
    """What variants share if they differ only in their arithmetic, or in one instruction."""
    algorithm = re.sub(r"\w+(\.\w+)+|\b(b?f|[iuc])\d\w*", "", cell["reason"].split("`. ")[-1])
    return cell["family"], cell["space"], algorithm


def one_of_each_class(cells):
    """For each size of cell."""
    chosen = {}
    for cell in cells:
        chosen.setdefault((class_of(cell), TYPES[cell["type"]].size), cell)
    return list(chosen.values())


def call_of(cell, form, options=""):
    """A value's type `T`, the cell's type, and a call on `at` with the operands `a`, `b` and `i`.
    `options` starts with a comma."""
    name = cell["operation"]
    value = "int*" if cell["type"] == "pointer" else TYPES[cell["type"]].cpp
    if name in ("arg_min", "arg_max"):
        return value, f"{name}<T>", "at->update(a, i)"
    if name == "exact_sum":
        return value, "exact_sum<T>", "at->update(a)"
    if name == "fixed_sum":
        return value, "fixed_sum<T>", "at->update(a, fixed_scale::with_unit(-20))"
    if cell["family"] == "reducer":
        # An element at no end of its range, where narrow types go another way.
        return value, "T", f"make_reducer<op::{OPERATIONS[name].cpp}>(at, 64{options}).update(8, a)"
    if name in OPERATIONS:
        operands = {"": "", "index": ", i"}.get(OPERATIONS[name].parameter, ", a")
        operands = ", i" if cell["type"] == "pointer" else operands
        name = OPERATIONS[name].cpp if form == "bare" else f"fetch_{name}"
    else:
        operands = {"load": "", "fetch_update": ", [=](T) { return a; }"}.get(name, ", a")
        operands += ", b" * name.startswith("compare")
    return value, "T", f"atomic::{name}(at{operands}{options})"


def kernel(name, cell, form="bare"):
    """A kernel with one call: of the `bare` form, or the `fetch` form, or with that `dropped`."""
    value, stored, call = call_of(cell, form)
    result = "results[i] = " if form == "fetch" else ""
    base = "cells" if cell["space"] == "global" else f"shared::dynamic<{stored}>()"
    return f"""
namespace {name}_types {{
using T = {value};
extern "C" __global__ void {name}([[maybe_unused]] {stored}* cells, [[maybe_unused]] T* results) {{
  const unsigned int i = threadIdx.x;
  [[maybe_unused]] T a = results[i], b = results[i + 1024];
  auto* const at = {base} + i;
  {result}{call};
}}
}}
"""
