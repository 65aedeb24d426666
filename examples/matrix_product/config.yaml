shared_memory:
  tiles:
    a_tile: {type: f16, rows: 128, columns: 64, access: [row_vectors, ldmatrix], require: conflict_free}
    b_tile: {type: f16, rows: 64, columns: 128, access: [row_vectors, ldmatrix], require: conflict_free}
  layouts:
    product_stages:
      a: {type: a_tile}
      b: {type: b_tile}
