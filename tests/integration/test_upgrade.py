"""What release 0.1.0 vendored is brought up to date in place."""

import shutil

from support import ROOT, cusmith, run, snapshot, write

RELEASE = "e632d57"
CMAKE = """cmake_minimum_required(VERSION 3.25)
project(user CXX)
add_subdirectory(gpu)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE acme::gpu::headers cusmith::headers)
"""
MAIN = """#include <acme/gpu/atomic/f32.cuh>
int main() { float cell = 1; acme::gpu::atomic::max(&cell, 2.0F); return cell != 2; }"""


def test_a_vendored_folder_of_0_1_0(tmp_path):
    run("git", "archive", RELEASE, "generator", "templates", "-o", tmp_path / "old.tar", cwd=ROOT)
    shutil.unpack_archive(tmp_path / "old.tar", tmp_path / "old")
    config, folder = ROOT / "tests/unit/format_1/config.yaml", tmp_path / "gpu"
    old = {"env": {"PYTHONPATH": tmp_path / "old"}, "cwd": tmp_path}
    assert cusmith("--version", **old).stdout == "cusmith 0.1.0\n"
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
