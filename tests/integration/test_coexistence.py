"""Macros are global, yet outputs of different namespaces and releases share a source file."""

import shutil
from pathlib import Path

import pytest

from compilers import nvcc, ptx
from support import ROOT, cusmith, run, write

RELEASES = {"v0_1": "e632d57", "v0_2": "d896819"}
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
NAMESPACES = {"v0_1": "first", "v0_2": "second", "usual": "cusmith", "one": "a::b", "other": "a_b"}


@pytest.fixture(scope="module")
def includes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    for name, namespace in NAMESPACES.items():
        config, release = write(folder / name / "config.yaml", CONFIG + namespace), {}
        if name in RELEASES:
            archive, old = folder / f"{name}.tar", folder / name
            run("git", "archive", RELEASES[name], "generator", "templates", "-o", archive, cwd=ROOT)
            shutil.unpack_archive(archive, old)
            release = {"env": {"PYTHONPATH": old}, "cwd": old}
        cusmith("generate", config, **release)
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
    "names", [("v0_1", "v0_2", "usual"), ("usual", "v0_2", "v0_1"), ("other", "one")], ids=str
)
def test_an_output_has_the_same_code_beside_another(tmp_path, includes, names):
    options = {"include": includes[0]}
    nvcc(tmp_path, source(*names), "-c", "-DCUSMITH_CHECKED", *includes[1:], **options)
    beside = ptx(tmp_path, source(*names), *includes[1:], **options)
    for name in names:
        alone = ptx(tmp_path, source(name), *includes[1:], **options)
        assert opcodes(beside[name]) == opcodes(alone[name]) != []
