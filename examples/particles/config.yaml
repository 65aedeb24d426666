reducers:
  - types: f32
    operations: add

buffers:
  - types: u32
