atomics:
  - types: u32
    operations: [add, min]
