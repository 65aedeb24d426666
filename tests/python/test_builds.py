"""How libraries get into the cache. Most tests have a compiler that only writes a file."""

import os
import signal
import subprocess
import sys
import time

import pytest

from generator import BuildError
from generator.binding.ahead import forms_of
from generator.binding.builds import plan_path, scatter_path
from generator.binding.variants import Form, built_in_variant, find_variant
from generator.config.source import source_of
from own_config import write_config
from support import ROOT, cusmith, run, write

ADD = built_in_variant("float32", "add")
BUILD = """from generator.binding import builds, variants
path = builds.scatter_path(variants.built_in_variant("f32", "add"), variants.Form("i64"), 90)
assert path.read_text() == "a library\\n"
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CUSMITH_CACHE_DIR", str(tmp_path / "a cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return tmp_path / "a cache"


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """Installs a script as nvcc, and gives a function that counts its runs."""
    log = write(tmp_path / "log", "")
    monkeypatch.setenv("CUDA_HOME", str(tmp_path / "toolkit"))

    def install(steps=""):
        script = f"#!/bin/sh\necho >> '{log}'\n{steps}\necho a library > built.so\n"
        write(tmp_path / "toolkit/bin/nvcc", script).chmod(0o755)
        return lambda: len(log.read_text())

    return install


def start(**options):
    return subprocess.Popen([sys.executable, "-B", "-c", BUILD], cwd=ROOT, **options)


def test_a_first_call_says_what_it_builds_and_a_later_process_is_light(compiler, capfd):
    runs = compiler()
    scatter_path(ADD, Form("i64"), 90)
    assert (
        capfd.readouterr().err
        == "cusmith: building the scatter f32 add by an i64 index for sm_90\n"
    )
    slow = {"yaml", "jinja2", "filelock", "subprocess", "torch", "cupy", "jax", "numpy"}
    later = run(
        sys.executable, "-c", f"{BUILD}import sys; print({slow} & set(sys.modules))", cwd=ROOT
    )
    assert (later.stdout, runs()) == ("set()\n", 1)


def test_without_nvcc_the_error_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match=r"Install the CUDA Toolkit.*`cusmith build`"):
        scatter_path(ADD, Form("i64"), 90)


def test_a_failed_build_shows_the_compilers_words_and_is_tried_again(compiler):
    compiler("echo unsupported host compiler >&2; exit 1")
    with pytest.raises(BuildError, match="unsupported host compiler"):
        scatter_path(ADD, Form("i64"), 90)
    compiler()
    assert scatter_path(ADD, Form("i64"), 90).read_text() == "a library\n"


def test_processes_that_want_one_library_build_it_once(compiler):
    runs = compiler("sleep 1")
    assert [each.wait() for each in [start() for _ in range(4)]] == [0] * 4
    assert runs() == 1


def test_a_killed_build_leaves_the_cache_usable(compiler):
    runs = compiler("echo half > built.so; sleep 100")
    killed = start(start_new_session=True)
    while not runs():
        assert killed.poll() is None
        time.sleep(0.05)
    os.killpg(killed.pid, signal.SIGKILL)
    killed.wait()
    compiler()
    assert start().wait() == 0


def test_a_damaged_library_is_built_again(compiler):
    compiler()
    write(scatter_path(ADD, Form("i64"), 90), "a lib")
    assert scatter_path(ADD, Form("i64"), 90).read_text() == "a library\n"


def test_only_what_a_library_is_made_from_rebuilds_it(compiler, tmp_path):
    runs = compiler()

    def runs_after(folder, step, sm=90):
        source = source_of(write_config(tmp_path / folder, step))
        scatter_path(find_variant(source, "int32", 4, (1, 3), "join", None), Form("i64"), sm)
        return runs()

    assert [runs_after("a", "+"), runs_after("moved", "+")] == [1, 1]
    assert [runs_after("a", "|"), runs_after("a", "|", sm=80)] == [2, 3]


def test_after_cusmith_build_a_copied_cache_needs_no_compiler(
    compiler, cache, tmp_path, monkeypatch
):
    runs = compiler()
    config = write(tmp_path / "config.yaml", "scatter: {types: [f32, i128], operations: add}")
    assert "libraries are ready" in cusmith("build", config, "--arch", "sm_90").stdout
    built = runs()
    monkeypatch.setenv("CUSMITH_CACHE_DIR", str(cache.rename(tmp_path / "elsewhere")))
    forms = list(forms_of(ADD))
    assert len(set(forms)) == len(forms) == 19
    for form in forms:
        scatter_path(ADD, form, 90)
    plan_path("i32", True, 90)
    assert runs() == built


@pytest.mark.parametrize(
    ("text", "more", "words"),
    [
        ("atomics: {types: f32}", [], "nothing to build"),
        ("scatter: {types: f32, operations: add}", ["--arch", "9000"], "unknown architecture"),
    ],
)
def test_cusmith_build_refuses(tmp_path, text, more, words):
    done = cusmith("build", write(tmp_path / "config.yaml", text), *more, check=False)
    assert done.returncode == 2
    assert words in done.stdout


def exports(path):
    return {
        line.split()[-1] for line in run("nm", "-D", "--defined-only", path).stdout.splitlines()
    }


def test_nvcc_builds_the_interface(monkeypatch):
    monkeypatch.delenv("CUDA_HOME", raising=False)
    assert "cusmith_run" in exports(scatter_path(ADD, Form("plan", False, "i32", "f32"), 90))


@pytest.mark.release
def test_nvcc_builds_every_form(tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_HOME", raising=False)
    config = write(tmp_path / "config.yaml", "scatter: {types: bf16, operations: add}")
    printed = cusmith("build", config, "--arch", "80").stdout
    libraries = list((tmp_path / "a cache").glob("*/library.so"))
    assert printed.endswith(f": {len(libraries)} libraries are ready\n")
    assert all({"cusmith_run", "cusmith_segment_sum"} & exports(path) for path in libraries)
