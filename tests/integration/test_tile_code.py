"""What tiles compile to, and what the compiler says where a config lacks something."""

import pytest

from compilers import TOOLKIT, nvcc, nvrtc, sass
from support import cusmith, write

CONFIG = """
shared_memory:
  tiles:
    wide: {type: f32, rows: 64, columns: 32, access: [tma, column_vectors]}
    narrow: {type: u8, rows: 9, columns: 7, access: columns}
  layouts:
    stages: {flags: u8, wide: wide}
"""
HEAD = "#include <cusmith/layout/stages.cuh>\nusing namespace cusmith;\n"
KERNELS = """
#define KERNEL(name) \\
  extern "C" __global__ void name(shared::stages s, float* p, long long pitch, int n)
KERNEL(pieces) {
  for (int i = threadIdx.x; i < n; i += 32) {
    aligned_buffer<float, 4> piece;
    piece.fill(p[i]);
    s.wide(n).store(i, 4, piece);
  }
  __syncthreads();
  s.wide(n).load(threadIdx.x, 8).store_aligned(p + pitch * threadIdx.x);
}
KERNEL(promised) { block_load_async(s.wide(n), p, pitch, n, n, whole_pieces<128>{}); }
KERNEL(copies) {
  block_load(s.wide(0), p, pitch, n, n);
  block_store(p + n, pitch, s.wide(0), n, n);
}
"""


@pytest.fixture(scope="module")
def include(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiles")
    cusmith("generate", write(folder / "config.yaml", CONFIG))
    return f"-I{folder}/generated/include"


def test_pieces_move_whole_and_nothing_lies_in_local_memory(tmp_path, include):
    code = sass(tmp_path, HEAD + KERNELS, include=include)
    moves = {name for name in code["pieces"] if name.startswith(("STS", "LDS", "STG"))}
    assert moves == {"STS.128", "LDS.128", "STG.E.128"}
    assert [name for name in code["promised"] if "LDGSTS" in name] == ["LDGSTS.E.BYPASS.128"] * 4
    assert not [name for name in code["copies"] if name.startswith(("STL", "LDL", "LD.", "ST."))]


@pytest.mark.parametrize("sm", [75, 90])
def test_nvrtc_compiles_the_copies_after_min_and_max_macros(include, sm):
    macros = "#define min(a, b) broken\n#define max(a, b) broken\n"
    flags = f"-arch=compute_{sm}", f"-I{TOOLKIT}/include"
    assert nvrtc(macros + HEAD + KERNELS, *flags, include=include) == ""


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        ("__shared__ shared::tile<int, 2, 2> t; t(0, 0) = 1;", "'shared_memory"),
        ("__shared__ shared::narrow t; t.load(0, 0);", "with row_vectors or column_vectors"),
        ("__shared__ shared::narrow t; block_load(t, nullptr, 0, 1.5, 1);", "counted by integers"),
    ],
)
def test_a_compile_error_says_what_to_do(tmp_path, include, statements, words):
    source = f"#include <cusmith/tile/narrow.cuh>\n{HEAD}__global__ void k() {{ {statements} }}"
    done = nvcc(tmp_path, source, "-ptx", include=include, check=False)
    assert words in next(line for line in done.stdout.splitlines() if "error" in line)
