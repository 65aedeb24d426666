"""Separate projects that use cusmith by each route, in paths with spaces."""

import re
import shutil
import sys
from itertools import combinations_with_replacement

import pytest
import yaml

from support import ROOT, cusmith, run, snapshot, write
from tiers import sampled

GENERATORS = ["Ninja", "Unix Makefiles", "Ninja Multi-Config"]
CONFIG = "atomics: {types: [i32], operations: add}\n"
MAIN = """#include <cusmith/atomic/i32.cuh>
int main() { int cell = 1; return cusmith::atomic::fetch_add(&cell, 1) + cell - 3; }"""
LIBRARY = "cusmith_add_library(atomics CONFIG atomics.yaml)\n"
APP = "add_executable(app main.cpp)\ntarget_link_libraries(app PRIVATE atomics)\n"
LIBRARY_ROUTES = ["cusmith_add_library", "cusmith_vendor", "add_subdirectory"]
ROUTES = {
    "find_package": 'find_package(cusmith 0.1 CONFIG REQUIRED PATHS "${CUSMITH}")\n',
    "add_subdirectory": 'add_subdirectory("${CUSMITH}" cusmith)\n',
    "FetchContent": """include(FetchContent)
        FetchContent_Declare(cusmith URL "${CUSMITH}" DOWNLOAD_EXTRACT_TIMESTAMP ON)
        FetchContent_MakeAvailable(cusmith)\n""",
}


class Project:
    def __init__(self, folder):
        self.source, self.binary = folder / "my source", folder / "my build"
        self.cusmith = folder / "cusmith copy"
        for name in ("cmake", "generator", "templates"):
            shutil.copytree(ROOT / name, self.cusmith / name)
        shutil.copy(ROOT / "CMakeLists.txt", self.cusmith)
        self.write("atomics.yaml", CONFIG)
        self.write("main.cpp", MAIN)

    def write(self, name, text):
        return write(self.source / name, text)

    def configure(self, lines, *options, generator="Ninja", python=sys.executable, check=True):
        head = "cmake_minimum_required(VERSION 3.25)\nproject(user LANGUAGES CXX)\n"
        self.write("CMakeLists.txt", head + lines)
        options = [f"-DCUSMITH={self.cusmith}", f"-DPython3_EXECUTABLE={python}", *options]
        folders = ["-S", self.source, "-B", self.binary]
        return run("cmake", *folders, "-G", generator, *options, check=check)

    def build(self, *target, check=True):
        target = ["--target", *target] if target else []
        return run("cmake", "--build", self.binary, "-j16", *target, check=check)

    def work(self):
        """A plain build's numbers of generator runs and of compilations."""
        log = self.build().stdout
        return log.count(" written, "), log.count("Building CXX")

    def run_app(self):
        [app] = (path for path in self.binary.rglob("app") if path.is_file())
        run(app)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_builds_and_adds_nothing_else(project, route):
    report = """get_directory_property(flags COMPILE_OPTIONS)
        get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
        list(REMOVE_ITEM languages NONE)
        message(STATUS "<${flags}|${CMAKE_CXX_FLAGS}|${languages}|${CMAKE_BUILD_TYPE}>")\n"""
    log = project.configure("enable_testing()\n" + ROUTES[route] + LIBRARY + APP + report).stdout
    assert "<||CXX|>" in log
    assert "Catch2" not in (project.binary / "CMakeCache.txt").read_text()
    assert "Total Tests: 0" in run("ctest", "-N", cwd=project.binary).stdout
    project.build()
    project.run_app()


