# yaml-language-server: $schema=cusmith.schema.json
# cusmith writes headers for exactly what is named here. Every section is optional.
# `cusmith generate` writes them; `cusmith explain` shows what each variant becomes.

namespace: cusmith                     # also the include folder: <cusmith/all.cuh>
architectures: [75, 80, 90, 100, 120]
orders: [acquire, release]             # relaxed is always there

atomics:                               # exact: cusmith::atomic::fetch_max(cell, value)
  - types: [i32, i64, f16, f32]
    operations: [add, min, max]        # or: all

reducers:                              # fast: cusmith::make_reducer<cusmith::op::add>(data, count)
  - types: [bf16, f32]
    operations: [add]

buffers:                               # cusmith::aligned_buffer<float, 4, 16>
  - types: [f16, f32]
    alignments: [16]

shared_memory:                         # cusmith::shared::tile<float, 32, 32>
  types: [f32]

host: true                             # false: atomics and reducers for device code only
tests: true                            # false: no generated tests
