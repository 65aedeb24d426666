"""The command line, as a user runs it."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from generator import __version__
from support import GENERATED, ROOT, SMALL, WINDOWS, cusmith, run, snapshot, write


def test_the_committed_output_is_that_of_the_root_config(tmp_path):
    cusmith("generate", ROOT / "config.yaml", "-o", tmp_path, env={"LC_ALL": "C", "TZ": "UTC-9"})
    files = snapshot(tmp_path)
    assert files == snapshot(GENERATED)
    assert not [path for path, data in files.items() if bytes(ROOT) in data]


def test_init_generate_list_and_check_agree(tmp_path):
    cusmith("init", cwd=tmp_path)
    assert cusmith("check", cwd=tmp_path, check=False).returncode == 1
    assert not (tmp_path / "generated").exists()
    cusmith("generate", cwd=tmp_path)
    listed = cusmith("list", cwd=tmp_path).stdout.splitlines()
    assert listed == sorted(snapshot(tmp_path / "generated"))
    assert cusmith("check", cwd=tmp_path).stdout == ""


def test_init_keeps_an_existing_file(tmp_path):
    config = write(tmp_path / "config.yaml", "mine")
    assert cusmith("init", config, check=False).returncode == 2
    assert config.read_text() == "mine"


@pytest.mark.parametrize("command", ["generate", "check", "list", "explain", "header"])
def test_a_bad_config_exits_with_2_and_changes_nothing(tmp_path, command):
    write(tmp_path / "config.yaml", "atomics: {types: f33}")
    done = cusmith(command, cwd=tmp_path, check=False)
    assert done.returncode == 2
    assert done.stdout.startswith("config.yaml:1:18: unknown type 'f33'; ")
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]


def test_each_command_that_a_message_offers_works(tmp_path):
    def follow(done):
        return cusmith(*shlex.split(re.search("`cusmith (.*)`", done.stdout)[1]), cwd=tmp_path)

    check = ("check", "my gpu.yaml", "-o", "third party")
    follow(follow(cusmith(*check, cwd=tmp_path, check=False)))
    assert (tmp_path / "generated/NOTICE").exists()
    follow(cusmith(*check, cwd=tmp_path, check=False))
    cusmith(*check, cwd=tmp_path)


def test_a_missing_clang_format_is_named(tmp_path):
    config = write(tmp_path / "config.yaml", SMALL + "format: {style: LLVM}")
    done = cusmith("generate", config, env={"PATH": tmp_path}, check=False)
    assert done.returncode == 2
    assert "clang-format was not found" in done.stdout
    assert not (tmp_path / "generated").exists()


@pytest.mark.parametrize(
    "arguments", [("generate", "-o", ""), ("check", "-o", ""), ("generate", ""), ("init", "")]
)
def test_an_empty_path_is_refused(tmp_path, arguments):
    write(tmp_path / "config.yaml", SMALL)
    done = cusmith(*arguments, cwd=tmp_path, check=False)
    assert done.returncode == 2
    assert "the path is empty" in done.stdout
    assert list(snapshot(tmp_path)) == ["config.yaml"]


# Only Linux has names that are no Unicode.
@pytest.mark.parametrize("name", ["größe 数", *["\udcff"] * (sys.platform == "linux")])
def test_any_path_can_stand_in_a_message(tmp_path, name):
    config = tmp_path / name / "config.yaml"
    strict = {"PYTHONIOENCODING": "ascii:strict"}
    for status, *arguments in ((2, "list"), (0, "init"), (1, "check"), (0, "list", "--inputs")):
        done = cusmith(*arguments, config, env=strict, check=False)
        assert (done.returncode, "Traceback" in done.stdout) == (status, False)
    assert os.fsencode(config.as_posix()).decode(errors="replace") in done.stdout.splitlines()


@pytest.mark.parametrize("module", ["argparse", "yaml", "filelock"])
def test_ctrl_c_gives_one_line(tmp_path, module):
    write(tmp_path / "config.yaml", SMALL)
    script = f"""import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def press(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(press)
runpy.run_module("generator", run_name="__main__")"""
    command = [sys.executable, "-B", "-c", script, "generate", tmp_path / "config.yaml"]
    done = run(*command, cwd=ROOT, check=False)
    assert (done.returncode, done.stdout) == (130, "cusmith: interrupted\n")


def test_a_missing_library_gives_one_line():
    done = run(sys.executable, "-B", "-S", "-m", "generator", "list", cwd=ROOT, check=False)
    assert done.returncode == 2
    assert re.fullmatch(r"cusmith: No module named '\w+'; run .* pip install .*\n", done.stdout)


def test_a_reader_that_leaves_early_causes_no_traceback():
    command = [sys.executable, "-B", "-m", "generator", "header"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        assert len(process.stderr.readlines()) <= WINDOWS


def test_one_version_everywhere():
    assert cusmith("--version").stdout == f"cusmith {__version__}\n"
    assert f"VERSION {__version__})" in (ROOT / "cmake/cusmithConfigVersion.cmake").read_text()
    assert f"## {__version__}" in (ROOT / "CHANGELOG.md").read_text()


@pytest.fixture
def explain(tmp_path):
    rows = "atomics: [{types: [u8, u64], operations: [add, or]}, {types: u128, operations: add}]"
    config = write(tmp_path / "config.yaml", rows)
    return lambda *arguments, **options: cusmith("explain", config, *arguments, **options)


def test_explain_prints_a_table_for_an_architecture_and_a_space(explain):
    def rows(*arguments):
        return [line.split() for line in explain(*arguments).stdout.splitlines()]

    assert ["add", "loop", "hardware", "unavailable"] in rows("--arch", "sm_80")
    assert ["add", "loop", "loop", "loop"] in rows("--arch", "90", "--space", "shared")
    assert ["or", "stand-in", "hardware", "-"] in rows()


def test_explain_gives_one_cell_its_reason(explain):
    text = explain("--type", "uint8_t", "--operation", "OR", "--arch", "9.0").stdout
    assert "atomic u8 or, global memory, sm_90: stand-in\n  One or.b32 on the enclosing" in text


def test_explain_as_json(explain):
    query = ("--type", "u64", "--operation", "add", "--arch", "75", "--json")
    cells = json.loads(explain(*query).stdout)["cells"]
    assert [(cell["space"], cell["method"], cell["instructions"]) for cell in cells] == [
        ("global", "hardware", ["add.u64"]),
        ("shared", "loop", ["add.u64"]),
    ]


@pytest.mark.parametrize("query", ["--type=f32", "--operation=mul", "--arch=86"])
def test_explain_refuses_what_the_config_lacks(explain, query):
    done = explain(query, check=False)
    assert done.returncode == 2
    assert "is not in the config" in done.stdout
