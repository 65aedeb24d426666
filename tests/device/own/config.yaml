# Operations with an identity, on a type of each size and kind, and aggregates. Built with
# CUSMITH_CHECKED, which must find nothing.
include_dirs: [.]

custom_types:
  moments:
    cpp: stats::Moments
    header: stats.h
    size: 24
    align: 8
    samples: ["stats::of(1.5)", "stats::of(-3)", "stats::of(0.1)", "stats::of(40)"]
    equal: stats::close(a, b)
    operations:
      merge: {expression: "stats::merge(a, b)", identity: "stats::Moments{}"}
  # The rest have drawn samples.
  route:
    cpp: stats::Route
    header: stats.h
    size: 8
    operations:
      shortest: {expression: "stats::shortest(a, b)", identity: "stats::Route{}", settles: true}
  tally:
    cpp: stats::Tally
    header: stats.h
    size: 8
    operations:
      merge: {expression: "{a.hits + b.hits, a.weight + b.weight}", identity: "{0, 0}"}
  flagged:
    cpp: stats::Flagged
    header: stats.h
    size: 8
    operations:
      # It has padding, and the name of a built-in operation.
      add: {expression: "{a.sum + b.sum, a.seen || b.seen}", identity: "{0, false}"}
  range:
    cpp: stats::Range
    header: stats.h
    size: 16
    operations:
      hull: {expression: "stats::hull(a, b)", identity: "stats::Range{}", settles: true}
  level:
    cpp: stats::Level
    header: stats.h
    size: 1
    operations:
      worst: {expression: "a < b ? b : a", identity: "stats::Level::fine"}
  rgb:
    cpp: stats::Sums<unsigned char, 3>
    header: stats.h
    size: 3
    operations: &sums
      merge: {expression: a + b, identity: "{}"}
  loose: {cpp: "stats::Sums<float, 2>", header: stats.h, size: 8, align: 4, operations: *sums}
  matrix: {cpp: "stats::Sums<float, 16>", header: stats.h, size: 64, align: 4, operations: *sums}
  bins: {cpp: "stats::Sums<double, 32>", header: stats.h, size: 256, align: 8, operations: *sums}

custom_operations:
  widest:
    types: [f32, f64]
    expression: "fabs(b) > fabs(a) || (fabs(b) == fabs(a) && b > a) ? b : a"
    identity: "0"
    settles: true
  # Long products round, so the tests must keep them short.
  times: {types: f32, expression: a * b, identity: 1}
  plus_one: {types: [i16, i64], expression: "decltype(a)(a + b + 1)", identity: "-1"}
  mean: {types: f16, expression: "float(b) > float(a) ? b : a", identity: "__half(-1000.0F)"}

aggregates:
  summary:
    total: {type: f64, operation: add}
    rows: {type: u32, operation: add}
    low: {type: f32, operation: min, count: 3}
  box:
    low: {type: f32x3, operation: fmin}
    high: {type: f32, operation: max, count: 3}
  narrow:
    seen: {type: bool, operation: or}
    count: {type: u8, operation: add}
    sum: {type: f16, operation: add}
    least: {type: i16, operation: min}
    peak: {type: bf16, operation: absmax}
  mixed:
    wave: {type: c64, operation: add}
    large: {type: u128, operation: add}
    far: {type: f32, operation: widest}
    odd: {type: u32, operation: mul}
  bytes:
    each: {type: u8, operation: max, count: 3}
  histogram:
    counts: {type: u32, operation: add, count: 24}

atomics:
  - {types: [route, tally, flagged, range, level], operations: all}
  - {types: f32, operations: [widest, times]}
  - {types: i16, operations: plus_one}

reducers:
  - {types: [route, tally, flagged, range, level], operations: all}
  - {types: [summary, box, narrow, mixed, bytes, histogram], operations: merge}
  - {types: f32, operations: [widest, times]}
  - {types: [i16, i64], operations: plus_one}
  - {types: f16, operations: mean}

scatter:
  - {types: [moments, route, tally, flagged, range, level, rgb, loose, matrix, bins], operations: all}
  - {types: [summary, box, narrow, mixed, bytes, histogram], operations: merge}
  - {types: f32, operations: [widest, times]}
  - {types: f64, operations: widest}
  - {types: i16, operations: plus_one}
  - {types: f16, operations: mean}

shared_memory:
  types: [summary, rgb]
  layouts:
    groups:
      marks: {type: bytes, count: 3}
      summaries: summary
      spreads: {type: moments, count: 2}
