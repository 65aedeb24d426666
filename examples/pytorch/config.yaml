namespace: scatter

custom_types:
  torch_half: {cpp: "c10::Half", header: c10/util/Half.h, like: f16}
  torch_bfloat16: {cpp: "c10::BFloat16", header: c10/util/BFloat16.h, like: bf16}

reducers:
  - types: [f32, torch_half, torch_bfloat16]
    operations: [add, mul, max]
