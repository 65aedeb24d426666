"""A config with a struct, two aggregates of one size, and an operation on a built-in type."""

from arrays import HAS_GPU
from support import write

CONFIG = """
include_dirs: [my headers]
custom_types:
  span:
    cpp: Span
    header: span.h
    size: 12
    operations: {join: {expression: "join(a, b)", identity: "Span{1 << 30, -(1 << 30), 0}"}}
custom_operations:
  add: {types: f64, expression: "fabs(b) > fabs(a) ? b : a", identity: "0", settles: true}
aggregates:
  summary: {total: {type: f32, operation: add}, high: {type: f32, operation: max}}
  bounds: {low: {type: f32, operation: min}, high: {type: f32, operation: max}}
scatter:
  - {types: span, operations: join}
  - {types: [summary, bounds], operations: merge}
  - {types: f64, operations: add}
"""
SPAN = """#pragma once
#include "inner/step.h"
struct Span { int low, high, count; };
__host__ __device__ inline Span join(Span a, Span b) {
  return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high, a.count STEP b.count};
}
"""


def write_config(folder, step="+"):
    write(folder / "my headers/span.h", SPAN)
    write(folder / "my headers/inner/step.h", f"#define STEP {step}\n")
    # The simulator knows only the default namespace.
    return write(folder / "config.yaml", CONFIG + "namespace: acme::gpu" * HAS_GPU)
