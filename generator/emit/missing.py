"""The headers that explain, as a compile error, what a config lacks."""

from collections.abc import Iterator

from ..config.model import Config
from .render import File

_SECTIONS = {"atomic": "atomics", "reducer": "reducers", "scatter": "scatter"}


def missing_headers() -> Iterator[File]:
    for family, section in _SECTIONS.items():
        context = {"family": family, "section": section}
        yield File(f"detail/{family}/missing.cuh", "missing.cuh", context)


def absent_header(config: Config) -> File:
    """`config` has what its sections imply, and those real classes need no stand-in."""
    present = {
        "buffers": config.buffers or config.shared_memory,
        "reducers": config.reducers,
        "scatter": config.scatter,
    }
    sections = [name for name, entries in present.items() if not entries]
    return File("absent.cuh", "absent.cuh", {"sections": sections})
