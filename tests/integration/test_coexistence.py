"""Macros are global, yet outputs of different namespaces and releases share a source file."""

import shutil
from pathlib import Path

import pytest

from compilers import nvcc, ptx
from support import ROOT, cusmith, run, write

RELEASE_0_1_0 = "e632d57"
CONFIG = """
    orders: [acquire, release, acq_rel, seq_cst]
    atomics: [{types: [u64, f32, f16, c128], operations: all}]
    reducers: [{types: [f32], operations: add}]
    buffers: [{types: [u4], alignments: [4]}]
    namespace: """
HEADERS = ["atomic/u64", "atomic/f32", "atomic/f16", "atomic/c128", "reducer/f32", "buffer/u4"]
CALLS = """
namespace NAME_user {
using namespace NAMESPACE;
__host__ __device__ void use(unsigned long long* word, float* real, __half* half, double2* wide,
                             aligned_buffer<u4, 8, 4>* nibbles) {
  atomic::bit_xor(word, 5, order::release);
  atomic::max(real, 2.0F, order::seq_cst);
  atomic::fmin(half, half[1]);
  atomic::store(wide, atomic::load(wide + 1, order::acquire));
  make_reducer<op::add>(real, 9).update(*word, 1.0F);
  (*nibbles)[*word] = u4(3);
}
extern "C" __global__ void NAME(unsigned long long** word, float* real, __half* half, double2* wide,
                                aligned_buffer<u4, 8, 4>* nibbles) {
  use(*word, real, half, wide, nibbles);
}
}
"""
NAMESPACES = {"released": "cusmith", "one": "a::b", "other": "c"}


@pytest.fixture(scope="module")
def includes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    run("git", "-C", ROOT, "archive", "-o", folder / "old.tar", RELEASE_0_1_0, "generated/include")
    shutil.unpack_archive(folder / "old.tar", folder / "released")
    for name in ("one", "other"):
        cusmith("generate", write(folder / name / "config.yaml", CONFIG + NAMESPACES[name]))
    return [f"-I{folder / name}/generated/include" for name in NAMESPACES]


def source(*names):
    """Their headers take turns, so each output also meets the other's macros midway."""
    paths = (Path(*NAMESPACES[name].split("::"), header) for header in HEADERS for name in names)
    calls = (CALLS.replace("NAMESPACE", NAMESPACES[name]).replace("NAME", name) for name in names)
    return "".join(f"#include <{path}.cuh>\n" for path in paths) + "".join(calls)


def opcodes(text):
    return sorted(
        line.split()[0]
        for line in text.splitlines()
        if line.startswith("\t") and line.strip()[:1].isalpha()
    )


@pytest.mark.parametrize(
    "names", [("released", "one"), ("one", "released"), ("other", "one")], ids=str
)
def test_an_output_has_the_same_code_beside_another(tmp_path, includes, names):
    options = {"include": includes[0]}
    nvcc(tmp_path, source(*names), "-c", "-DCUSMITH_CHECKED", *includes[1:], **options)
    alone = ptx(tmp_path, source("one"), *includes[1:], **options)["one"]
    beside = ptx(tmp_path, source(*names), *includes[1:], **options)["one"]
    assert opcodes(beside) == opcodes(alone) != []
