"""Passes the output through the user's clang-format."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from ..errors import InputError
from .render import is_cpp


def formatted(files: dict[str, str], style: Path | str) -> dict[str, str]:
    name = os.environ.get("CUSMITH_CLANG_FORMAT", "clang-format")
    program = shutil.which(name)
    if program is None:
        raise InputError(
            f"the config has `format`, but {name} was not found; install it, name it in "
            "CUSMITH_CLANG_FORMAT, or remove `format`"
        )
    option = f"--style=file:{style.resolve()}" if isinstance(style, Path) else f"--style={style}"
    paths = [path for path in files if is_cpp(path)]
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(files[path], encoding="utf-8")
        command = [os.path.abspath(program), "-i", option, *paths]
        run = subprocess.run(
            command, cwd=folder, capture_output=True, errors="replace", check=False
        )
        if run.returncode != 0:
            raise InputError(f"{style}: {name} failed; mend what it reports:\n{run.stderr[:2000]}")
        return files | {path: Path(folder, path).read_text(encoding="utf-8") for path in paths}
