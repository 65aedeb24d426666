"""What `host: false` leaves out."""

from collections.abc import Iterator

from ..catalog.architectures import WIDE_ATOMICS, WIDE_SYSTEM_ATOMICS
from ..config.model import Config
from .render import File


def has_host_atomics(config: Config) -> bool:
    """A packed buffer works on the host whatever the config says, and it writes by atomics."""
    return config.host or any(type_.kind == "packed" for type_ in config.buffers)


def host_headers(config: Config) -> Iterator[File]:
    """Those that depend on it. A stand-in takes the path of the plain header that it replaces."""
    host = has_host_atomics(config)
    context = {"features": (WIDE_ATOMICS, WIDE_SYSTEM_ATOMICS), "host": host}
    yield File("detail/platform/memory/u128.cuh", "platform/wide_memory.cuh", context)
    if host:
        return
    yield File("detail/platform/host_memory.cuh", "no_host/host_memory.cuh")
    # The host still needs its float arithmetic to read a sum, and to prepare a scatter.
    if not config.reducers and not config.scatter:
        yield File("detail/platform/soft_floats.cuh", "no_host/soft_floats.cuh")
