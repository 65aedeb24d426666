namespace: raster

custom_types:
  sample:
    cpp: geo::Sample
    header: sample.h
    size: 8
    align: 8
    operations:
      # Equal depths go by colour, so the image doesn't depend on the order of the threads.
      nearest: "b.depth < a.depth || (b.depth == a.depth && b.colour < a.colour) ? b : a"

atomics:
  - types: sample
    operations: nearest