@pytest.mark.parametrize("generator", sampled(GENERATORS, "Unix Makefiles"))
def test_each_edit_takes_one_plain_build_and_no_more_work_than_it_must(project, generator):
    apps = "".join(APP.replace("(app", f"(app{n}") for n in ["", *range(7)])
    project.configure(ROUTES["add_subdirectory"] + LIBRARY + apps, generator=generator)
    config = project.source / "atomics.yaml"
    include = project.binary / "_cusmith/atomics.dir/generated/include/cusmith"
    assert project.work() == (1, 8)
    assert project.work() == (0, 0)
    run("cmake", project.binary)
    assert project.work() == (0, 0)

    append(config, "# A comment.\n")
    assert project.work() == (1, 0)
    write(config, CONFIG.replace("i32", "i32, f64"))
    assert project.work() == (1, 0)
    assert (include / "atomic/f64.cuh").exists()
    write(config, CONFIG.replace("add", "[add, max]"))
    assert project.work() == (1, 8)
    assert not (include / "atomic/f64.cuh").exists()

    for source, text in (
        ("templates/atomic/type.cuh.j2", "// Edited.\n"),
        ("templates/runtime/include/detail/platform/base.cuh", "// Edited.\n"),
        ("generator/emit/render.py", "_WIDTH = 60\n"),
    ):
        append(project.cusmith / source, text)
        assert project.work() == (1, 8)

    (include / "atomic/i32.cuh").unlink()
    assert project.work() == (1, 8)
    assert project.work() == (0, 0)
    project.build("clean")
    assert project.work() == (1, 8)
    project.run_app()


def test_two_libraries_coexist(project):
    project.write("sub/other.yaml", "namespace: other\natomics: {types: i32, operations: max}")
    project.write("sub/CMakeLists.txt", "cusmith_add_library(other CONFIG other.yaml)")
    extra = "#include <other/all.cuh>\nvoid raise(int* p) { other::atomic::max(p, 1); }\n"
    project.write("main.cpp", extra + MAIN)
    more = "add_subdirectory(sub)\ntarget_link_libraries(app PRIVATE other)"
    project.configure(ROUTES["find_package"] + LIBRARY + APP + more)
    assert project.work() == (2, 1)
    project.run_app()


def library(project, route, name, config):
    """The lines that give `config` a target, and that target's name."""
    path = project.write(f"{name}.yaml", config)
    if route == "cusmith_add_library":
        return f"cusmith_add_library({name} CONFIG {path.name})\n", name
    cusmith("generate", path, "-o", project.source / name)
    if route == "cusmith_vendor":
        return f"cusmith_vendor({name} CONFIG {path.name} DESTINATION {name})\n", name
    namespace = yaml.safe_load(config).get("namespace", "cusmith")
    return f"add_subdirectory({name})\n", f"{namespace}::headers"


@pytest.mark.parametrize("route", sampled(LIBRARY_ROUTES, "add_subdirectory"))
def test_a_cpp_parent_with_cuda_in_a_subfolder(project, route):
    lines, target = library(project, route, "atomics", CONFIG)
    project.write("sub/kernels.cu", "static_assert(__cplusplus >= 201703);")
    project.write(
        "sub/CMakeLists.txt",
        f"""enable_language(CUDA)
        add_library(kernels kernels.cu)
        target_link_libraries(kernels PUBLIC {target})""",
    )
    lines += "add_subdirectory(sub)\n" + APP.replace("atomics", "kernels")
    old = ["-DCMAKE_CXX_STANDARD=14", "-DCMAKE_CUDA_STANDARD=14", "-DCMAKE_CUDA_ARCHITECTURES=90"]
    project.configure(ROUTES["find_package"] + lines, *old)
    project.build()
    project.run_app()


def test_vendored_folders_with_like_namespaces_keep_their_own_code(project):
    lines, source, checks = "", "struct S { int n; };\n", []
    for number, namespace in enumerate(["acme::gpu", "acme_gpu", "cusmith"]):
        config = f"""{{namespace: "{namespace}", atomics: {{types: s, operations: f}},
            custom_types: {{s: {{cpp: S, size: 4, operations: {{f: "S{{{number}}}"}}}}}}}}"""
        more, target = library(project, "add_subdirectory", f"gpu{number}", config)
        lines += f"{more}target_link_libraries(app PRIVATE {target})\n"
        source += f"#include <{namespace.replace('::', '/')}/all.cuh>\n"
        checks.append(f"{namespace}::atomic::f(&s, s); if (s.n != {number}) return 1;")
    project.write("main.cpp", f"{source}int main() {{ S s{{9}}; {' '.join(checks)} }}")
    project.configure("add_executable(app main.cpp)\n" + lines)
    project.build()
    project.run_app()


