# Tiles of each access, element width and kind of layout. benchmarks/tile_conflicts.py counts their
# bank conflicts.
custom_types:
  byte_pair: {cpp: BytePair, header: elements.h, size: 2, align: 1}
  point: {cpp: Point, header: elements.h, size: 8, align: 4}
  samples: {cpp: Samples, header: elements.h, size: 16, align: 2}

shared_memory:
  tiles:
    bytes_square: {type: u8, rows: 64, columns: 64, access: [rows, columns]}
    bytes_odd: {type: u8, rows: 45, columns: 33, access: [rows, columns]}
    bytes_narrow: {type: u8, rows: 70, columns: 3, access: [rows, columns]}
    halves_odd: {type: f16, rows: 70, columns: 50, access: [rows, columns]}
    floats_square: {type: f32, rows: 32, columns: 32, access: [rows, columns]}
    floats_wide: {type: f32, rows: 40, columns: 24, access: [rows, columns]}
    doubles: {type: f64, rows: 37, columns: 20, access: [rows, columns]}
    complexes: {type: c128, rows: 19, columns: 12, access: [rows, columns, row_vectors]}
    operand: {type: f16, rows: 128, columns: 64, access: [row_vectors, ldmatrix]}
    operand_48: {type: bf16, rows: 60, columns: 48, access: [row_vectors, column_vectors, ldmatrix]}
    operand_50: {type: f16, rows: 70, columns: 50, access: [row_vectors, column_vectors, rows]}
    clashing: {type: f32, rows: 64, columns: 32, access: [row_vectors, columns]}
    clashing_bytes: {type: u8, rows: 40, columns: 96, access: [column_vectors, columns, rows]}
    wmma_f16: {type: f16, rows: 64, columns: 64, access: [row_vectors, wmma]}
    wmma_clashing: {type: f16, rows: 32, columns: 32, access: [row_vectors, wmma]}
    wmma_bf16: {type: bf16, rows: 32, columns: 48, access: [wmma]}
    wmma_i8: {type: i8, rows: 32, columns: 64, access: [wmma]}
    wmma_f32: {type: f32, rows: 32, columns: 32, access: [wmma, rows]}
    wmma_i32: {type: i32, rows: 32, columns: 32, access: [wmma, ldmatrix]}
    wmma_f64: {type: f64, rows: 16, columns: 16, access: [wmma]}
    tma_plain: {type: c128, rows: 9, columns: 200, access: [tma, rows]}
    tma_wmma: {type: f16, rows: 32, columns: 64, access: [tma, wmma]}
    tma_32: {type: f16, rows: 20, columns: 48, access: [tma, ldmatrix, column_vectors]}
    tma_64: {type: u8, rows: 264, columns: 64, access: [tma, ldmatrix]}
    tma_128: {type: f32, rows: 64, columns: 32, access: [tma, column_vectors, columns]}
    tma_panels: {type: bf16, rows: 128, columns: 256, access: [tma, ldmatrix, row_vectors, rows]}
    triples: {type: f32x3, rows: 40, columns: 32, access: [rows, columns]}
    pointers: {type: pointer, rows: 16, columns: 16, access: [columns, row_vectors]}
    byte_pairs: {type: byte_pair, rows: 9, columns: 7, access: [rows]}
    points: {type: point, rows: 33, columns: 16, access: [rows, columns]}
    sample_rows: {type: samples, rows: 9, columns: 7, access: [rows, column_vectors]}
    smallest: {type: u8, rows: 1, columns: 1, access: [rows, ldmatrix]}
    long_rows: {type: u8, rows: 2, columns: 9001, access: [rows, row_vectors]}
    floats_64: {type: f32, rows: 64, columns: 64, access: [row_vectors, column_vectors]}
  types: [f32, f32x3, pointer, byte_pair]
  layouts:
    stages:
      flags: {type: u8, count: 3}
      tma_64: {type: tma_64}
      halves: {type: halves_odd, count: 2}
      links: {type: pointer}
      normals: {type: f32x3}
