"""The whole output compiles without a warning, with a call of each algorithm."""

from pathlib import Path

import pytest

from compilers import ALL, INCLUDE, TOOLKIT, TOOLS, clang, explained, kernel, nvcc, nvrtc, sass
from generator.catalog.architectures import DEFAULT_ARCHITECTURES
from generator.catalog.types import TYPES
from support import ROOT, SMALL, cusmith, run, snapshot, write
from tiers import sampled

TOUR = (Path(__file__).parent / "tour.cuh").read_text().replace("#pragma once", "")
TOUR += "__global__ void run_tour(float* a, unsigned* b) { tour::everything(a, b, *b); }\n"
NVCC_12_0 = TOOLS / "cuda-12.0/bin/nvcc"
NVCC_12_9 = TOOLS / "cuda-12.9/bin/nvcc"
EACH_NVCC = sampled([NVCC_12_0, NVCC_12_9, "nvcc"], "nvcc")
PYTORCH = [
    f"-D__CUDA_NO_{name}__"
    for half in ("HALF", "BFLOAT16")
    for name in (f"{half}_OPERATORS", f"{half}2_OPERATORS", f"{half}_CONVERSIONS")
]


def each_algorithm(sm, wanted=lambda type_: True):
    chosen = {}
    for cell in explained(sm):
        type_ = TYPES[cell["type"]]
        if cell["space"] == "global" and wanted(type_):
            arithmetic = type_.size if type_.kind in ("bool", "integer") else type_.name
            chosen.setdefault((cell["family"], arithmetic, cell["reason"].split("`. ")[-1]), cell)
    kernels = (kernel(f"cell_{n}", cell) for n, cell in enumerate(chosen.values()))
    return ALL + "".join(kernels) + TOUR


@pytest.mark.parametrize("sm", sampled(DEFAULT_ARCHITECTURES, 75, 90))
def test_nvcc_13(tmp_path, sm):
    nvcc(tmp_path, TOUR, "-c", sm=sm)


@pytest.mark.release
@pytest.mark.parametrize(
    "flags",
    [["-std=c++20"], ["-G", "-DCUSMITH_CHECKED"], ["--use_fast_math", *PYTORCH]],
    ids=["C++20", "debug", "PyTorch and fast math"],
)
def test_nvcc_13_with(tmp_path, flags):
    nvcc(tmp_path, each_algorithm(90), "-c", *flags)


@pytest.mark.release
@pytest.mark.parametrize("sm", [75, 90, 120])
def test_nvcc_12_9(tmp_path, sm):
    nvcc(tmp_path, each_algorithm(sm), "-c", sm=sm, program=NVCC_12_9)


@pytest.mark.release
@pytest.mark.parametrize("sm", [70, 80, 90])
def test_nvcc_12_0(tmp_path, sm):
    """It has no 16-byte atomics, so it gets the cells of sm_75."""
    nvcc(tmp_path, each_algorithm(75), "-c", sm=sm, program=NVCC_12_0)


@pytest.mark.release
def test_an_older_toolkit_gets_the_next_best_algorithm(tmp_path):
    cell = {"family": "reducer", "type": "f16x2", "operation": "fmax", "space": "global"}
    for program, loops in ((NVCC_12_0, True), (NVCC_12_9, False)):
        code = sass(tmp_path, ALL + kernel("k", cell), program=program)["k"]
        assert any("CAS" in name for name in code) == loops


@pytest.mark.parametrize("flags", [[], ["-DCUSMITH_CHECKED"]], ids=str)
@pytest.mark.parametrize("sm", sampled([80, 90], 90))
@pytest.mark.parametrize("program", EACH_NVCC, ids=["12.0", "12.9", "13"])
def test_a_generic_pointer_keeps_the_code_for_both_spaces(tmp_path, program, sm, flags):
    calls = {
        "unsigned": "atomic::add(*p, 3)",
        "float": "atomic::add(*p, x)",
        "aligned_buffer<u4, 8, 4>": "(**p)[3] = u4(int(x))",
        "__half2": "make_reducer<op::add>(*p, 9).update(1, __half2(x, x))",
    }
    source = ALL + "".join(
        f"__global__ void k({name}** p, [[maybe_unused]] float x) {{ {call}; }}\n"
        for name, call in calls.items()
    )
    kernels = sass(tmp_path, source, *flags, sm=sm, program=program)
    assert len(kernels) == len(calls)
    for name, code in kernels.items():
        assert {"RED", "REDG"} & {each.split(".")[0] for each in code}, name
        assert "ATOMS" in {each.split(".")[0] for each in code}, name


@pytest.mark.parametrize("program", EACH_NVCC, ids=["12.0", "12.9", "13"])
def test_a_checked_fill_of_nothing_does_not_make_its_pointer_shared(tmp_path, program):
    body = "float* q = *p; shared::fill(q, n, 1.0F); q[5] = 3;"
    source = f'{ALL}extern "C" __global__ void k(float** p, unsigned n) {{ {body} }}'
    code = sass(tmp_path, source, "-DCUSMITH_CHECKED", program=program)["k"]
    assert {"ST", "STG"} & {name.split(".")[0] for name in code}


