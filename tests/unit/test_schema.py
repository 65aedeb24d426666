"""The schema passes every valid config, and offers the catalog's names."""

import json
import re
from random import Random

import pytest
import yaml
from jsonschema import Draft7Validator
from test_config_forms import FORMS

from generator.catalog.operations import OPERATIONS
from generator.catalog.types import TYPES
from generator.config.schema import schema
from random_configs import random_config
from support import ROOT, cusmith

VALIDATOR = Draft7Validator(schema())


def configs():
    files = [ROOT / "config.yaml"]
    for folder in ("benchmarks", "examples", "templates", "tests"):
        files += sorted((ROOT / folder).rglob("*.yaml"))
    for path in files:
        yield pytest.param(path.read_bytes(), id=path.relative_to(ROOT).as_posix())
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))):
        blocks = re.findall(r"^```yaml\n(.*?)^```", page.read_text("utf-8"), flags=re.M | re.S)
        yield from (pytest.param(text, id=f"{page.name}-{n}") for n, text in enumerate(blocks))
    for name in ("upper case", "no brackets", "synonyms", "anchors and merge keys"):
        yield pytest.param(FORMS[name], id=name)


@pytest.mark.parametrize("text", list(configs()))
def test_a_config_of_the_repository_passes(text):
    VALIDATOR.validate(yaml.safe_load(text))


def test_random_configs_pass():
    for seed in range(50):
        VALIDATOR.validate(random_config(Random(seed)))


@pytest.mark.parametrize(
    "text",
    [
        "atomic: []",
        "atomics: [{type: f32}]",
        "scatter: f32",
        "namespace: [a]",
        "shared_memory: {tiles: {a: {row: 8}}}",
        "shared_memory: {layouts: {a: {b: {type: f32, count: [1]}}}}",
        "custom_types: {a: {sizeof: 4}}",
    ],
)
def test_a_wrong_key_or_shape_fails(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))


def test_the_starter_config_names_the_schema_beside_it(tmp_path):
    cusmith("init", cwd=tmp_path)
    first = (tmp_path / "config.yaml").read_text().splitlines()[0]
    text = (tmp_path / first.removeprefix("# yaml-language-server: $schema=")).read_text()
    assert text == cusmith("schema").stdout
    Draft7Validator.check_schema(json.loads(text))
    assert [name for name in (*TYPES, *OPERATIONS) if f'"{name}"' not in text] == []
