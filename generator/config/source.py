"""A config as it is handed over, before it is parsed: a file's bytes, or a dict."""

import json
import os
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import ConfigError, Location, Problems

MAX_BYTES = 1 << 20


class Source(NamedTuple):
    name: str
    # What a relative path in the config starts from.
    folder: Path
    # YAML, or a dict's JSON.
    data: bytes
    is_dict: bool = False

    @property
    def key(self) -> bytes:
        return (b"dict " if self.is_dict else b"file ") + self.data


def source_of(config: str | os.PathLike[str] | Mapping[str, Any]) -> Source:
    source = _dict(config) if isinstance(config, Mapping) else _file(Path(config))
    if len(source.data) > MAX_BYTES:
        problems = Problems(source.name)
        raise problems.fatal(Location(), "the config is over 1 MiB", "split it into several")
    return source


def _file(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            return Source(str(path), path.parent, file.read(MAX_BYTES + 1))
    except OSError as error:
        remedy = "name a config file that you can read"
        if isinstance(error, FileNotFoundError):
            remedy = f'name a config file, or write one with `cusmith init "{path}"`'
        raise ConfigError(f"{path}: {error.strerror}; {remedy}") from error


def _dict(config: Mapping[str, Any]) -> Source:
    try:
        return Source("config", Path(), json.dumps(config, default=_plain).encode(), is_dict=True)
    except (TypeError, ValueError, RecursionError) as error:
        raise ConfigError(f"config: {error}; use dicts, lists, strings and numbers") from error


def _plain(value: object) -> object:
    """What JSON lacks. The types of NumPy and PyTorch print as names that a config knows."""
    if isinstance(value, type):
        return f"{value.__module__}.{value.__name__}"
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return sorted(value, key=str)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    return str(value)
