shared_memory:
  tiles:
    square_u8: {type: u8, rows: 256, columns: 256, access: &transposing [rows, row_vectors, column_vectors]}
    square_u16: {type: u16, rows: 128, columns: 128, access: *transposing}
    square_u32: {type: u32, rows: 128, columns: 128, access: *transposing}
    square_u64: {type: u64, rows: 64, columns: 64, access: *transposing}
