"""The Python in the README and in docs/python.md runs."""

import re
import shutil
import sys

import pytest

from support import ROOT, run

BLOCKS = [
    code
    for page in ("README.md", "docs/python.md")
    for code in re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), flags=re.M | re.S)
]


@pytest.mark.gpu
@pytest.mark.parametrize("code", BLOCKS, ids=range(len(BLOCKS)))
def test_a_block_runs(tmp_path, code):
    shutil.copytree(ROOT / "generator", tmp_path / "cusmith")
    shutil.copytree(ROOT / "templates", tmp_path / "cusmith/templates")
    env = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    assert run(sys.executable, "-c", code, cwd=tmp_path, env=env).returncode == 0
