"""What Python programs call, and the cache behind it."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import MappingProxyType

import pytest

from generator import ConfigError, get_include, header
from generator.emit.single_header import single_header
from support import ROOT, SMALL, cusmith, run, snapshot, write

SMALL_DICT = {"atomics": [{"types": ["i32", "f32"], "operations": ["add"]}]}
HEADER = "cusmith/atomic/f32.cuh"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CUSMITH_CACHE_DIR", str(tmp_path / "a cache"))
    return tmp_path / "a cache"


@pytest.fixture
def config(tmp_path):
    return write(tmp_path / "config.yaml", SMALL)


def python(script, cwd=ROOT):
    return run(sys.executable, "-B", "-c", f"import sys, generator; {script}", cwd=cwd).stdout


def test_a_path_and_a_dict_give_the_commands_output(config, cache):
    cusmith("generate", config)
    folder = get_include(config)
    assert Path(folder).parent == cache
    assert snapshot(Path(folder)) == snapshot(config.parent / "generated/include")
    assert get_include(str(config)) == get_include(SMALL_DICT) == folder
    assert header(config) == header(SMALL_DICT) == cusmith("header", config).stdout


def test_a_dict_may_hold_what_python_programs_have():
    class Dtype:
        def __str__(self):
            return "torch.int32"

    float32 = type("float32", (), {"__module__": "numpy"})
    entry = MappingProxyType({"types": (Dtype(), float32), "operations": {"add"}})
    assert get_include({"atomics": [entry], "format": None}) == get_include(SMALL_DICT)


@pytest.mark.parametrize(
    ("given", "name"),
    [
        (float, "f64"),
        (int, "i64"),
        (bool, "bool"),
        (complex, "c128"),
        (type("float32", (), {"__module__": "jax.numpy"}), "f32"),
        (type("bfloat16", (), {"__module__": "ml_dtypes"}), "bf16"),
        ("jnp.float32", "f32"),
    ],
)
def test_a_type_of_python_is_read(given, name):
    assert get_include({"buffers": {"types": given}}) == get_include({"buffers": {"types": name}})


@pytest.mark.parametrize(
    ("config", "place"),
    [
        ({"atomics": {"types": [None]}}, "['atomics']['types'][0]"),
        ({"atomics": {"types": ""}}, "['atomics']['types']"),
        ({"atomics": {"types": "f32", "operations": ["add", None]}}, "['operations'][1]"),
        ({"architectures": [[" "]]}, "['architectures'][0][0]"),
    ],
)
def test_an_empty_value_in_a_dict_is_located(config, place):
    with pytest.raises(ConfigError, match="names nothing") as caught:
        get_include(config)
    assert f"{place}: " in str(caught.value)


def test_the_folders_name_follows_its_contents(config):
    first = Path(get_include(config))
    before = snapshot(first)
    assert get_include(write(config, SMALL + "# A comment.")) == str(first)
    second = Path(get_include(write(config, SMALL.replace("add", "max"))))
    assert second != first
    assert b"op::max" in (second / HEADER).read_bytes()
    assert snapshot(first) == before


def test_a_changed_generator_gives_another_folder(tmp_path):
    for name in ("generator", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name)
    script = f"print(generator.get_include({SMALL_DICT}))"
    before = python(script, cwd=tmp_path)
    common = tmp_path / "templates/runtime/include/common.cuh"
    write(common, common.read_bytes() + b"// Edited.\n")
    assert python(script, cwd=tmp_path) != before


def test_a_cached_call_neither_generates_nor_imports_what_is_slow(config, cache):
    calls = f"generator.get_include({str(config)!r}); generator.header({SMALL_DICT}); "
    python(calls)
    times = {path: path.stat().st_mtime_ns for path in cache.rglob("*")}
    slow = {"yaml", "jinja2", "filelock", "dataclasses", "generator.planning"}
    assert python(calls + f"print({slow} & set(sys.modules))") == "set()\n"
    assert {path: path.stat().st_mtime_ns for path in cache.rglob("*")} == times


def replaced_by_a_file(folder):
    shutil.rmtree(folder)
    write(folder, "")


def replaced_by_a_folder(path):
    path.unlink()
    write(path / "inner", "")


def spoil_keys(text):
    return lambda folder: [write(key, text) for key in (folder.parent / "keys").iterdir()]


DAMAGE = {
    "a file is gone": lambda folder: (folder / HEADER).unlink(),
    "a file is empty": lambda folder: write(folder / HEADER, ""),
    "a file is edited": lambda f: write(f / HEADER, (f / HEADER).read_bytes().swapcase()),
    "a file is added": lambda folder: write(folder / "cuda_fp16.h", ""),
    "a file is a folder": lambda folder: replaced_by_a_folder(folder / HEADER),
    "an inner folder is a file": lambda folder: replaced_by_a_file(folder / "cusmith/detail"),
    "the folder is a file": replaced_by_a_file,
    "the folder is gone": shutil.rmtree,
    "the cache is gone": lambda folder: shutil.rmtree(folder.parent),
    "the keys are a file": lambda folder: replaced_by_a_file(folder.parent / "keys"),
    "the keys are empty": spoil_keys(""),
    "the keys are noise": spoil_keys(b"\xff\0"),
    "the lock is noise": lambda folder: write(folder.parent / ".cusmith-lock", "noise"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_mends_itself(damage):
    folder = Path(get_include(SMALL_DICT))
    whole = snapshot(folder)
    DAMAGE[damage](folder)
    assert get_include(SMALL_DICT) == str(folder)
    assert snapshot(folder) == whole


def test_a_damaged_header_mends_itself(cache):
    whole = header(SMALL_DICT)
    [stored] = cache.rglob("*.cuh")
    write(stored, whole[:100])
    assert header(SMALL_DICT) == whole


def test_processes_at_once_each_get_a_whole_folder():
    script = f"""import pathlib; folder = pathlib.Path(generator.get_include({SMALL_DICT}))
