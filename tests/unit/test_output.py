"""Regenerating loses nothing, whatever has happened to the folder."""

import hashlib
import itertools
import json
import os
import resource
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from generator.errors import InputError
from generator.output import folder as output
from support import SMALL, cusmith, snapshot, write

OLD = {"a/kept": "same\n", "a/changed": "old\n", "b/c/dropped": "gone\n"}
NEW = {"a/kept": "same\n", "a/changed": "new\n", "d/added": "fresh\n"}


@pytest.fixture
def folder(tmp_path):
    output.write(tmp_path / "out", OLD, force=False)
    return tmp_path / "out"


def states(folder, files):
    return {each.path: each.state for each in output.check(folder, files)}


def contents(folder):
    files = snapshot(folder)
    return {path: files[path].decode() for path in files if path != "manifest.json"}


def test_only_what_changed_is_written_and_only_our_files_are_removed(folder):
    write(folder / "b/notes", "mine")
    untouched = (folder / "a/kept").stat()
    output.write(folder, NEW, force=False)
    assert contents(folder) == NEW | {"b/notes": "mine"}
    assert not (folder / "b/c").exists()
    assert (folder / "a/kept").stat().st_mtime_ns == untouched.st_mtime_ns
    assert states(folder, NEW) == {}


def test_check_names_each_difference_and_writes_nothing(folder):
    write(folder / "a/kept", "edited")
    before = snapshot(folder)
    assert states(folder, NEW) == {
        "a/kept": "edited",
        "a/changed": "stale",
        "b/c/dropped": "orphaned",
        "d/added": "missing",
        "manifest.json": "stale",
    }
    assert snapshot(folder) == before


@pytest.mark.parametrize("path", ["a/kept", "a/changed", "b/c/dropped", "d/added", "manifest.json"])
def test_a_users_text_is_lost_only_by_force(folder, path):
    write(folder / path, "mine")
    before = snapshot(folder)
    with pytest.raises(InputError, match=f"{path}: .*--force"):
        output.write(folder, NEW, force=False)
    assert snapshot(folder) == before
    output.write(folder, NEW, force=True)
    assert states(folder, NEW) == {}


def test_line_endings_are_no_edit(folder):
    for path, data in snapshot(folder).items():
        write(folder / path, data.replace(b"\n", b"\r\n"))
    assert states(folder, OLD) == {}
    output.write(folder, NEW, force=False)
    assert contents(folder) == NEW | {"a/kept": "same\r\n"}


def test_nothing_is_written_through_a_link(folder, tmp_path):
    outside = write(tmp_path / "outside/added", "mine")
    (folder / "d").symlink_to(outside.parent)
    with pytest.raises(InputError, match="needs a real folder"):
        output.write(folder, NEW, force=True)
    assert outside.read_text() == "mine"


@pytest.mark.parametrize(
    "name", ["../outside", "..\\outside", "{outside}", "./a/kept", "a//kept", "manifest.json"]
)
def test_a_manifest_names_only_plain_paths_inside_its_folder(folder, tmp_path, name):
    outside = write(tmp_path / "outside", OLD["a/kept"])
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["files"][name.format(outside=outside)] = manifest["files"]["a/kept"]
    write(folder / "manifest.json", json.dumps(manifest))
    with pytest.raises(InputError, match="damaged"):
        output.write(folder, NEW, force=False)
    output.write(folder, NEW, force=True)
    assert outside.exists()
    assert states(folder, NEW) == {}


@pytest.mark.parametrize("listed_under", ["files", "replacing"])
@pytest.mark.parametrize(
    "head",
    [
        {"format": 1, "generator": "assetpack 2"},
        {"format": 2, "generator": "assetpack 2"},
        {"format": 1, "generator": "cusmith tools"},
        {"format": 1, "generator": None},
        {"format": 1},
    ],
)
def test_another_tools_manifest_costs_none_of_its_files(tmp_path, head, listed_under):
    logo = write(tmp_path / "art/logo.svg", "mine")
    listed = {"files": {}} | {listed_under: {"art/logo.svg": hashlib.sha256(b"mine").hexdigest()}}
    write(tmp_path / "manifest.json", json.dumps(head | listed))
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="not cusmith's"):
        output.write(tmp_path, NEW, force=False)
    with pytest.raises(InputError, match="not cusmith's"):
        output.check(tmp_path, NEW)
    assert snapshot(tmp_path) == before
    output.write(tmp_path, NEW, force=True)
    assert logo.read_text() == "mine"


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize(
    "path",
    [".cusmith-staging", ".cusmith-staging/notes", ".cusmith-staging/0/a", "manifest.json/notes"],
)
def test_a_users_file_under_one_of_our_names_stays(tmp_path, path, force):
    write(tmp_path / path, "mine")
    with pytest.raises(InputError, match=path.split("/")[0]):
        output.write(tmp_path, NEW, force)
    assert snapshot(tmp_path) == {path: b"mine"}


def test_a_later_format_is_refused_even_by_force(folder):
    write(folder / "manifest.json", '{"format": 2, "generator": "cusmith 9.0"}')
    with pytest.raises(InputError, match="from a later cusmith"):
        output.write(folder, NEW, force=True)


def test_a_folder_of_format_1_is_brought_up_to_date(tmp_path):
    shutil.copytree(Path(__file__).parent / "format_1", tmp_path, dirs_exist_ok=True)
    assert "orphaned: generated/retired.txt" in cusmith("check", cwd=tmp_path, check=False).stdout
    cusmith("generate", cwd=tmp_path)
    cusmith("check", cwd=tmp_path)
    assert not (tmp_path / "generated/retired.txt").exists()
    assert (tmp_path / "generated/include/acme/gpu/layout/sort_scratch.cuh").exists()


def killed_at_step(folder, step):
    """Whether a run was killed before its `step`-th change to the disk, or finished first."""
    if (child := os.fork()) == 0:
        steps = itertools.count()

        def mortal(method):
            def call(*arguments):
                if next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
                return method(*arguments)

            return call

        for name in ("write_bytes", "replace", "unlink"):
            setattr(Path, name, mortal(getattr(Path, name)))
        try:
            output.write(folder, NEW, force=False)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.parametrize("then", [OLD, NEW, {"other": "third\n"}])
def test_any_run_can_follow_a_kill_at_any_step(tmp_path, then):
    for step in itertools.count():
        folder = tmp_path / str(step)
        output.write(folder, OLD, force=False)
        if not killed_at_step(folder, step):
            break
        for path, text in contents(folder).items():
            assert path.startswith(".") or text in (OLD.get(path), NEW.get(path))
        output.write(folder, then, force=False)
        assert contents(folder) == then
        assert states(folder, then) == {}
    assert step > 8


def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path):
    config = write(tmp_path / "config.yaml", SMALL)
    cusmith("generate", config)
    before = snapshot(tmp_path / "generated")
    write(config, "atomics: {types: i64, operations: all}")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    done = cusmith("generate", config, preexec_fn=limit_file_size, check=False)
    assert done.returncode == 2
    assert "File too large" in done.stdout
    assert snapshot(tmp_path / "generated") == before
    cusmith("generate", config)
    cusmith("check", config)


def test_runs_at_once_leave_one_whole_output(folder):
    versions = [{f"{n}/{k}": f"{n}\n" for k in range(40)} | {"both": f"{n}\n"} for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda files: output.write(folder, files, force=False), versions * 5))
    assert contents(folder) in versions
    assert states(folder, contents(folder)) == {}
