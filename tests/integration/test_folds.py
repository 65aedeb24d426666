"""The generated tests of an operation with an identity pass right code, and only that."""

import pytest

from compilers import nvrtc
from support import ROOT, cusmith, run, write

OWN = ROOT / "tests/device/own"
MAKE = "make", "-f", ROOT / "tests/simulator/Makefile"
BROKEN = """
custom_types:
  pixel:
    cpp: Pixel
    header: pixel.h
    size: 8
    operations:
      nearest: {expression: "b.depth < a.depth ? b : a", identity: "Pixel{1e9, 0}"}
custom_operations:
  top: {types: i32, expression: "a < b ? b : a", identity: 0}
  rounded: {types: f32, expression: a + b, identity: 0, samples: [1e8, "-1e8", 0.5]}
  close: {types: f32, expression: a + b, identity: 0, samples: [0.1, 0.7], equal: fabs(a - b) < .01}
scatter: [{types: pixel, operations: nearest}]
atomics: [{types: i32, operations: top}, {types: f32, operations: [rounded, close]}]
"""


def test_a_broken_law_is_named_with_its_operation_and_its_values(tmp_path):
    cusmith("generate", write(tmp_path / "config.yaml", BROKEN))
    pixel = "#pragma once\nstruct alignas(8) Pixel { float depth; int colour; };"
    write(tmp_path / "generated/include/pixel.h", pixel)
    where = f"GENERATED={tmp_path}/generated", f"OUT={tmp_path}"
    run(*MAKE, "CASES=fold_pixel fold_i32 fold_f32", "CXXFLAGS=-O0", *where)
    found = run(tmp_path / "cases", "laws", check=False).stdout
    assert (
        "top of i32 has an identity that is not neutral: top(a, identity) differs from a" in found
    )
    assert "nearest of pixel depends on order: nearest(a, b) differs from nearest(b, a)" in found
    assert "for a = {" in found
    assert "rounded of f32 depends on grouping" in found
    assert "for a = 1e8, b = -1e8 and c = 0.5" in found
    assert "1 cases passed and 3 failed" in found


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    cusmith("generate", OWN / "config.yaml", "-o", folder)
    return folder


def run_cases(generated, cases):
    where = f"GENERATED={generated}", f"OUT={generated}/objects"
    run(*MAKE, f"CASES={cases}", "CXXFLAGS=-Og -DCUSMITH_CHECKED", *where)
    return run(generated / "objects/cases", env={"CUSMITH_TEST_SAMPLE": 4}, check=False)


@pytest.mark.release
def test_every_level_of_every_kind_on_the_simulator(own):
    names = [path.stem for kind in ("fold", "scatter") for path in own.glob(f"tests/{kind}_*.cu")]
    for cases in [*names, "calls scatter_f64"]:
        done = run_cases(own, cases)
        assert done.returncode == 0, done.stdout


@pytest.mark.release
@pytest.mark.parametrize(
    ("header", "right", "wrong", "cases"),
    [
        ("scatter/accumulators/locked.cuh", "== taken) return", "== 9) return", "scatter_moments"),
        ("block/busy_key.cuh", "      flush(send);", "", "scatter_summary"),
        ("scatter/kernels/own_tables.cuh", "mine.slot + mine.part", "mine.slot", "scatter_moments"),
        ("reducer/strip.cuh", "First + k * u32{sizeof(word)}", "First", "fold_box"),
        ("arithmetic/ranks.cuh", "(rank - turn)", "rank", "fold_summary"),
    ],
)
def test_a_planted_fault_is_caught(own, header, right, wrong, cases):
    path = own / "include/cusmith/detail" / header
    text = path.read_text()
    assert text.count(right) == 1
    path.write_text(text.replace(right, wrong))
    try:
        assert "FAILED" in run_cases(own, cases).stdout
    finally:
        path.write_text(text)


def test_an_aggregate_compiles_under_nvrtc(tmp_path):
    cusmith("generate", ROOT / "examples/group_by/config.yaml", "-o", tmp_path)
    source = """
        #include <shop/reducer/prices.cuh>
        __global__ void sum(shop::prices* table, const shop::prices* terms) {
          __shared__ shop::prices storage[8];
          const auto target = shop::make_reducer<shop::op::merge>(table, 8);
          const shop::block_reducer mine(target, storage, sizeof storage);
          mine.clear();
          mine.update(threadIdx.x % 8, terms[threadIdx.x]);
          mine.flush();
        }"""
    assert nvrtc(source, "-arch=sm_90", include=f"-I{tmp_path}/include") == ""
