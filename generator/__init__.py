"""cusmith writes specialized CUDA headers, and their tests, from a config."""

__version__ = "0.1.0"
