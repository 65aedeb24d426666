"""A config's own operations and aggregates: what they mean, and what `explain` says of them."""

import json

import pytest

from generator.emit import output_files
from generator.explain import explain
from generator.explain.query import Query
from support import ROOT, cusmith, write

OWN = ROOT / "tests/device/own/config.yaml"
LIKE = "custom_types: {t: {cpp: T, like: f32, operations: {%s: a + b}}}\n"


def variants(plan, family):
    return {each.operation.name: each for found in plan.families[family].values() for each in found}


def test_a_plain_expression_stands_for_a_mapping(read):
    config = "custom_types: {t: {cpp: T, size: 4, operations: {f: %s}}}"
    assert read(config % "a + b") == read(config % "{expression: a + b}")


@pytest.mark.parametrize("name", ["max", "mean", "exact_sum", "sum", "merge", "identity"])
def test_a_name_of_the_config_wins_at_every_level(plan, name):
    sections = {
        key: {"types": "f64", "operations": name} for key in ("atomics", "reducers", "scatter")
    }
    own = {name: {"types": "f64", "expression": "a + b", "identity": 0}}
    planned = plan(json.dumps(sections | {"custom_operations": own}))
    for family in planned.families:
        assert variants(planned, family)[name].operation.text == "a + b"


@pytest.mark.parametrize("name", ["absmax", "add_ftz", "arg_min", "exact_sum"])
def test_an_atomic_of_format_1_keeps_the_built_in_reducer_beside_it(plan, name):
    entry = f"{{types: t, operations: {name}}}"
    planned = plan(LIKE % name + f"atomics: {entry}\nreducers: {entry}")
    assert variants(planned, "atomic")[name].operation.text == "a + b"
    assert not hasattr(variants(planned, "reducer")[name].operation, "text")


@pytest.mark.parametrize("name", ["merge", "mean", "logsumexp", "expression"])
def test_all_leaves_out_an_operation_without_an_identity(plan, name):
    entry = "{types: t, operations: all}"
    planned = plan(LIKE % name + f"atomics: {entry}\nreducers: {entry}\nscatter: {entry}")
    assert [family for family in planned.families if name in variants(planned, family)] == [
        "atomic"
    ]


def test_fields_are_laid_out_as_a_compiler_does(read):
    [type_] = read(
        "aggregates: {s: {a: {type: u8, operation: add, count: 3}, b: {type: c64, operation: add},"
        " c: {type: f16, operation: max}}}\nbuffers: {types: s}"
    ).buffers
    assert [field.offset for field in type_.custom.fields] == [0, 8, 16]
    assert (type_.size, type_.align) == (24, 8)


@pytest.mark.parametrize(
    ("family", "type_", "space", "method"),
    [
        ("reducer", "box", "global", "stand-in"),
        ("reducer", "summary", "shared", "loop"),
        ("reducer", "mixed", "global", "loop"),
        ("reducer", "range", "global", "unavailable"),
        ("scatter", "range", "global", "stand-in"),
        ("scatter", "moments", "global", "stand-in"),
        ("scatter", "moments", "shared", "loop"),
        ("scatter", "tally", "global", "loop"),
        ("scatter", "narrow", "global", "stand-in"),
    ],
)
def test_explain_knows_them_on_an_old_architecture(plan, family, type_, space, method):
    rows = json.loads(explain(plan(OWN.read_text()), Query(type_, None, "75", space), True))
    assert {row["method"] for row in rows["cells"] if row["family"] == family} == {method}


def test_include_dirs_are_relative_to_the_output(plan, tmp_path):
    (tmp_path / "my include").mkdir()
    files = output_files(plan("include_dirs: my include"), tmp_path / "third_party/gpu")
    assert 'PRIVATE "../../my include")' in files["CMakeLists.txt"]


def test_the_command_lists_include_dirs(tmp_path):
    config = write(tmp_path / "gpu/config.yaml", "include_dirs: [.., .]")
    listed = cusmith("list", "--include-dirs", config).stdout.splitlines()
    assert listed == [tmp_path.resolve().as_posix(), config.parent.resolve().as_posix()]