def test_two_vendored_copies_of_one_output_both_build(project):
    lines = "".join(library(project, "add_subdirectory", name, CONFIG)[0] for name in "ab")
    project.configure(lines + APP.replace("atomics", "cusmith::headers"))
    project.build()
    project.run_app()


@pytest.mark.parametrize(
    ("one", "another"),
    sampled(
        combinations_with_replacement(LIBRARY_ROUTES, 2),
        ("cusmith_add_library", "add_subdirectory"),
        ("add_subdirectory", "add_subdirectory"),
    ),
)
def test_two_configs_in_one_namespace_are_told_to_part(project, one, another):
    def configure(second):
        pairs = [library(project, one, "a", CONFIG), library(project, another, "b", second)]
        lines, targets = (" ".join(each) for each in zip(*pairs, strict=True))
        lines = ROUTES["find_package"] + lines + APP.replace("atomics", targets)
        return project.configure(lines, check=False)

    other = CONFIG.replace("add", "max")
    done = configure(other)
    assert done.returncode != 0
    assert re.search("GIVE_EACH_CONFIG_ITS_OWN|another `namespace`", done.stdout)
    assert configure("namespace: other\n" + other).returncode == 0


def test_the_target_can_be_installed_and_exported(project, tmp_path):
    export = """install(TARGETS atomics EXPORT mine FILE_SET HEADERS)
        install(EXPORT mine DESTINATION cmake FILE mineConfig.cmake)"""
    project.configure(ROUTES["find_package"] + LIBRARY + export)
    project.build()
    run("cmake", "--install", project.binary, "--prefix", tmp_path / "a prefix")
    shutil.rmtree(project.binary)
    shutil.rmtree(project.cusmith)
    project.configure(
        "find_package(mine REQUIRED)\n" + APP, f"-Dmine_DIR={tmp_path}/a prefix/cmake"
    )
    assert project.work() == (0, 1)
    project.run_app()


def test_cusmith_itself_can_be_installed(project, tmp_path):
    run("cmake", "-S", project.cusmith, "-B", tmp_path / "b", "-DCUSMITH_BUILD_TESTS=OFF")
    run("cmake", "--install", tmp_path / "b", "--prefix", tmp_path / "a prefix")
    shutil.rmtree(project.cusmith)
    lines = "find_package(cusmith CONFIG REQUIRED)\n" + LIBRARY + APP
    project.configure(lines, f"-DCMAKE_PREFIX_PATH={tmp_path}/a prefix")
    assert project.work() == (1, 1)


def test_a_config_error_shows_its_location_and_can_be_mended(project):
    project.configure(ROUTES["find_package"] + LIBRARY + APP)
    config = project.write("atomics.yaml", "atomics: {types: i33}")
    done = project.build(check=False)
    assert done.returncode != 0
    assert f"{config}:1:18: unknown type 'i33'" in done.stdout
    write(config, CONFIG)
    assert project.work() == (1, 1)


@pytest.mark.release
def test_a_python_without_jinja2(project, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare")
    python = tmp_path / "bare/bin/python"
    before = snapshot(tmp_path / "bare")
    lines = ROUTES["find_package"] + LIBRARY + APP
    done = project.configure(lines, "-DCUSMITH_NO_DOWNLOADS=ON", python=python, check=False)
    assert done.returncode != 0
    assert (
        f'"{python}" -m pip install "filelock>=3.29.7" "Jinja2>=3.0" "PyYAML>=6.0"' in done.stdout
    )

    project.configure(lines, "-DCUSMITH_NO_DOWNLOADS=OFF", python=python)
    assert project.work() == (1, 1)
    assert (project.binary / "_cusmith/venv").is_dir()
    assert snapshot(tmp_path / "bare") == before


def test_an_old_filelock_is_not_taken(project, tmp_path, monkeypatch):
    metadata = "Metadata-Version: 2.1\nName: filelock\nVersion: 3.13.1\n"
    write(tmp_path / "old/filelock-3.13.1.dist-info/METADATA", metadata)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "old"))
    lines = ROUTES["find_package"] + LIBRARY + APP
    done = project.configure(lines, "-DCUSMITH_NO_DOWNLOADS=ON", check=False)
    assert done.returncode != 0
    assert 'pip install "filelock>=3.29.7"' in done.stdout


