"""Both ways of installing give a command and a CMake package that work outside the checkout."""

import os
import shutil
import sys

import pytest

from generator import __version__
from support import GENERATED, ROOT, run, snapshot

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


@pytest.mark.parametrize("route", ["wheel", "git"])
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
        return run(*command, cwd=tmp_path, env={"PATH": f"{bin_}:{os.environ['PATH']}"}).stdout

    assert installed("cusmith", "--version") == f"cusmith {__version__}\n"
    assert "explain" in installed("cusmith", "--help")
    installed("cusmith", "init")
    installed("cusmith", "generate", ROOT / "config.yaml", "-o", "out")
    assert snapshot(tmp_path / "out") == snapshot(GENERATED)
    installed("cmake", "-S", ROOT / "examples/cmake_consumer", "-B", "build")
    installed("cmake", "--build", "build")
    assert (tmp_path / "build/peak").exists()
