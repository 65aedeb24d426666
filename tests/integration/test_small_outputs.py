"""A small output compiles without the headers that it leaves out, with the host's side or not."""

import re
import sys

import pytest

from compilers import ALL, TOOLKIT, call_of, explained, kernel, nvcc, nvrtc, sass
from generator.api import get_include, load_plan
from generator.catalog.operations import BASIC_OPERATIONS
from generator.catalog.types import TYPES
from support import ROOT, cusmith, run, write

HOST = ["-std=c++17", "-Wall", "-Wextra", "-Werror", f"-I{TOOLKIT}/include"]
REFUSAL = "remove 'host: false' from the config"
ONE = "atomics: {types: i32, operations: add}\n"
BOTH = """
orders: [acquire, release]
atomics: {types: [u8, i64, f16, c128], operations: [add, mul]}
reducers:
  - {types: f16, operations: [add, arg_max, exact_sum]}
  - {types: f32, operations: fixed_sum}
"""


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CUSMITH_CACHE_DIR", str(tmp_path / "cache"))


def generate(folder, config):
    cusmith("generate", write(folder / "config.yaml", config))
    return f"-I{folder}/generated/include"


def atomics():
    """All of them, and one for each change: the first with its algorithms, operand and size."""
    seen = set()
    for type_, variants in load_plan(ROOT / "config.yaml").atomics.items():
        for each in (each for each in variants if each.operation.name not in BASIC_OPERATIONS):
            algorithms = tuple(type(step) for step in each.ladder)
            operand = each.operation.parameter == "index", bool(each.operand_from)
            traits = {(type_.kind, type_.size), (type_.kind, algorithms, operand)}
            marks = [pytest.mark.release] if traits <= seen else []
            seen |= traits
            yield pytest.param(type_.name, each.operation.name, marks=marks)


@pytest.mark.parametrize(("type_", "operation"), list(atomics()))
def test_an_atomic_alone_has_the_headers_that_it_needs(tmp_path, type_, operation):
    """By the type's own header, and with the calls that come with the type."""
    names = (operation, *BASIC_OPERATIONS * TYPES[type_].is_word)
    calls = [call_of({"family": "atomic", "type": type_, "operation": n}, "fetch") for n in names]
    source = f"""#include <cusmith/atomic/{type_}.cuh>
        using namespace cusmith;
        using T = {calls[0][0]};
        KIND void call(T* at, T a, [[maybe_unused]] T b, [[maybe_unused]] int i) {{
          {"; ".join(call for _, _, call in calls)}; *at = a;
        }}"""
    config = {"atomics": {"types": type_, "operations": operation}}
    flags = ["-arch=compute_90", "--device-int128", f"-I{TOOLKIT}/include"]
    device_only = f"-I{get_include(config | {'host': False})}"
    assert nvrtc(source.replace("KIND", "__global__"), *flags, include=device_only) == ""
    path = write(tmp_path / "source.cpp", source.replace("KIND", ""))
    run("g++", *HOST, "-fsyntax-only", f"-I{get_include(config)}", path)


def test_without_the_host_kernels_have_the_same_code(tmp_path):
    cells = [
        cell
        for cell in explained(90)
        if (cell["space"], cell["type"]) == ("global", "f16")
        and cell["operation"] in ("add", "store", "arg_max", "exact_sum")
    ]
    source = ALL + "".join(kernel(f"k{n}", cell) for n, cell in enumerate(cells))
    code = [
        sass(tmp_path, source, include=generate(tmp_path, f"{BOTH}host: {host}"))
        for host in ("true", "false")
    ]
    assert len(code[0]) == 5
    assert code[0] == code[1]


