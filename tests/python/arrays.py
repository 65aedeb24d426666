"""Arrays of each framework, from NumPy's and back."""

import numpy as np
import pytest

from generator.binding.compiler import architectures

HAS_GPU = bool(architectures())
DEVICE = "cuda" if HAS_GPU else "cpu"
FRAMEWORKS = [
    "DLPack",
    pytest.param("PyTorch", marks=pytest.mark.release),
    pytest.param("CuPy", marks=pytest.mark.gpu),
]


class Foreign:
    """An array of no known framework."""

    def __init__(self, inner):
        self.inner = inner

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, **options):
        return self.inner.__dlpack__(**options) if HAS_GPU else self.inner.__dlpack__()

    def __getitem__(self, key):
        return self.inner[key] if isinstance(key, int) else Foreign(self.inner[key])


def to_device(framework, array):
    array = np.array(array)
    if framework == "PyTorch":
        import torch

        return torch.from_numpy(array).to(DEVICE)
    if HAS_GPU:
        import cupy

        array = cupy.asarray(array)
    return Foreign(array) if framework == "DLPack" else array


def to_host(array):
    array = array.inner if isinstance(array, Foreign) else array
    if isinstance(array, np.ndarray):
        return array
    return array.get() if hasattr(array, "get") else array.detach().cpu().numpy()
