"""What the `scatter` section implies, and what `explain` says of it."""

import pytest

import generator
from generator.api import load_plan
from generator.explain import Query, explain


@pytest.fixture
def plan_of(tmp_path):
    def plan(text):
        path = tmp_path / "config.yaml"
        path.write_text(text, encoding="utf-8")
        return load_plan(path)

    return plan


def names(by_type):
    return {
        type_.name: [each.operation.name for each in variants]
        for type_, variants in by_type.items()
    }


@pytest.mark.parametrize(
    ("entry", "reducers"),
    [
        ("{types: i64, operations: [add, arg_max]}", {"i64": ["add", "max"]}),
        ("{types: bf16, operations: [add, min]}", {"bf16": ["min"], "f32": ["add"]}),
        ("{types: f16x2, operations: [mul, max]}", {"f16": ["max"], "f32": ["mul"]}),
        ("{types: c64, operations: [add, mul]}", {"f32": ["add"], "c64": ["mul"]}),
    ],
)
def test_a_scatter_implies_the_reducers_that_it_needs_and_their_buffers(plan_of, entry, reducers):
    plan = plan_of(f"scatter: [{entry}]")
    assert names(plan.reducers) == reducers
    assert {type_.name for type_ in plan.config.buffers} >= set(reducers)


def test_an_arg_operation_implies_the_plain_one(plan_of):
    plan = plan_of("scatter: [{types: f64, operations: arg_min}]")
    assert names(plan.scatter) == {"f64": ["min", "arg_min"]}


def test_require_native_judges_the_reducer_that_a_scatter_stands_on(plan_of):
    plan_of("scatter: [{types: [bf16, i32], operations: add, require: native}]")
    with pytest.raises(generator.ConfigError, match="f32 mul would loop"):
        plan_of("scatter: [{types: f32, operations: mul, require: native}]")


def test_explain_says_what_a_scatter_can_become(plan_of):
    plan = plan_of("scatter: [{types: bf16x2, operations: add}]")
    text = " ".join(explain(plan, Query(type="bf16x2", operation="add"), as_json=False).split())
    for words in ("rows of bf16", "copies", "buckets", "reducer of f32 add", "rounded once"):
        assert words in text