@pytest.mark.parametrize("flags", [[], ["-O3"]], ids=str)
def test_without_the_host_only_a_call_from_the_host_fails(tmp_path, flags):
    include = generate(tmp_path, "atomics: {types: f32, operations: mul}\nhost: false")
    source = f"""{ALL}
        template <class T> __host__ __device__ void twice(T* p) {{ atomic::mul(p, 2); }}
        __global__ void k(float* p) {{ twice(p); atomic::store(p, atomic::load(p + 1)); }}
        int main() {{ float cell = 1; k<<<1, 1>>>(&cell); CALL }}"""
    nvcc(tmp_path, source.replace("CALL", ""), *flags, include=include)
    refused = source.replace("CALL", "twice(&cell);")
    done = nvcc(tmp_path, refused, "-c", *flags, include=include, check=False)
    assert done.returncode != 0
    assert REFUSAL in done.stdout


@pytest.mark.parametrize("compiler", ["g++", "clang++-22"])
def test_without_the_host_no_update_builds_there(tmp_path, compiler):
    include = generate(tmp_path, BOTH + "host: false")
    for call in (
        "atomic::load((unsigned char*)p)",
        "atomic::store((long*)p, 1)",
        "atomic::add((long*)p, 1)",
        "atomic::exchange((double2*)p, {})",
        "atomic::fence(order::acquire)",
        "make_reducer<op::add>((__half*)p, 1).update(0, *(__half*)p)",
        "((exact_sum<__half>*)p)->update(*(__half*)p)",
    ):
        source = write(tmp_path / "a.cpp", f"{ALL}void f([[maybe_unused]] void* p) {{ {call}; }}")
        done = run(compiler, *HOST, include, "-c", source, "-o", tmp_path / "a.o", check=False)
        assert done.returncode != 0, call
        assert REFUSAL in done.stdout, call


def test_without_the_host_it_still_reads_results_and_has_buffers(tmp_path):
    program = f"""{ALL}int main() {{
        exact_sum<__half> sum{{}};
        fixed_sum<float> fixed{{}};
        arg_max<__half> best{{}};
        aligned_buffer<ELEMENT, 8> row{{}};
        row[3] = ELEMENT(5);
        return as_word(sum.value()) + as_word(fixed.value(fixed_scale::with_unit(0))) +
               !best.empty() + (int(row[3]) != 5) + int(row[2]);
        }}"""
    for name, cpp in (("i32", "int"), ("u4", "u4")):
        include = generate(tmp_path, f"{BOTH}buffers: {{types: {name}}}\nhost: false")
        source = write(tmp_path / "a.cpp", program.replace("ELEMENT", cpp))
        run("g++", *HOST, include, source, "-o", tmp_path / "program")
        run(tmp_path / "program")


@pytest.mark.parametrize(
    "more",
    [
        ONE + "orders: [acquire, release]",
        pytest.param(BOTH + "scatter: {types: f16, operations: add}", marks=pytest.mark.release),
    ],
    ids=["an atomic", "each family"],
)
def test_without_the_host_the_generated_tests_compile(tmp_path, more):
    include = generate(tmp_path, more + "\nhost: false")
    sources = sorted(tmp_path.glob("generated/tests/*.cu"))
    assert len(sources) >= 3
    for path in sources:
        run("nvcc", "-std=c++17", "-arch=compute_90", include, "-c", path, "-o", tmp_path / "a.o")


def test_without_tests_a_folder_configures_alone_and_cmake_refuses_to_build_them(tmp_path):
    generate(tmp_path, ONE + "tests: false")
    run("cmake", "-S", tmp_path / "generated", "-B", tmp_path / "alone")
    write(
        tmp_path / "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.25)
        project(user NONE)
        find_package(cusmith CONFIG REQUIRED PATHS "{ROOT}")
        cusmith_add_library(atomics CONFIG config.yaml TESTS)""",
    )
    python = f"-DPython3_EXECUTABLE={sys.executable}"
    done = run("cmake", "-S", tmp_path, "-B", tmp_path / "build", python, check=False)
    assert done.returncode != 0
    assert "the config has `tests: false`" in re.sub(r"\s+", " ", done.stdout)
