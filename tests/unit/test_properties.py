"""Seeded random configs, valid and mangled."""

import json
import posixpath
import re
from random import Random

import pytest
import yaml

from generator.catalog.reducers import CELL_OPERATIONS
from generator.emit import output_files
from generator.errors import InputError
from random_configs import random_config
from support import ROOT
from tiers import sampled

STARTER = "templates/starter.yaml"
SPLINTERS = [
    *(text.encode() for text in "[]{}:,-&*!|>'\"#%\t\n\0\\ \xa0\u2028"),
    *(b"<<: ", b"*all_types", b"null", b"? ", b"\xff", b"9" * 5000, b"---\n", b'"\\ud800"'),
]
ODD_VALUES = [None, "", [], {}, [[]], [{}], [None], {"a": 1}, 0, -1, 2**70, "all", "a\0b", ","]


def missing_includes(files):
    included = (
        posixpath.normpath(f"{posixpath.dirname(path)}/{name}")
        for path, text in files.items()
        for name in re.findall(r'^#include "(.+)"', text, flags=re.MULTILINE)
    )
    return {path for path in included if path not in files}


@pytest.mark.parametrize("seed", range(30))
def test_a_valid_config_gives_an_output_that_is_whole(output, seed):
    config = random_config(Random(seed))
    files = output(yaml.safe_dump(config, sort_keys=False))
    assert files == output(json.dumps(config))
    assert not missing_includes(files)


@pytest.mark.parametrize(
    ("section", "operation"),
    [
        *(("reducers", name) for name in ("add", *CELL_OPERATIONS)),
        *(("scatter", name) for name in ("add", "arg_max", "exact_sum")),
    ],
)
def test_one_operation_alone_gives_an_output_that_is_whole(output, section, operation):
    assert not missing_includes(output(f"{section}: {{types: f32, operations: {operation}}}"))


def mangled_bytes(data, random):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data))
        data = data[:at] + random.choice([b"", *SPLINTERS]) + data[at + random.randrange(8) :]
    return data


def mangled_values(data, random):
    tree = node = yaml.safe_load(data)
    while True:
        key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not isinstance(node[key], dict | list) or random.random() < 0.3:
            node[key] = random.choice(ODD_VALUES)
            return yaml.safe_dump(tree, sort_keys=False)
        node = node[key]


@pytest.mark.parametrize("mangle", [mangled_bytes, mangled_values])
@pytest.mark.parametrize(
    "source",
    sampled(
        [STARTER, *(f"tests/device/{name}/config.yaml" for name in ("custom", "own"))], STARTER
    ),
)
def test_a_mangled_config_generates_or_gets_located_errors(plan, mangle, source):
    data = (ROOT / source).read_bytes()
    messages, seen = [], set()
    for seed in range(150):
        try:
            planned = plan(mangle(data, Random(seed)))
        except InputError as error:
            messages += str(error).splitlines()
        else:
            if repr(planned.config) not in seen:
                seen.add(repr(planned.config))
                assert output_files(planned)
    assert len(messages) > 30
    assert [line for line in messages if not re.search(r"yaml:\d+:\d+: .+; .+", line)] == []
