"""Makes the processes that write to one folder take turns."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError

NAME = ".cusmith-lock"
# Before this release, a waiter didn't notice that the file was removed, and ran beside the next.
_LEAST_FILELOCK = (3, 29, 7)
_SECONDS_TO_SET_THE_MODE = 2


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The lock ends with the process. Its file lies in the folder, where every user, container and
    machine that shares the folder finds it, and is gone afterwards."""
    # Slow to import, and a cached call takes no lock.
    import filelock

    _require_release(filelock.__version__)
    if not os.access(folder, os.W_OK):
        yield
        return
    path = folder / NAME
    # Any user who may write to the folder must be able to open the file.
    lock = filelock.FileLock(path, mode=0o666)
    # Another user's new file has that mode only a moment later, as the umask applies at first.
    deadline = time.monotonic() + _SECONDS_TO_SET_THE_MODE
    while not lock.is_locked:
        try:
            lock.acquire()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    try:
        yield
    finally:
        # Removed while held, so a waiter sees that and starts anew. Windows can't remove an open
        # file, and there the library does it on release.
        with suppress(OSError):
            path.unlink()
        lock.release()


def _require_release(version: str) -> None:
    """pip and CMake see to this, but a checkout runs with whatever is installed."""
    if tuple(map(int, re.findall(r"\d+", version)[:3])) < _LEAST_FILELOCK:
        wanted = "filelock>=" + ".".join(map(str, _LEAST_FILELOCK))
        remedy = f'"{sys.executable}" -m pip install "{wanted}"'
        raise InputError(f"cusmith: filelock {version} would let two runs overlap; run {remedy}")
