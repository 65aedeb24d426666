"""What the Python tests share."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GENERATED = ROOT / "generated"
WINDOWS = sys.platform == "win32"
SMALL = "atomics: [{types: [i32, f32], operations: add}]\n"


def run(*command, check=True, env=None, **options):
    """Runs a program; its two streams come back together, as `stdout`."""
    done = subprocess.run(
        [str(part) for part in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        timeout=900,
        check=False,
        **options,
    )
    assert not check or done.returncode == 0, done.stdout
    return done


def cusmith(*arguments, env=None, **options):
    env = {"PYTHONPATH": ROOT} | (env or {})
    return run(sys.executable, "-B", "-m", "generator", *arguments, env=env, **options)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
