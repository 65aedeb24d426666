"""These tests run on the GPU if there is one, and otherwise on the simulator, with arrays in the
host's memory."""

import os
import shutil
from pathlib import Path

import filelock
import pytest

from arrays import HAS_GPU
from generator.binding import compiler, frameworks
from support import ROOT, run

SIMULATOR_BUILD = ROOT / "build/simulator/python"


def pytest_collection_modifyitems(items):
    """Without a GPU, tests that need one can't pass, and so aren't counted."""
    if not HAS_GPU:
        assert os.environ.get("CUSMITH_REQUIRE_GPU", "0") in ("", "0"), "there is no GPU"
        items[:] = [item for item in items if not item.get_closest_marker("gpu")]


@pytest.fixture(scope="session", autouse=True)
def _device():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUSMITH_CACHE_DIR", str(ROOT / f"build/python-cache-{int(HAS_GPU)}"))
        if not HAS_GPU:
            simulate(patch)
        yield


def simulate(patch):
    SIMULATOR_BUILD.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(SIMULATOR_BUILD / "lock"):
        run(
            "make",
            "-j2",
            "-f",
            "tests/simulator/Makefile",
            "LIBRARY=1",
            f"OUT={SIMULATOR_BUILD}",
            SIMULATOR_BUILD / "runtime.a",
            cwd=ROOT,
        )
    patch.setenv("SIMULATOR_BUILD", str(SIMULATOR_BUILD))
    patch.setenv("SIMULATOR_CUDA", str(Path(shutil.which("nvcc")).resolve().parents[1]))
    patch.setenv("CUDA_HOME", str(Path(__file__).with_name("simulated")))
    patch.setattr(compiler, "architectures", lambda: (90,))

    def on_the_host(self, count, _, dtype):
        array = self._torch.empty(count, dtype=getattr(self._torch, dtype))
        return array, array.data_ptr()

    torch = frameworks.Torch
    patch.setattr(torch, "is_on_a_gpu", staticmethod(lambda tensor: tensor.is_cpu))
    patch.setattr(torch, "stream", lambda *_: 0)
    patch.setattr(torch, "scratch", lambda *given: on_the_host(*given, "uint8"))
    patch.setattr(torch, "integers", lambda *given: on_the_host(*given, "int32"))
