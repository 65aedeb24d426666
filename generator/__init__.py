"""cusmith writes specialized CUDA headers and their tests from a config, and calls its scatters."""

from .api import get_include, header
from .binding.calls import scatter
from .binding.plans import Plan, plan
from .errors import BuildError, ConfigError

__all__ = [
    "BuildError", "ConfigError", "Plan", "__version__", "get_include", "header", "plan", "scatter",
]  # fmt: skip
__version__ = "0.3.0"
