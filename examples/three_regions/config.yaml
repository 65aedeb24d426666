atomics:
  - types: u32
    operations: add

shared_memory:
  layouts:
    bucket_scratch:
      keys: {type: u64}
      weights: {type: u16, align: 128}
      bins: {type: u32, count: 256}
