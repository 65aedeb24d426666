"""Passes the output through the user's clang-format."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from ..errors import InputError
from .render import is_cpp

# The user's style, but the code is C++17, whatever that says: GNU's is for C++03.
_STYLE = "--style={BasedOnStyle: InheritParentConfig, Standard: c++17}"
# `SpacesInAngles` takes a launch's brackets for a template's, and pulls them apart.
_LAUNCH = re.compile(r"<[\s\\]*<[\s\\]*<([^;]*?)>[\s\\]*>[\s\\]*>(?=[\s\\]*\()")


def formatted(files: dict[str, str], style: Path | str) -> dict[str, str]:
    name = os.environ.get("CUSMITH_CLANG_FORMAT") or "clang-format"
    program = shutil.which(name)
    if program is None:
        raise InputError(
            f"the config has `format`, but {name} was not found; install it, name it in "
            "CUSMITH_CLANG_FORMAT, or remove `format`"
        )
    rules = style.read_bytes() if isinstance(style, Path) else f"BasedOnStyle: {style}".encode()
    paths = [path for path in files if is_cpp(path)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".clang-format").write_bytes(rules)
        for path in paths:
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(files[path].encode())
        command = [os.path.abspath(program), "-i", _STYLE, *paths]
        run = subprocess.run(
            command, cwd=folder, capture_output=True, errors="replace", check=False
        )
        if run.returncode != 0:
            raise InputError(f"{style}: {name} failed; mend what it reports:\n{run.stderr[:2000]}")
        texts = {path: Path(folder, path).read_text(encoding="utf-8") for path in paths}
    return files | {path: _LAUNCH.sub(r"<<<\1>>>", text) for path, text in texts.items()}
