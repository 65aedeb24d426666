"""The headers keep clear of what hardware, PTX or a compiler is known to get wrong."""

import re
from collections import Counter

import pytest

from compilers import ALL, TOOLS, disassemble, explained, kernel, nvcc, nvrtc, ptx
from generator.catalog.instructions import INSTRUCTIONS
from generator.catalog.types import TYPES
from support import run
from tiers import sampled

FIXED_PTXAS = TOOLS / "cuda-13.3/nvidia/cu13/bin/ptxas"


def on_any_pointer(calls):
    """Kernels k0, k1, ... for pairs of a type and a call on `*p`, which may point anywhere."""
    return ALL + "".join(
        f'extern "C" __global__ void k{n}({name}** p, [[maybe_unused]] int x) {{ {call}; }}\n'
        for n, (name, call) in enumerate(calls)
    )


def test_no_generic_address_reaches_an_instruction_that_loses_remote_updates(tmp_path):
    lossy = {key: each for key, each in INSTRUCTIONS.items() if each.loses_remote_updates}
    assert len(lossy) == 10
    calls = [(TYPES[name].cpp, f"atomic::fetch_{operation}(*p, x)") for name, operation in lossy]
    code = ptx(tmp_path, on_any_pointer(calls))
    for n, instruction in enumerate(lossy.values()):
        found = set(re.findall(r"atom\.relaxed\.gpu\.(\S+)", code[f"k{n}"]))
        assert found == {f"global.{instruction.ptx}", f"shared.{instruction.ptx}", "cas.b64"}


@pytest.mark.parametrize("sm", sampled([75, 90], 90))
def test_only_a_shared_pointer_reaches_shared_memory(tmp_path, sm):
    calls = ["atomic::add({}, x)", "**p = atomic::load({})", "atomic::store({}, x)"]
    kernels = [("int", "int mine = x; " + call.format("&mine")) for call in calls]
    kernels += [("int", calls[1].format("&constant"))]
    source = "__constant__ int constant;\n" + on_any_pointer(
        [*kernels, ("int", calls[0].format("*p"))]
    )
    code = ptx(tmp_path, source, sm=sm)
    assert [name for name, text in code.items() if ".shared" in text] == ["k4"]
    assert "isspacep.shared" in code["k4"]


@pytest.mark.parametrize("sm", sampled([75, 90], 90))
def test_nothing_asks_whether_a_pointer_is_local(tmp_path, sm):
    calls = [("aligned_buffer<u4, 8, 4>", "(**p)[3] = u4(x)"), ("int", "atomic::add(*p, x)")]
    for text in ptx(tmp_path, on_any_pointer(calls), "-DCUSMITH_CHECKED", sm=sm).values():
        assert "isspacep.global" in text
        assert "isspacep.local" not in text


@pytest.mark.release
def test_an_architecture_below_sm_70_is_refused(tmp_path):
    program = TOOLS / "cuda-12.0/bin/nvcc"
    done = nvcc(tmp_path, ALL, "-ptx", sm=61, program=program, check=False)
    assert (done.returncode != 0, "needs sm_70 or later" in done.stdout) == (True, True)
    assert "-arch=sm_90" in nvrtc("#undef __CUDA_ARCH__\n#define __CUDA_ARCH__ 520\n" + ALL)


@pytest.mark.parametrize(
    ("toolkit", "scope", "refused"),
    [(1203, "device", False), (1203, "system", True), (1204, "system", False)],
)
def test_16_bytes_at_system_scope_need_cuda_12_4(tmp_path, toolkit, scope, refused):
    source = f"""#include <cusmith/detail/platform/compiler.cuh>
        #undef cusmith_TOOLKIT
        #define cusmith_TOOLKIT {toolkit}
        #include <cusmith/atomic/c128.cuh>
        using namespace cusmith;
        __global__ void k(double2* p) {{ atomic::store(p, p[1], scope::{scope}); }}"""
    done = nvcc(tmp_path, source, "-cubin", check=False)
    assert (done.returncode != 0) == refused
    assert ("at_system_scope_needs_sm_90_and_CUDA_12_4" in done.stdout) == refused


@pytest.mark.release
def test_16_byte_loops_for_blackwell_are_what_a_fixed_ptxas_makes(tmp_path):
    """cuDF saw wrong sums from such loops before CUDA 13.3. The two releases spell moves and sums
    differently, so this compares accesses, exchanges between lanes, and the flow of control."""
    cells = [cell for cell in explained(100) if cell["type"] in ("u128", "c128")]
    kernels = (kernel(f"k{n}", cell) for n, cell in enumerate(cells) if cell["method"] == "loop")
    nvcc(tmp_path, ALL + "".join(kernels), "-ptx", sm=100)
    pattern = (
        "ATOM|RED|LD[GSL]?\\b|ST[GSL]?\\b|SHFL|VOTE|MATCH|BRA|BSSY|BSYNC|BREAK|WARPSYNC|YIELD|EXIT"
    )

    def skeletons(ptxas, sm):
        run(ptxas, f"-arch=sm_{sm}", tmp_path / "result", "-o", tmp_path / "cubin")
        code = disassemble(tmp_path / "cubin")
        return {name: Counter(n for n in code[name] if re.match(pattern, n)) for name in code}

    for sm in (100, 120):
        ours = skeletons("ptxas", sm)
        assert sum(any("CAS.128" in name for name in each) for each in ours.values()) > 30
        assert ours == skeletons(FIXED_PTXAS, sm)
