"""An output holds what its config uses, and `host` and `tests` leave more out."""

import json

import pytest

from generator.catalog.operations import atomic_operations
from generator.catalog.types import TYPES
from support import cusmith, snapshot, write

ONE = "atomics: {types: i32, operations: add}\n"
HOST_SIDE = ("gnu_atomics.cuh", "gnu_wide_atomics.cuh", "msvc_atomics.cuh", "system.cuh")


def header_lines(files):
    return sum(text.count("\n") for path, text in files.items() if path.startswith("include/"))


def names(files):
    return {path.rpartition("/")[2] for path in files}


def test_one_atomic_without_the_host_has_at_most_1700_lines(output):
    assert header_lines(output(ONE + "host: false")) <= 1700


@pytest.mark.parametrize("name", ["i32", "u8", "i128", "f8e4m3", "f16x2", "f32x3", "c128"])
def test_one_atomic_has_at_most_2600_lines(output, name):
    for operation in {"add", "max", "set_bit"}.intersection(atomic_operations(TYPES[name])):
        files = output(f"atomics: {{types: {name}, operations: {operation}}}\ntests: false")
        assert header_lines(files) <= 2600


def test_an_integer_atomic_brings_nothing_for_other_types(output):
    others = {"floats.cuh", "narrow.cuh", "padding.cuh", "u8.cuh", "u64.cuh", "u128.cuh"}
    assert not others & names(output(ONE))


@pytest.mark.parametrize("host", ["true", "false"])
def test_another_type_changes_no_header_that_the_first_includes(output, host):
    alone = output(f"{ONE}host: {host}")
    entries = "[{types: i32, operations: add}, {types: [u8, f16, c128, pointer], operations: all}]"
    beside = output(f"atomics: {entries}\nhost: {host}")
    changed = [path for path in alone if path.startswith("include") and alone[path] != beside[path]]
    assert changed == ["include/cusmith/atomic.cuh", "include/cusmith/traits.cuh"]


def test_host_false_leaves_the_hosts_side_out(output):
    config = "atomics: {types: c128, operations: add}\n"
    assert set(HOST_SIDE) <= names(output(config))
    assert not set(HOST_SIDE) & names(output(config + "host: false"))
    assert "system.cuh" in names(output(config + "host: false\nscopes: system"))


@pytest.mark.parametrize(
    ("operation", "checker"),
    [("add", "check_reducer"), ("arg_max", "check_arg_cell"), ("exact_sum", "check_sums")],
)
def test_only_the_checkers_that_a_case_needs_are_copied(output, operation, checker):
    files = output(f"reducers: {{types: f32, operations: {operation}}}")
    checkers = {name for name in names(files) if name.startswith("check_")}
    assert checkers == {"check_routine.cpp", f"{checker}.cpp"}


def test_tests_false_changes_no_header(output):
    whole, without = output(ONE), output(ONE + "tests: false")
    cmake = without.pop("CMakeLists.txt")
    assert without == {path: whole[path] for path in whole if path.startswith(("include", "NOT"))}
    assert "tests" not in cmake


@pytest.mark.parametrize("key", ["host", "tests"])
def test_the_ways_to_write_a_switch(read, errors, key):
    for text in ("false", "False", "no", "OFF", "'false'"):
        assert getattr(read(f"{key}: {text}"), key) is False
    for text in ("true", "yes", "On", "", "~"):
        assert getattr(read(f"{key}: {text}"), key) is True
    assert errors(f"{key}: flase") == [
        f"1:{len(key) + 3}: `{key}` can't be 'flase'; write true or false"
    ]


def test_turning_them_off_removes_their_files_and_no_other(tmp_path):
    config, folder = write(tmp_path / "config.yaml", ONE), tmp_path / "generated"
    cusmith("generate", config)
    write(folder / "tests/mine.cu", "mine")
    write(config, ONE + "host: false\ntests: false")
    assert "orphaned: " in cusmith("check", config, check=False).stdout
    cusmith("generate", config)
    cusmith("generate", config, "-o", tmp_path / "fresh")
    fresh = snapshot(tmp_path / "fresh")
    assert snapshot(folder) == fresh | {"tests/mine.cu": b"mine"}
    assert {*json.loads(fresh["manifest.json"])["files"], "manifest.json"} == set(fresh)
    assert "hardware" in cusmith("explain", config).stdout
