buffers:
  - types: [u16, f32, f64]

shared_memory:
  types: [u16, f32, f64]
