"""Generated files in the user's cache, in folders that are named by their contents.

A key's file holds the name of its folder. Every use checks the folder against that name, so a
reader needs no lock, and whatever is damaged or half written is made again.
"""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from ..places import PACKAGE, TEMPLATES
from .lock import locked

Entry = tuple[Path, dict[str, bytes]]
_REMEDY = "mend that, or name another folder in CUSMITH_CACHE_DIR"


def entry(key: bytes, make: Callable[[], Mapping[str, str | bytes]]) -> Entry:
    """The folder and its files. `make` must give the same, or as good, for the same key."""
    root = _root()
    pointer = root / "keys" / _name(key)
    with suppress(OSError, ValueError):
        name = pointer.read_text(encoding="ascii")
        if name.isalnum() and _digest(files := _read(root / name)) == name:
            return root / name, files

    files = {
        path: data.encode() if isinstance(data, str) else data for path, data in make().items()
    }
    folder = root / _digest(files)
    with _writing(root):
        _mend(folder, files)
        _put(root, pointer, folder.name.encode())
    return folder, files


def slow_entry(key: bytes, make: Callable[[], Mapping[str, str | bytes]]) -> Entry:
    """The same, but of the processes that want it at once, one makes it and the others wait."""

    def missing() -> dict[str, bytes]:
        raise LookupError

    with suppress(LookupError):
        return entry(key, missing)
    with _writing(_root() / "locks" / _name(key)):
        return entry(key, make)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            yield
    except OSError as error:
        if _REMEDY in str(error):
            raise
        raise OSError(error.errno, f"{error.strerror}; {_REMEDY}", error.filename) from error


def _name(key: bytes) -> str:
    return _digest({_generator(): key})


def _root() -> Path:
    if chosen := os.environ.get("CUSMITH_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "cusmith").expanduser().absolute()


@cache
def _generator() -> str:
    """Stands for the generator itself. Its version would not do: a checkout changes under one."""
    folders = [PACKAGE] if TEMPLATES.parent == PACKAGE else [PACKAGE, TEMPLATES]
    return "".join(_digest(_read(folder)) for folder in folders)


def _digest(files: dict[str, bytes]) -> str:
    total = hashlib.sha256()
    for path in sorted(files):
        total.update(b"%s\0%d\0" % (os.fsencode(path), len(files[path])))
        total.update(files[path])
    return total.hexdigest()[:32]


def _walk(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All but the folders. pathlib would take most of a cached call's time."""
    for each in list(os.scandir(folder)):
        if not each.is_dir(follow_symlinks=False):
            yield prefix + each.name, each
        elif each.name != "__pycache__":
            yield from _walk(each.path, f"{prefix}{each.name}/")


def _read(folder: Path) -> dict[str, bytes]:
    files = {}
    for path, each in _walk(folder):
        if each.is_file():
            with open(each, "rb", buffering=0) as file:
                files[path] = file.read()
    return files


def _mend(folder: Path, files: dict[str, bytes]) -> None:
    """Leaves the sound files alone, since a compiler may be reading them."""
    for path, each in _walk(folder) if folder.is_dir() else ():
        if path not in files:
            os.unlink(each)
    for path, data in files.items():
        _put(folder.parent, folder / path, data)


def _put(root: Path, path: Path, data: bytes) -> None:
    """Makes `path` hold `data`, whatever is in the way below `root`."""
    import shutil

    with suppress(OSError):
        if path.read_bytes() == data:
            return
    for place in (root / part for part in reversed(path.relative_to(root).parents[:-1])):
        if not place.is_dir():
            place.unlink(missing_ok=True)
            place.mkdir()
    if path.is_symlink():
        path.unlink()
    elif path.is_dir():
        shutil.rmtree(path)
    path.write_bytes(data)
