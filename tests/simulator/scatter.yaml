# A variant of each class of scatter: each accumulator, each size of element, each way to merge in
# shared memory and each way to update the table. tests/device/scatter_*.cu use these too.
scatter:
  - {types: f32, operations: [add, mean, logsumexp, exact_sum]}
  - {types: f64, operations: [add, arg_min, exact_sum]}
  - {types: f16, operations: [add, exact_sum]}
  - {types: bf16, operations: add}
  - {types: f16x2, operations: max}
  - {types: i32, operations: [add, arg_max]}
  - {types: u8, operations: add}
  - {types: i16, operations: mean}
  - {types: u128, operations: [add, min]}
  - {types: c64, operations: [add, mul]}
  - {types: [matrix, summary], operations: merge}

custom_types:
  matrix:
    cpp: stats::Sums<float, 4>
    header: stats.h
    size: 16
    align: 4
    operations: {merge: {expression: a + b, identity: "{}"}}

aggregates:
  summary:
    total: {type: f64, operation: add}
    high: {type: f64, operation: max}
    low: {type: f32, operation: min, count: 2}

atomics: [{types: pointer, operations: add}]
