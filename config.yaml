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

scatter:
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
  tiles:
    a_tile: {type: f16, rows: 128, columns: 64, access: [row_vectors, ldmatrix], require: conflict_free}
    b_tile: {type: f16, rows: 64, columns: 128, access: [row_vectors, ldmatrix], require: conflict_free}
    square_u8: {type: u8, rows: 256, columns: 256, access: &transposing [rows, row_vectors, column_vectors]}
    square_u16: {type: u16, rows: 128, columns: 128, access: *transposing}
    square_u32: {type: u32, rows: 128, columns: 128, access: *transposing}
    square_u64: {type: u64, rows: 64, columns: 64, access: *transposing}
    tma_tile: {type: bf16, rows: 64, columns: 64, access: [tma, ldmatrix]}
    wmma_tile: {type: f16, rows: 64, columns: 64, access: [row_vectors, wmma]}
  layouts:
    product_stages:
      a: {type: a_tile}
      b: {type: b_tile}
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
