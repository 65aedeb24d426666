scatter:
  - types: [f32, bf16]
    operations: [add, max, exact_sum]
