atomics:
  - types: f32
    operations: max
