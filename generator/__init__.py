"""cusmith writes specialized CUDA headers, and their tests, from a config."""

from .api import get_include, header
from .errors import ConfigError

__all__ = ["ConfigError", "__version__", "get_include", "header"]
__version__ = "0.2.0"