@pytest.mark.release
@pytest.mark.parametrize(
    ("sm", "flags"), [(75, ["-DCUSMITH_CHECKED"]), (90, ["-std=c++20"]), (120, [])], ids=str
)
def test_clang(tmp_path, sm, flags):
    clang(tmp_path, each_algorithm(sm), *flags, sm=sm)


@pytest.mark.parametrize(
    ("program", "sm"),
    sampled([(NVCC_12_0, 70), (NVCC_12_9, 120), ("nvcc", 75), ("clang", 90)]),
    ids=["12.0", "12.9", "13.0", "clang"],
)
def test_scatter_and_solved_tiles(tmp_path, program, sm):
    config = """
        scatter: [{types: [f32, bf16], operations: [add, arg_max, exact_sum]}]
        shared_memory:
          tiles: {halves: {type: f16, rows: 64, columns: 64, access: [row_vectors, ldmatrix]}}"""
    source = """
        #include <cusmith/scatter.cuh>
        #include <cusmith/tile/halves.cuh>
        using namespace cusmith;
        bool all(float* reals, __nv_bfloat16* halves, long long* index, size_t n) {
          return scatter<op::add>(halves, n, index, halves + n, n) == cudaSuccess &&
                 scatter<op::add>(reals, n, index, reals + n, n) == cudaSuccess &&
                 scatter<op::exact_sum>(reals, n, index, reals + n, n) == cudaSuccess &&
                 scatter_arg<op::max>(reals, index + n, n, index, reals + n, n) == cudaSuccess;
        }
        __global__ void k(__half* p, unsigned int n) {
          __shared__ shared::halves t;
          block_load_async(t, p, n, n, n);
          block_copy_wait();
          t.store(n, 8, t.load(0, 0));
          block_store(p, n, t, n, n);
        }"""
    cusmith("generate", write(tmp_path / "config.yaml", config))
    include = f"-I{tmp_path}/generated/include"
    if program == "clang":
        clang(tmp_path, source, sm=sm, include=include)
    else:
        nvcc(tmp_path, source, "-c", sm=sm, program=program, include=include)


@pytest.mark.parametrize(
    "flags", sampled([[], ["--device-debug", "-DCUSMITH_CHECKED"]], []), ids=str
)
def test_nvrtc_with_only_our_headers(flags):
    source = each_algorithm(90, lambda t: t.header in ("", "vector_types.h") and t.size < 16)
    assert nvrtc(source, "-arch=sm_90", "-DTOUR_WITHOUT_HALVES", *flags) == ""


@pytest.mark.release
def test_nvrtc_with_every_type():
    flags = ["-arch=sm_90", "--device-int128", f"-I{TOOLKIT}/include"]
    assert nvrtc(each_algorithm(90), *flags) == ""


@pytest.mark.release
def test_two_translation_units_link_with_rdc(tmp_path):
    other = write(tmp_path / "other.cu", TOUR.replace("run_tour", "run_again"))
    nvcc(tmp_path, TOUR + "int main() {}", "-rdc=true", other)


@pytest.mark.parametrize("compiler", ["g++", "clang++-22"])
def test_plain_cpp_needs_no_toolkit_flag_or_library(tmp_path, compiler):
    source = """
        #include <cusmith/atomic/u128.cuh>
        #include <cusmith/buffer/f32.cuh>
        #include <cusmith/buffer/i4.cuh>
        #include <cusmith/copy.cuh>
        #include <cusmith/layout/mixed_scratch.cuh>
        int main() {
          constexpr cusmith::aligned_size_t<16> size(64);
          static_assert(cusmith::shared::mixed_scratch().bytes() == size);
          static_assert(sizeof(cusmith::aligned_buffer<float, 5>) == 32);
          __uint128_t wide = ~0ULL;
          cusmith::atomic::add(&wide, 1);
          return wide >> 64 == 1 ? 0 : 1;
        }"""
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", INCLUDE]
    run(compiler, *flags, write(tmp_path / "a.cpp", source), "-o", tmp_path / "a")
    run(tmp_path / "a")


def test_two_namespaces_share_a_source_file(tmp_path):
    config = write(tmp_path / "config.yaml", (ROOT / "config.yaml").read_text() + "namespace: a::b")
    cusmith("generate", config)
    other = TOUR.replace("<cusmith", "<a/b").replace("cusmith", "a::b").replace("tour", "other")
    nvcc(tmp_path, TOUR + other, "-c", f"-I{tmp_path}/generated/include")


def test_format_applies_the_users_style(tmp_path):
    write(tmp_path / "my style", "BasedOnStyle: LLVM\nIndentWidth: 7\nColumnLimit: 60\n")
    config = write(tmp_path / "config.yaml", SMALL + "format: {style: my style}")
    cusmith("generate", config)
    cusmith("check", config)
    files = snapshot(tmp_path / "generated")
    assert b"\n       return detail::basic<" in files["include/cusmith/api/atomic/basic.cuh"]
    source = ALL + "__global__ void k(float* p) { atomic::add(p, 1); }"
    nvcc(tmp_path, source, "-c", include=f"-I{tmp_path}/generated/include")

    write(tmp_path / "my style", "NoSuchKey: 1\n")
    done = cusmith("generate", config, check=False)
    assert (done.returncode, "NoSuchKey" in done.stdout) == (2, True)
    assert snapshot(tmp_path / "generated") == files
