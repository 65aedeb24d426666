# Built with --use_fast_math and PyTorch's macros, neither of which may change a result.

atomics:
  - types: [f8e5m2, f16, bf16, f32, c64]
    operations: [add, mul]
  - types: f32
    operations: [max, fmin]

reducers:
  - types: f32
    operations: all
  - types: [f16, bf16]
    operations: add
