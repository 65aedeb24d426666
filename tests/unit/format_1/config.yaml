# What a user of 0.1.0 may have stored: every key, and a folder with its manifest. Never edit these.
namespace: acme::gpu
architectures: [75, 90]
scopes: [block, system]
orders: [acquire, release]
x-floats: &floats [f16, f32]
atomics:
  - {types: *floats, operations: [add, max]}
  - {types: u32, operations: or, require: native}
  - {types: sample, operations: all}
reducers:
  - {types: [f32, torch_half], operations: [add, arg_max]}
buffers:
  - {types: [f32, i4], alignments: [16, 128]}
shared_memory:
  types: *floats
  layouts:
    sort_scratch:
      keys: u64
      values: {type: f16, align: 128, count: 64}
custom_types:
  torch_half: {cpp: "c10::Half", header: c10/util/Half.h, like: f16}
  sample:
    cpp: geo::Sample
    header: geo/sample.h
    size: 8
    align: 8
    operations: {nearest: "b.depth < a.depth ? b : a"}
format:
