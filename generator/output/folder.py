"""Compares an output folder with what it should hold, and brings it up to date without loss."""

import os
import shutil
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..errors import InputError
from . import lock
from .manifest import NAME, Manifest, UnreadableManifestError, digest, read_manifest

State = Literal["missing", "stale", "edited", "orphaned"]

_STAGING = ".cusmith-staging"


@dataclass(frozen=True)
class Difference:
    path: str
    state: State
    # The digest of what is there now, if that is a plain file.
    content: str = ""
    # Changing it would lose something that cusmith didn't write.
    foreign: bool = False


def check(folder: Path, files: dict[str, str]) -> list[Difference]:
    wanted = _manifest_of(files)
    if not folder.exists():
        return [Difference(path, "missing") for path in (*files, NAME)]
    recorded = read_manifest(folder)
    differences = _differences(folder, wanted, recorded)
    if recorded != wanted:
        differences.append(Difference(NAME, "stale" if (folder / NAME).exists() else "missing"))
    return differences


def write(folder: Path, files: dict[str, str], force: bool) -> list[Difference]:
    """Gives what it changed."""
    wanted = _manifest_of(files)
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        found = (folder / lock.NAME).lstat()
        if found.st_size or not stat.S_ISREG(found.st_mode):
            raise _name_taken(folder / lock.NAME)
    with lock.locked(folder):
        try:
            recorded = read_manifest(folder)
        except UnreadableManifestError:
            if not force:
                raise
            recorded = Manifest()
        differences = _differences(folder, wanted, recorded)
        _refuse_losses(folder, differences, recorded, force)
        staging = folder / _STAGING
        _remove_leftovers(staging)
        if differences or _content(folder / NAME) != digest(wanted.encoded()):
            staging.mkdir()
            try:
                _apply(folder, staging, files, wanted, differences)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
        return differences


def _manifest_of(files: dict[str, str]) -> Manifest:
    return Manifest({path: digest(text.encode()) for path, text in files.items()})


def _name_taken(path: Path) -> InputError:
    return InputError(f"{path}: cusmith needs this name while it writes; move this away")


def _remove_leftovers(staging: Path) -> None:
    """A killed run leaves numbered files there. Anything else is someone else's."""
    if not os.path.lexists(staging):
        return
    if (
        staging.is_symlink()
        or not staging.is_dir()
        or not all(path.name.isdigit() and path.is_file() for path in staging.iterdir())
    ):
        raise _name_taken(staging)
    shutil.rmtree(staging)


def _content(path: Path) -> str:
    return digest(path.read_bytes()) if path.is_file() else ""


def _differences(folder: Path, wanted: Manifest, recorded: Manifest) -> list[Difference]:
    found = []
    # Where case doesn't count, a name that has changed only its case still finds the old file.
    dropped = {path.lower(): path for path in recorded.paths() - wanted.paths()}
    for path in sorted(wanted.paths() | recorded.paths()):
        target = folder / path
        content = _content(target)
        old = dropped.get(path.lower(), path)
        if not os.path.lexists(target):
            if path in wanted.files:
                found.append(Difference(path, "missing"))
        elif content != wanted.files.get(path) or old != path:
            ours = recorded.wrote(path, content) or recorded.wrote(old, content)
            foreign = target.is_symlink() or not ours
            state: State = (
                "orphaned" if path not in wanted.files else "edited" if foreign else "stale"
            )
            found.append(Difference(path, state, content, foreign))
    return found


def _refuse_losses(
    folder: Path, differences: list[Difference], recorded: Manifest, force: bool
) -> None:
    errors = {}
    written = recorded.paths()
    for difference in differences:
        target = folder / difference.path
        for parent in Path(difference.path).parents[:-1]:
            place = folder / parent
            if place.is_symlink() or (place.exists() and not place.is_dir()):
                errors[place] = "the output needs a real folder here; move this away"
        if target.is_dir() and not target.is_symlink():
            errors[target] = "the output has a file here, not a folder; move this away"
        elif difference.foreign and not force:
            wrong = "this was edited" if difference.path in written else "cusmith didn't write this"
            errors[target] = f"{wrong}; move or delete it, or pass --force to lose it"
    if errors:
        raise InputError("\n".join(f"{path}: {message}" for path, message in errors.items()))


def _apply(
    folder: Path, staging: Path, files: dict[str, str], wanted: Manifest, changes: list[Difference]
) -> None:
    """All is written before anything is replaced, so a full disk leaves the folder as it was. In
    between, the manifest owns the old and the new content, so a later run can go on from a kill."""
    interim = Manifest(wanted.files, {each.path: each.content for each in changes if each.content})
    steps = [
        (NAME, interim.encoded()),
        *((each.path, files[each.path].encode()) for each in changes if each.path in files),
        (NAME, wanted.encoded()),
    ]
    for index, (_, data) in enumerate(steps):
        (staging / str(index)).write_bytes(data)

    def install(index: int) -> None:
        target = folder / steps[index][0]
        target.parent.mkdir(parents=True, exist_ok=True)
        (staging / str(index)).replace(target)

    install(0)
    # Removals come first: where case doesn't count, a new name may be an old file.
    for path in (each.path for each in changes if each.path not in files):
        (folder / path).unlink()
        with suppress(OSError):  # Stops at the first folder that holds anything else.
            for parent in Path(path).parents[:-1]:
                (folder / parent).rmdir()
    for index in range(1, len(steps)):
        install(index)
