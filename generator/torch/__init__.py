"""Scatters with gradients, and a switch that puts PyTorch's own on cusmith's kernels."""

from .function import scatter
from .switch import disable, enable, enabled

__all__ = ["disable", "enable", "enabled", "scatter"]
