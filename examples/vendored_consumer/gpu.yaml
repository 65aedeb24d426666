namespace: acme::gpu

reducers:
  - types: u8
    operations: add
