"""Scatter on the simulator, beyond what the README's test command runs there: every variant, every
source and other architectures; and planted faults, which show that those tests can fail."""

import re
import shutil
from dataclasses import dataclass

import pytest

from compilers import TOOLKIT, nvrtc
from support import GENERATED, ROOT, cusmith, run

SIMULATOR = ROOT / "tests/simulator"
# As in tests/simulator/CMakeLists.txt.
SAMPLE = {"CUSMITH_TEST_SAMPLE": 12}
FIRST_TIERS_SAMPLE = {"CUSMITH_TEST_SAMPLE": 16}


@dataclass(frozen=True)
class Fault:
    name: str
    header: str
    # Whitespace in `right` matches any.
    right: str
    wrong: str
    caught_by: str


FAULTS = [
    Fault(
        "a missing barrier",
        "kernels/grouping.cuh",
        "? rank : 0; } block::sync();",
        "? rank : 0; }",
        "scatter_u8",
    ),
    Fault(
        "the last update lost",
        "sources/updates.cuh",
        "mine <= last",
        "mine < last",
        "scatter_u8",
    ),
    Fault(
        "totals that are not cleared",
        "dispatch/methods.cuh",
        "if (adds && setup.totals.slots != 0) CUSMITH_TRY(on.launch(clear_totals_kernel",
        "if (false) CUSMITH_TRY(on.launch(clear_totals_kernel",
        "scatter_f64",
    ),
    Fault(
        "an array in scratch that is too short",
        "dispatch/partitioned_setup.cuh",
        "size_t{layout.tiles} * (layout.buckets + 1)",
        "size_t{layout.tiles} * layout.buckets",
        "scatter_mocks",
    ),
    Fault(
        "positions that count from their pass",
        "kernels/positions.cuh",
        "in.index.first_update + updates[j]",
        "updates[j]",
        "scatter_f64",
    ),
    Fault(
        "an index cut to 32 bits",
        "sources/updates.cuh",
        "high_bits != 0",
        "false",
        "scatter_calls",
    ),
    Fault(
        "a mean that rounds toward zero",
        "accumulators/mean.cuh",
        "~(~sum / count)",
        "0 - (0 - sum) / count",
        "scatter_i16",
    ),
    Fault(
        "a lower bound that rounds up",
        "accumulators/exact/bounded_sum.cuh",
        "add_downward(low(), below)",
        "add_upward(low(), below)",
        "scatter_f64",
    ),
    Fault(
        "a kernel that doesn't wait for the one before",
        "kernels/segmented.cuh",
        "follow_previous_kernel();",
        "",
        "scatter_u8",
    ),
    Fault(
        "a row's offset in 32 bits",
        "kernels/table_row.cuh",
        "row_ * to_.pitch",
        "row_ * static_cast<u32>(to_.pitch)",
        "scatter_mocks",
    ),
]


def run_cases(generated, out, cases, *settings, env=SAMPLE):
    where = [f"GENERATED={generated}", f"OUT={out}", f"CUDA={TOOLKIT}"]
    run("make", "-f", SIMULATOR / "Makefile", f"CASES={cases}", "CXXFLAGS=-Og", *where, *settings)
    return run(out / "cases", env=env, check=False)


def assert_passes(done):
    assert done.returncode == 0, done.stdout


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """The output for a variant of each class."""
    folder = tmp_path_factory.mktemp("classes")
    cusmith("generate", SIMULATOR / "scatter.yaml", "-o", folder)
    return folder


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    """Tests with the same flags and headers share a folder, and so compile the harness once."""
    return tmp_path_factory.mktemp("objects")


def files_in(generated):
    return sorted(path.stem for path in generated.glob("tests/scatter_*.cu"))


@pytest.mark.release
@pytest.mark.parametrize("cases", files_in(GENERATED))
def test_every_variant(objects, cases):
    assert_passes(run_cases(GENERATED, objects / "matrix", cases))


@pytest.mark.release
@pytest.mark.parametrize("setting", ["CXXFLAGS=-Og -DCUSMITH_TEST_EVERY_SOURCE", "SM=80"])
def test_every_class_from_every_source_and_for_an_older_architecture(classes, tmp_path, setting):
    for cases in files_in(classes):
        assert_passes(run_cases(classes, tmp_path, cases, setting))


@pytest.mark.release
def test_every_class_with_every_check(classes, objects):
    for cases in files_in(classes):
        assert_passes(run_cases(classes, objects / "classes", cases, env={"SIMULATOR_SEED": 1}))


def planted(fault, generated):
    """The header's path, and its text with the fault."""
    path = generated / "include/cusmith/detail/scatter" / fault.header
    right, wrong = (text.replace("CUSMITH_", "cusmith_") for text in (fault.right, fault.wrong))
    pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", right)))
    text, places = re.subn(pattern, lambda _: wrong, path.read_text())
    assert places == 1, f"{fault.header} has changed: plant '{fault.name}' anew"
    return path, text


def test_each_fault_can_still_be_planted(classes):
    for fault in FAULTS:
        path, text = planted(fault, classes)
        assert text != path.read_text()


@pytest.mark.release
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_a_planted_fault_is_caught(classes, objects, fault):
    copy = objects / "faulty"
    if not copy.exists():
        shutil.copytree(classes, copy)
    path, text = planted(fault, copy)
    original = path.read_text()
    path.write_text(text)
    try:
        done = run_cases(copy, copy / "objects", fault.caught_by, env=FIRST_TIERS_SAMPLE)
    finally:
        path.write_text(original)
    assert "FAILED" in done.stdout, done.stdout


@pytest.mark.parametrize("call", ["scatter<op::add>(out, 1", "scatter_arg<op::max>(out, at, 1"])
def test_nvrtc_is_told_that_scatter_is_a_call_of_the_host(call):
    source = f"""#include <cusmith/scatter/f32.cuh>
        using namespace cusmith;
        __global__ void kernel(float* out, long long* at, int* index) {{
          {call}, index, out, 1);
        }}"""
    log = nvrtc(source, "-arch=compute_90")
    assert "scatter is a call of the host" in log
    assert log.count("error:") == 1, log