print(folder, sum(path.stat().st_size for path in folder.rglob("*.cuh")))"""
    with ThreadPoolExecutor(4) as pool:
        [seen] = set(pool.map(python, [script] * 4))
    assert seen == python(script)


def test_a_cache_that_cannot_be_made_names_the_way_out(cache):
    write(cache, "a file")
    with pytest.raises(OSError, match="CUSMITH_CACHE_DIR"):
        get_include(SMALL_DICT)
    assert cache.read_text() == "a file"


@pytest.mark.parametrize("call", [get_include, header])
def test_a_bad_file_raises_the_commands_messages(config, call):
    write(config, "atomics: {types: [f33, f32], operations: xor}")
    for path in (config, config.with_name("missing.yaml")):
        with pytest.raises(ConfigError) as caught:
            call(path)
        assert f"{caught.value}\n" == cusmith("generate", path, check=False).stdout


def circular():
    config = {}
    config["atomics"] = config
    return config


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"atomics": [{"types": ["f33"]}]}, "config['atomics'][0]['types'][0]: unknown type 'f33'"),
        (
            {"atomics": {"types": bytes}},
            "config['atomics']['types']: unknown type 'builtins.bytes'",
        ),
        ({"atomic": []}, "config['atomic']: unknown key 'atomic'"),
        ({("a", "b"): 1}, "config: keys must be"),
        (circular(), "config: Circular reference"),
    ],
)
def test_a_bad_dict_is_located_by_its_subscripts(config, message):
    with pytest.raises(ConfigError) as caught:
        get_include(config)
    assert str(caught.value).startswith(message)


def test_one_header_repeats_only_a_file_that_came_under_a_condition():
    files = {
        "all": '#include "a"\n#if X\n#include "d/b"\n#endif\n#include "c"\n#include "c"\n',
        "a": "#pragma once\nA\n",
        "d/b": '#include "../a"\n#include "../c"\nB\n',
        "c": "C\n",
    }
    lines = single_header(files, "all").splitlines()
    assert [line for line in lines if line.isalpha()] == ["A", "C", "B", "C"]
    assert not [line for line in lines if "include" in line or "pragma" in line]
