"""Makes the processes that write to one folder take turns."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

NAME = ".cusmith-lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The lock ends with the process. Its file lies in the folder, where every user, container and
    machine that shares the folder finds it, and is gone afterwards."""
    # Slow to import, and a cached call takes no lock.
    from filelock import FileLock

    if not os.access(folder, os.W_OK):
        yield
        return
    path = folder / NAME
    with FileLock(path):
        try:
            yield
        finally:
            # Removed while held, so a waiter sees that and starts anew. Windows can't remove an
            # open file, and there the library does it on release.
            with suppress(OSError):
                path.unlink()
