"""What the `scatter` section implies, and what `explain` says of it."""

import pytest

import generator
from generator.explain import Query, explain


def names(by_type):
    return {
        type_.name: [each.operation.name for each in variants]
        for type_, variants in by_type.items()
    }


@pytest.mark.parametrize(
    ("entry", "reducers"),
    [
        ("{types: i64, operations: [add, arg_max]}", {"i64": ["add", "max"]}),
        ("{types: f32, operations: arg_min}", {"u64": ["max"], "f32": ["min"]}),
        ("{types: i16, operations: mean}", {"u32": ["add"], "i64": ["add"]}),
        ("{types: bf16, operations: [add, min]}", {"bf16": ["min"], "f32": ["add"]}),
        ("{types: f16x2, operations: [mul, max]}", {"f16": ["max"], "f32": ["mul"]}),
        ("{types: c64, operations: [add, mul]}", {"f32": ["add"], "c64": ["mul"]}),
    ],
)
def test_a_scatter_implies_the_reducers_that_it_needs_and_their_buffers(plan, entry, reducers):
    made = plan(f"scatter: [{entry}]")
    assert names(made.reducers) == reducers
    assert {type_.name for type_ in made.config.buffers} >= set(reducers)


def test_an_arg_operation_implies_the_plain_one(plan):
    made = plan("scatter: [{types: f64, operations: arg_min}]")
    assert names(made.scatter) == {"f64": ["min", "arg_min"]}


def test_require_native_judges_the_reducer_that_a_scatter_stands_on(plan):
    plan("scatter: [{types: [bf16, i32], operations: add, require: native}]")
    with pytest.raises(generator.ConfigError, match="f32 mul would loop"):
        plan("scatter: [{types: f32, operations: mul, require: native}]")


def test_explain_says_what_a_scatter_can_become(plan):
    made = plan("scatter: [{types: bf16x2, operations: add}]")
    text = " ".join(explain(made, Query(type="bf16x2", operation="add"), as_json=False).split())
    for words in ("rows of bf16", "copies", "buckets", "kept in f32", "rounded once"):
        assert words in text