@pytest.mark.parametrize("generator", sampled(GENERATORS, "Ninja"))
def test_vendoring(project, generator):
    vendor = 'cusmith_vendor(atomics CONFIG atomics.yaml DESTINATION "third party")\n'
    project.configure(ROUTES["find_package"] + vendor + APP, generator=generator)
    assert project.build("atomics_check", check=False).returncode != 0
    project.build("atomics_update")
    project.build("atomics_check")
    vendored = snapshot(project.source / "third party")
    assert project.work() == (0, 1)
    project.build("clean")
    project.write("atomics.yaml", CONFIG.replace("add", "all"))
    assert project.work() == (0, 1)
    assert "stale: " in project.build("atomics_check", check=False).stdout
    assert snapshot(project.source / "third party") == vendored


def test_a_vendored_folder_needs_neither_cusmith_nor_python(project):
    cusmith("generate", project.source / "atomics.yaml", "-o", project.source / "gpu")
    shutil.rmtree(project.cusmith)
    lines = "add_subdirectory(gpu)\n" + APP.replace("atomics", "cusmith::headers")
    project.configure(lines, python="/nowhere")
    project.build()
    project.run_app()


def test_a_vendored_folder_builds_its_own_tests(project):
    folder = project.source / "gpu"
    cusmith("generate", project.write("own.yaml", CONFIG + "namespace: a::b"), "-o", folder)
    catch2 = f"-DCMAKE_PREFIX_PATH={ROOT}/build/test/_cusmith/catch2"
    run("cmake", "-S", folder, "-B", project.binary, "-G", "Ninja", catch2)
    project.build()
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    log = run("ctest", cwd=project.binary, env=hidden).stdout
    assert re.search(r"a_b_tests.host \.+ +Passed", log)
    assert "a_b_tests.device (Skipped)" in log
    required = run(
        "ctest", cwd=project.binary, env=hidden | {"CUSMITH_REQUIRE_GPU": 1}, check=False
    )
    assert "a_b_tests.device (Failed)" in required.stdout


def test_a_vendored_folder_downloads_only_what_it_may_and_can_verify(project, tmp_path):
    folder = project.source / "gpu"
    cusmith("generate", project.source / "atomics.yaml", "-o", folder)
    write(tmp_path / "other/CMakeLists.txt", 'message(FATAL_ERROR "the archive was run")')
    archive = shutil.make_archive(tmp_path / "catch2", "gztar", tmp_path / "other")
    options = ["-DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON", f"-DCUSMITH_CATCH2_URL={archive}"]

    def configure(switch):
        command = ["cmake", "-S", folder, "-B", project.binary, f"-DCUSMITH_NO_DOWNLOADS={switch}"]
        done = run(*command, *options, check=False)
        assert done.returncode != 0
        return " ".join(done.stdout.split())

    assert "CUSMITH_NO_DOWNLOADS is on; install Catch2" in configure("ON")
    assert not (project.binary / "_deps").exists()
    assert "does not match expected value" in configure("OFF")


def test_the_vendored_example_builds(tmp_path):
    shutil.copytree(ROOT / "examples/vendored_consumer", tmp_path, dirs_exist_ok=True)
    cusmith("generate", "gpu.yaml", "-o", "third_party/gpu", cwd=tmp_path)
    run("cmake", "-B", "build", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert (tmp_path / "build/tally").exists()
