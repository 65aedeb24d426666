"""The generated test of a custom operation passes right code, and only that."""

import pytest

from support import ROOT, cusmith, run, write

CONFIG = """
custom_types:
  total: {cpp: Total, header: total.h, size: 4, operations: {grow: "grow(a, b)"}}
atomics: [{types: total, operations: grow}, {types: f16}]
"""
# The simulated device fuses the multiply with the add, as a GPU does, and the host doesn't.
HEADER = """#include <cmath>
#include "runtime.hpp"
struct Total { float sum; };
inline Total grow(Total a, Total b) {
  volatile float product = b.sum * 1.1e30F;
  const bool on_device = simulator::is_on_a_stack(__builtin_frame_address(0));
  return {on_device ? std::fma(b.sum, 1.1e30F, a.sum) : a.sum + product};
}
"""
SWAP = "return compare_and_swap_word<Access>(address, expected, desired);"
LOSSY_SWAP = "return exchange_word<Access>(address, desired), expected;"


@pytest.mark.release
def test_other_arithmetic_passes_and_a_lost_update_fails(tmp_path):
    cusmith("generate", write(tmp_path / "config.yaml", CONFIG))
    write(tmp_path / "generated/include/total.h", HEADER)
    where = f"GENERATED={tmp_path}/generated", f"OUT={tmp_path}"
    make = "make", "-f", ROOT / "tests/simulator/Makefile", "CASES=atomic_total", *where
    run(*make)
    assert "1 cases passed" in run(tmp_path / "cases", "total grow").stdout

    retry = tmp_path / "generated/include/cusmith/detail/atomic/retry.cuh"
    assert SWAP in retry.read_text()
    write(retry, retry.read_text().replace(SWAP, LOSSY_SWAP))
    run(*make)
    assert "FAILED atomic total grow" in run(tmp_path / "cases", "total grow", check=False).stdout
