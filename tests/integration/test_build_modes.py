"""The flags of users' builds: separate compilation, debugging, strict warnings, and no __int128."""

import re

import pytest

from compilers import ALL, INCLUDE, TOOLKIT, clang, explained, kernel, nvcc
from generator.catalog.operations import OPERATIONS
from generator.catalog.types import TYPES
from support import ROOT, run, write

NO_INT128 = "-U__SIZEOF_INT128__"
MODES = {
    "rdc": ["-rdc=true"],
    "debug": ["-G"],
    "rdc and debug": ["-rdc=true", "-G"],
    "no int128": [NO_INT128],
}
LIKE_OTHERS = ("add_ftz", "min", "fmin", "fmax", "absmax", "and", "or", "xor", "arg_min")
STRICTER = ("-Wshadow", "-Wsign-conversion")
# The tightest bound that a kernel can have: 32 registers.
BOUNDED = "__global__ __launch_bounds__(256, 8)"


def block_kernel(name, type_, operation):
    """Elements and rows, through a reducer and through a block_reducer."""
    stored = f"{operation}<{type_}>" if operation.endswith("_sum") else type_
    scale = ", fixed_scale::with_unit(0)" if operation == "fixed_sum" else ""
    return f"""
    {BOUNDED} void {name}({stored}* cells, const aligned_buffer<{type_}, 4>* rows, unsigned n) {{
      extern __shared__ uint4 storage[];
      const auto target = make_reducer<op::{operation}>(cells, n{scale});
      const block_reducer mine(target, storage, n);
      mine.clear();
      target.update(threadIdx.x, rows[0]);
      mine.update(threadIdx.x, rows[1][0]);
      mine.flush();
    }}"""


def scatter_call(name, type_, operation):
    call = f"scatter<op::{operation}>(out, n"
    if operation.startswith("arg_"):
        call = f"scatter_arg<op::{operation.removeprefix('arg_')}>(out, index + n, n"
    return f"""
    cudaError_t {name}({type_}* out, long long* index, size_t n) {{
      return {call}, index, out + n, n);
    }}"""


def each_class(family, flags):
    """One variant for each width, kind of type and algorithm. A scatter takes long to compile, so
    it has one for each width and operation, by a float where there is one."""
    chosen = {}
    for cell in explained(90, (family,)):
        type_, name = TYPES[cell["type"]], cell["operation"]
        if cell["space"] != "global" or (NO_INT128 in flags and type_.needs_int128):
            continue
        if family != "scatter":
            chosen[type_.size, type_.kind, re.sub(r"`.*?`|\w+(\.\w+)+", "", cell["reason"])] = cell
        elif name not in LIKE_OTHERS and type_.kind != "pair":
            chosen[type_.size, name, name == "add" and type_.kind] = cell
    return list(chosen.values())


def spelt(cell):
    name = cell["operation"]
    return TYPES[cell["type"]].cpp, OPERATIONS[name].cpp if name in OPERATIONS else name


@pytest.mark.release
@pytest.mark.parametrize("flags", MODES.values(), ids=MODES)
def test_every_class_of_atomic_and_reducer_builds(tmp_path, flags):
    reducers = each_class("reducer", flags)
    cells = [*each_class("atomic", flags), *reducers]
    source = "".join(kernel(f"one_{n}", cell) for n, cell in enumerate(cells))
    source = ALL + source.replace("__global__", BOUNDED)
    for n, cell in enumerate(reducers):
        if not cell["operation"].startswith("arg_"):
            source += block_kernel(f"block_{n}", *spelt(cell))
    nvcc(tmp_path, source, "-c", *flags)


@pytest.mark.release
@pytest.mark.parametrize("flags", MODES.values(), ids=MODES)
def test_every_class_of_scatter_builds(tmp_path, flags):
    # With -rdc and -G all is inlined, and nvcc now and then warns of a kernel too long to debug.
    is_inlined = flags == MODES["rdc and debug"]
    for cell in each_class("scatter", flags):
        head = f"#include <cusmith/scatter/{cell['type']}.cuh>\nusing namespace cusmith;"
        source = head + scatter_call("call", *spelt(cell))
        nvcc(tmp_path, source, "-cubin", "-DCUSMITH_NO_CUB", *flags, strict=not is_inlined)


@pytest.mark.parametrize(
    ("mode", "type_", "operation"),
    [("rdc", "f32", "add"), ("rdc and debug", "f32", "max"), ("no int128", "c128", "mul")],
)
def test_a_bounded_block_reducer_builds(tmp_path, mode, type_, operation):
    head = f"#include <cusmith/reducer/{type_}.cuh>\nusing namespace cusmith;"
    nvcc(tmp_path, head + block_kernel("k", TYPES[type_].cpp, operation), "-cubin", *MODES[mode])


@pytest.mark.parametrize("page", ["reducer", "sums"])
def test_a_debug_build_of_the_docs_kernels_launches_with_1024_threads(tmp_path, page):
    samples = re.findall(r"```cpp\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    source = "".join(each for each in samples if "__global__" in each)
    log = nvcc(tmp_path, source, "-cubin", "-G", "-Xptxas=-v").stdout
    registers = [int(count) for count in re.findall(r"Used (\d+) registers", log)]
    assert len(registers) == source.count("__global__")
    assert max(registers) * 1024 <= 65536


@pytest.mark.parametrize("family", ["atomic", "reducer", "scatter", "buffer", "shared"])
def test_a_complex_types_header_declares_its_documented_name(tmp_path, family):
    source = f"""#include <cusmith/{family}/c64.cuh>
        cuFloatComplex narrow;
        #include <cusmith/{family}/c128.cuh>
        cuDoubleComplex wide;
        #include <cuComplex.h>"""
    path = write(tmp_path / "a.cpp", source)
    run("g++", "-std=c++17", "-fsyntax-only", INCLUDE, f"-I{TOOLKIT}/include", path)


# The user's globals have names that the headers use too, and the user's own warning must remain.
STRICT_SOURCE = """int count, operand, value;
    #include <cusmith/atomic/u8.cuh>
    #include <cusmith/reducer/f32.cuh>
    #include <cusmith/tile/square_u32.cuh>
    using namespace cusmith;
    float on_host(unsigned char* bytes, float* reals, exact_sum<float>* sum) {
      atomic::add(bytes, 1);
      make_reducer<op::add>(reals, 8).update(1, aligned_buffer<float, 4>{});
      sum->update(1.0F);
      return sum->value();
    }
    unsigned int mine(int number) { return number; }""" + block_kernel("k", "float", "add")


def test_stricter_warnings_of_gcc_reach_only_the_users_code(tmp_path):
    flags = f"-Xcompiler={','.join(STRICTER)}", "--Ofast-compile=max"
    log = nvcc(tmp_path, STRICT_SOURCE, "-c", *flags, check=False).stdout
    assert re.findall(r"([\w.]+):\d+:\d+: (?:warning|error)", log) == ["source.cu"]


@pytest.mark.release
def test_stricter_warnings_spare_scatter_and_device_code(tmp_path):
    source = STRICT_SOURCE.replace("return number;", "return number != 0;")
    source += "\n#include <cusmith/scatter/f32.cuh>" + scatter_call("call", "float", "add")
    nvcc(tmp_path, source, "-c", f"-Xcompiler={','.join(STRICTER)}")
    clang(tmp_path, source, *STRICTER)
