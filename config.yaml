# The whole matrix. Its output is committed in generated/.

architectures: [75, 80, 90, 100, 120]
scopes: [block, cluster, system]
orders: [acquire, release, acq_rel, seq_cst]

atomics:
  - types: &all_types [bool, i8, u8, i16, u16, i32, u32, i64, u64, i128, u128,
                       f8e4m3, f8e5m2, f16, bf16, f32, f64, f16x2, bf16x2, c64, c128]
    operations: all
  - types: [f32x3, f32x4, pointer]
    operations: all

reducers:
  - types: [*all_types, f32x3, f32x4]
    operations: all

buffers:
  - types: *all_types
    alignments: [16, 128]
  - types: [pointer]
  - types: [u8, f16, f32]
    alignments: [4, 8, 32]
  - types: [u1, u2, i4, u4]
    alignments: [4, 16]

shared_memory:
  types: *all_types
  layouts:
    sort_scratch:
      keys: {type: u64}
      values: {type: f16, align: 128}
      bins: {type: u32, count: 256}
    mixed_scratch:
      flags: {type: u8, count: 3}
      sums: {type: f64, count: 2}
      totals: {type: i128, count: 2}
    byte_scratch:
      data: {type: u8}
