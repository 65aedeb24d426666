"""manifest.json: which files of a folder cusmith wrote, and with what content."""

import hashlib
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from .. import __version__
from ..errors import InputError

NAME = "manifest.json"
FORMAT = 1


class UnreadableManifestError(InputError):
    """Damaged, or another program's. Unlike a later format, --force may replace it."""


def digest(data: bytes) -> str:
    """Line endings don't count, since git changes them."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


@dataclass(frozen=True)
class Manifest:
    files: dict[str, str] = field(default_factory=dict)
    # While a run is under way, or after it was killed: what it was replacing or removing.
    replacing: dict[str, str] = field(default_factory=dict)

    def paths(self) -> set[str]:
        return {*self.files, *self.replacing}

    def wrote(self, path: str, content: str) -> bool:
        return content in (self.files.get(path), self.replacing.get(path))

    def encoded(self) -> bytes:
        entries = {"format": FORMAT, "generator": f"cusmith {__version__}", "files": self.files}
        if self.replacing:
            entries["replacing"] = self.replacing
        return (json.dumps(entries, indent=2) + "\n").encode()


def read_manifest(folder: Path) -> Manifest:
    """The files that it lists may be removed, so only what cusmith could have written passes."""
    path = folder / NAME
    if not os.path.lexists(path):
        return Manifest()
    if path.is_dir() and not path.is_symlink():
        raise InputError(f"{path}: the output has a file here, not a folder; move this away")
    try:
        entries = json.loads(path.read_bytes() if path.is_file() else b"")
        if path.is_symlink() or not re.fullmatch(r"cusmith \d\S*", entries["generator"]):
            raise ValueError
        if entries["format"] > FORMAT:
            raise InputError(
                f"{path}: format {entries['format']} is from a later cusmith; upgrade this one"
            )
        manifest = Manifest({**entries["files"]}, {**entries.get("replacing", {})})
        for name, content in (*manifest.files.items(), *manifest.replacing.items()):
            if not _is_output_path(name) or not re.fullmatch(r"[0-9a-f]{64}", content):
                raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableManifestError(
            f"{path}: this is damaged, or not cusmith's; restore it, choose another folder, or "
            "replace it with `generate --force`"
        ) from error
    return manifest


def _is_output_path(name: str) -> bool:
    """Below the folder on every system, and not another way to write one of the other paths."""
    parts = name.split("/")
    return name.lower() != NAME and all(re.fullmatch(r"\w+([.-]\w+)*", part) for part in parts)
