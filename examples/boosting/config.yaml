reducers:
  - types: f32
    operations: add
