"""Regenerating loses nothing, whatever has happened to the folder."""

import hashlib
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from subprocess import PIPE, Popen

import filelock
import pytest

from generator.errors import InputError
from generator.output import folder as output
from generator.output import lock
from support import ROOT, SMALL, WINDOWS, cusmith, snapshot, write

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
    with pytest.raises(InputError, match=f"{Path(path).name}: .*--force"):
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


@pytest.mark.skipif(WINDOWS, reason="a link needs a privilege there")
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
    [
        *(".cusmith-staging", ".cusmith-staging/notes", ".cusmith-staging/0/a"),
        *(".cusmith-lock", ".cusmith-lock/notes", "manifest.json/notes"),
    ],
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
    assert (
        f"orphaned: {Path('generated/retired.txt')}"
        in cusmith("check", cwd=tmp_path, check=False).stdout
    )
    cusmith("generate", cwd=tmp_path)
    cusmith("check", cwd=tmp_path)
    assert not (tmp_path / "generated/retired.txt").exists()
    assert (tmp_path / "generated/include/acme/gpu/layout/sort_scratch.cuh").exists()


@pytest.mark.parametrize("then", [OLD, NEW, {"other": "third\n"}])
def test_any_run_can_follow_a_kill_at_any_step(folder, tmp_path, monkeypatch, then):
    left = []

    def watched(method):
        """Keeps what a kill before each change to the disk would leave."""

        def call(*arguments, **options):
            left.append(tmp_path / str(len(left)))
            shutil.copytree(folder, left[-1], ignore=shutil.ignore_patterns(lock.NAME))
            (left[-1] / lock.NAME).touch()
            return method(*arguments, **options)

        return call

    with monkeypatch.context() as patch:
        for name in ("write_bytes", "replace", "unlink"):
            patch.setattr(Path, name, watched(getattr(Path, name)))
        output.write(folder, NEW, force=False)
    assert len(left) > 8
    for each in left:
        for path, text in contents(each).items():
            assert path.startswith(".") or text in (OLD.get(path), NEW.get(path))
        output.write(each, then, force=False)
        assert contents(each) == then
        assert states(each, then) == {}


def test_a_run_waits_for_the_lock_until_its_holder_dies(folder):
    hold = """import pathlib, sys; from generator.output.lock import locked
with locked(pathlib.Path(sys.argv[1])): print(flush=True); sys.stdin.read()"""
    command = [sys.executable, "-B", "-c", hold, folder]
    with Popen(command, stdin=PIPE, stdout=PIPE, cwd=ROOT) as holder, ThreadPoolExecutor() as pool:
        holder.stdout.readline()
        waiter = pool.submit(output.write, folder, NEW, force=False)
        waited = not wait([waiter], timeout=0.3).done
        holder.kill()
        waiter.result(timeout=60)
    assert waited
    assert contents(folder) == NEW


@pytest.mark.skipif(WINDOWS, reason="Windows has no modes")
def test_every_user_may_open_the_lock(tmp_path):
    umask = os.umask(0o077)
    try:
        with lock.locked(tmp_path):
            assert (tmp_path / lock.NAME).stat().st_mode & 0o777 == 0o666
    finally:
        os.umask(umask)


def test_a_lock_that_is_not_yet_open_to_all_is_waited_for(tmp_path, monkeypatch):
    refusals = [PermissionError(), PermissionError()]
    acquire = filelock.FileLock.acquire

    def after_refusals(self):
        if refusals:
            raise refusals.pop()
        return acquire(self)

    monkeypatch.setattr(filelock.FileLock, "acquire", after_refusals)
    output.write(tmp_path, NEW, force=False)
    assert contents(tmp_path) == NEW
    assert not refusals


def test_an_old_filelock_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(filelock, "__version__", "3.13.1")
    with pytest.raises(InputError, match=r'pip install "filelock>=3\.29\.7"'):
        output.write(tmp_path, NEW, force=False)
    assert contents(tmp_path) == {}


def test_a_name_may_change_only_its_case(tmp_path):
    output.write(tmp_path, {"a/Same": "same\n", "a/Other": "old\n"}, force=False)
    output.write(tmp_path, {"a/same": "same\n", "a/other": "new\n"}, force=False)
    assert contents(tmp_path) == {"a/same": "same\n", "a/other": "new\n"}


@pytest.mark.skipif(WINDOWS, reason="Windows has no limit on a file's size to set")
def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path):
    config = write(tmp_path / "config.yaml", SMALL)
    cusmith("generate", config)
    before = snapshot(tmp_path / "generated")
    write(config, "atomics: {types: i64, operations: all}")

    def limit_file_size():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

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
