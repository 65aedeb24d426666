"""What an earlier release vendored is brought up to date in place."""

import shutil

import pytest

from support import ROOT, cusmith, run, snapshot, write
from tiers import sampled

RELEASES = {"0.1.0": "e632d57", "0.2.0": "d896819"}
CMAKE = """cmake_minimum_required(VERSION 3.25)
project(user CXX)
add_subdirectory(gpu)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE acme::gpu::headers cusmith::headers)
"""
MAIN = """#include <acme/gpu/atomic/f32.cuh>
int main() { float cell = 1; acme::gpu::atomic::max(&cell, 2.0F); return cell != 2; }"""


@pytest.mark.parametrize("release", sampled(RELEASES, "0.2.0"))
def test_a_vendored_folder(tmp_path, release):
    run(
        "git",
        "archive",
        RELEASES[release],
        "generator",
        "templates",
        "-o",
        tmp_path / "old.tar",
        cwd=ROOT,
    )
    shutil.unpack_archive(tmp_path / "old.tar", tmp_path / "old")
    config, folder = ROOT / "tests/unit/format_1/config.yaml", tmp_path / "gpu"
    old = {"env": {"PYTHONPATH": tmp_path / "old"}, "cwd": tmp_path}
    assert cusmith("--version", **old).stdout == f"cusmith {release}\n"
    cusmith("generate", config, "-o", folder, **old)
    write(folder / "include/notes.txt", "mine")
    write(tmp_path / "CMakeLists.txt", CMAKE)
    write(tmp_path / "main.cpp", MAIN)

    def build_and_run():
        run("cmake", "--build", tmp_path / "build")
        run(tmp_path / "build/app")

    run("cmake", "-S", tmp_path, "-B", tmp_path / "build")
    build_and_run()
    assert "orphaned: " in cusmith("check", config, "-o", folder, check=False).stdout
    cusmith("generate", config, "-o", folder)
    cusmith("generate", config, "-o", tmp_path / "fresh")
    assert snapshot(folder) == snapshot(tmp_path / "fresh") | {"include/notes.txt": b"mine"}
    build_and_run()
