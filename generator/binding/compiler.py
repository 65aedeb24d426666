"""Runs nvcc, and finds the GPUs to compile for."""

import ctypes
import os
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from ..errors import BuildError

# A first call waits for these, so the compiler uses all cores, and host code is optimized lightly.
_FLAGS = (
    "-std=c++17", "-O1", "-shared", "--compiler-options=-fPIC,-fvisibility=hidden",
    "--split-compile=0", "--threads=4",
)  # fmt: skip
_USUAL_PLACE = "/usr/local/cuda/bin"
# The driver's numbers for a device's major and minor compute capability.
_CAPABILITY = (75, 76)


def compile_library(
    what: str, files: Mapping[str, str], main: str, sm: int | None, folders: Iterable[Path] = ()
) -> bytes:
    """`files` is by path, and its folder is an include path."""
    import shutil
    import subprocess
    import tempfile

    home = os.environ.get("CUDA_HOME")
    places = [f"{home}/bin", *os.get_exec_path()] if home else [*os.get_exec_path(), _USUAL_PLACE]
    nvcc = shutil.which("nvcc", path=os.pathsep.join(places))
    if nvcc is None:
        raise BuildError(
            f"cusmith needs nvcc to build {what}. Install the CUDA Toolkit and g++, and put nvcc "
            "on the PATH or set CUDA_HOME; or run `cusmith build` elsewhere, and copy its cache."
        )
    target = f" for sm_{sm}" if sm else ""
    print(f"cusmith: building {what}{target}\n", end="", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory(prefix="cusmith-") as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        # nvcc passes its paths through a shell, and splits them at commas; links have plain names.
        includes = ["-I."]
        for number, path in enumerate(folders):
            Path(folder, f".include{number}").symlink_to(path.absolute())
            includes.append(f"-I.include{number}")
        command = [os.path.abspath(nvcc), *_FLAGS, *([f"-arch=sm_{sm}"] if sm else []), *includes]
        done = subprocess.run(
            [*command, main, "-o", "built.so"],
            cwd=folder, capture_output=True, text=True, errors="replace", check=False,
        )  # fmt: skip
        if done.returncode != 0:
            raise BuildError(f"{nvcc} could not build {what}:\n{done.stdout}{done.stderr}")
        return Path(folder, "built.so").read_bytes()


@cache
def architectures() -> tuple[int, ...]:
    """Of this process's GPUs, by their numbers."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return ()
    found = ctypes.c_int()

    def attribute(device: int, number: int) -> int:
        driver.cuDeviceGetAttribute(ctypes.byref(found), number, device)
        return found.value

    if driver.cuInit(0) != 0 or driver.cuDeviceGetCount(ctypes.byref(found)) != 0:
        return ()
    major, minor = _CAPABILITY
    return tuple(
        10 * attribute(each, major) + attribute(each, minor) for each in range(found.value)
    )


def architecture_of(device: int) -> int:
    if not architectures():
        raise BuildError("cusmith found no NVIDIA driver with a GPU, which its calls need")
    return architectures()[device]
