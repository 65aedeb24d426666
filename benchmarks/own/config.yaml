custom_types:
  moments16:
    cpp: stats::Moments<float>
    header: types.h
    size: 16
    operations: &merge
      merge: {expression: "stats::merge(a, b)", identity: "{}"}
  moments24: {cpp: "stats::Moments<double>", header: types.h, size: 24, operations: *merge}
  route:
    cpp: stats::Route
    header: types.h
    size: 8
    operations:
      shortest:
        expression: "b.distance < a.distance || (b.distance == a.distance && b.parent < a.parent) ? b : a"
        identity: "stats::Route{}"
        settles: true

custom_operations:
  own_max: {types: f32, expression: "b > a ? b : a", identity: -INFINITY, settles: true}
  own_add: {types: f32, expression: a + b, identity: "-0.0F"}

aggregates:
  summary:
    total: {type: f64, operation: add}
    low: {type: f64, operation: min}
    high: {type: f64, operation: max}
    rows: {type: u32, operation: add}
  box:
    low: {type: f32, operation: min, count: 3}
    high: {type: f32, operation: max, count: 3}

atomics: [{types: route, operations: shortest}]
reducers: [{types: [route, box], operations: all}]
scatter:
  - {types: [moments16, moments24, summary], operations: merge}
  - {types: f32, operations: [max, own_max, add, own_add]}
tests: false
