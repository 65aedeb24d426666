# A custom type of each size and kind. Built with CUSMITH_CHECKED, which must find nothing.
orders: [acq_rel]
scopes: [block]

custom_types:
  colour:
    {cpp: "user::Colour", header: user/types.h, size: 1, operations: {or: "user::mix(a, b)"}}
  extent:
    cpp: user::Pair<unsigned char>
    header: user/types.h
    size: 2
    operations:
      # `max` must find the user's function, not an operation of ours.
      max: "{max(a.first, b.first), max(a.second, b.second)}"
  tagged:
    cpp: user::Tagged
    header: user/types.h
    size: 4
    operations:
      bump: "user::Tagged(b.tag, a.count + b.count)  // has padding, and no default constructor"
  sample:
    cpp: user::Sample
    header: user/types.h
    size: 8
    operations:
      nearest: "b.depth < a.depth ? b : a"
  span:
    cpp: user::Span
    header: user/types.h
    size: 16
    operations:
      extend: |
        user::Span{a.length + b.length,
                   b.open}
  average:
    cpp: user::Average
    header: user/types.h
    size: 8
    operations:
      # A GPU fuses the multiplies with the adds, and has a NaN of its own for 0 / 0.
      blend: "user::blend(a, b)"
  point: {cpp: "user::Point", header: user/types.h, size: 8, align: 4}
  own_half: {cpp: "user::Half", header: user/types.h, like: f16}
  own_float: {cpp: "user::Metres", header: user/types.h, like: f32}
  own_vector: {cpp: "user::Velocity", header: user/types.h, like: f32x3}
  own_int: {cpp: "user::Id", header: user/types.h, like: i32}
  own_complex: {cpp: "user::Phasor", header: user/types.h, like: c64, align: 4}

atomics:
  - types: [colour, extent, tagged, sample, span, average, own_half, own_int]
    operations: all
  - types: [own_float, own_vector]
    operations: [sub, max]

reducers:
  - types: [own_half, own_float, own_int]
    operations: [add, max, arg_min]
  - types: [own_complex]
    operations: [add]

scatter:
  - types: [own_complex, own_float]
    operations: [add]

buffers:
  - types: [colour, extent, tagged, sample, span, point]
  - types: [point, i4]
    alignments: [4, 256]

shared_memory:
  types: [colour, extent, tagged, sample, span, point]
  layouts:
    scene:
      colours: colour
      points: {type: point, count: 3}
      spans: {type: span, align: 1024}
