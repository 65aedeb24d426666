"""Both ways of installing give a command, a module and a CMake package that work anywhere."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from generator import __version__
from support import GENERATED, ROOT, cusmith, run, snapshot, write
from tiers import sampled

OLDEST_PYTHON = ROOT / "build/tools/python-3.10/bin/python"


@pytest.fixture
def repository(tmp_path):
    """A repository with the working tree's files, committed or not."""
    folder = tmp_path / "repository"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).stdout.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-C", folder]
    for command in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *command)
    return folder


@pytest.mark.parametrize("route", sampled(["wheel", "git"], "git"))
def test_an_installed_package(tmp_path, repository, route):
    bin_ = tmp_path / "an environment/bin"
    run(OLDEST_PYTHON if route == "wheel" else sys.executable, "-m", "venv", bin_.parent)
    source = f"git+file://{repository}"
    if route == "wheel":
        run(sys.executable, "-m", "build", repository, "-o", tmp_path / "dist")
        [source] = (tmp_path / "dist").glob("*.whl")
    run(bin_ / "pip", "install", source)
    shutil.rmtree(repository)

    def installed(*command):
        env = {"PATH": f"{bin_}:{os.environ['PATH']}", "CUSMITH_CACHE_DIR": tmp_path / "cache"}
        return run(*command, cwd=tmp_path, env=env).stdout

    assert installed("cusmith", "--version") == f"cusmith {__version__}\n"
    assert "explain" in installed("cusmith", "--help")
    installed("cusmith", "init")
    installed("cusmith", "generate", ROOT / "config.yaml", "-o", "out")
    assert snapshot(tmp_path / "out") == snapshot(GENERATED)
    assert installed("cusmith", "schema") == cusmith("schema").stdout
    script = "import cusmith; print(cusmith.get_include(sys.argv[1]), cusmith.header(sys.argv[1]))"
    folder, header = installed("python", "-c", f"import sys; {script}", ROOT / "config.yaml").split(
        " ", 1
    )
    assert snapshot(Path(folder)) == snapshot(GENERATED / "include")
    assert header == cusmith("header", ROOT / "config.yaml").stdout + "\n"
    typed = write(tmp_path / "typed.py", "import cusmith\nsize: int = cusmith.get_include({})")
    mypy = [sys.executable, "-m", "mypy", "--python-executable", bin_ / "python", typed]
    assert 'expression has type "str"' in run(*mypy, cwd=tmp_path, check=False).stdout
    installed("cmake", "-S", ROOT / "examples/cmake_consumer", "-B", "build")
    installed("cmake", "--build", "build")
    assert (tmp_path / "build/peak").exists()
