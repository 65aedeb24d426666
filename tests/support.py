"""What the Python tests share."""

import os
import subprocess
import sys
from pathlib import Path

from generator.catalog.architectures import ORDERS, SCOPES, SHARED_KIB
from generator.catalog.operations import atomic_operations
from generator.catalog.reducers import reducer_operations
from generator.catalog.types import TYPES

ROOT = Path(__file__).resolve().parents[1]
GENERATED = ROOT / "generated"
WINDOWS = sys.platform == "win32"
SMALL = "atomics: [{types: [i32, f32], operations: add}]\n"


def run(*command, check=True, env=None, **options):
    """Runs a program; its two streams come back together, as `stdout`."""
    done = subprocess.run(
        [str(part) for part in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        timeout=900,
        check=False,
        **options,
    )
    assert not check or done.returncode == 0, done.stdout
    return done


def cusmith(*arguments, env=None, **options):
    env = {"PYTHONPATH": ROOT} | (env or {})
    return run(sys.executable, "-B", "-m", "generator", *arguments, env=env, **options)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def random_config(random):
    """A valid config, as a dictionary."""

    def some(choices, most):
        choices = list(choices)
        return random.sample(choices, random.randint(1, min(most, len(choices))))

    def rows(offered):
        return [
            {"types": name, "operations": some(offered(TYPES[name]), 3)} for name in some(cells, 3)
        ]

    def region():
        fixed = {"count": random.randrange(100)} if random.random() < 0.5 else {}
        return {"type": random.choice(cells), "align": random.choice([16, 64]), **fixed}

    cells = [name for name, type_ in TYPES.items() if type_.kind != "packed"]
    sections = {
        "namespace": random.choice(["cusmith", "acme::gpu", "a::detail", "atomic", "op::shared"]),
        "architectures": some(SHARED_KIB, 3),
        "orders": some(ORDERS, 2),
        "scopes": some(SCOPES, 2),
        "atomics": rows(atomic_operations),
        "reducers": rows(reducer_operations),
        "buffers": [{"types": some(TYPES, 3), "alignments": some([16, 32, 256], 2)}],
        "shared_memory": {
            "types": some(cells, 2),
            "layouts": {"scratch": {name: region() for name in some("abc", 3)}},
        },
    }
    return {name: sections[name] for name in some(sections, len(sections))}
