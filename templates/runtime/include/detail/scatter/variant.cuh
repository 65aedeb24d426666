// How a scatter finds its variant. Any compiler can read this; the rest needs CUDA's runtime.
#pragma once

#include "../reducer/reduction.cuh"
#include "missing.cuh"

namespace cusmith::detail::scattering {

/// A type's header specializes this for each configured operation, with a member type `route`.
template <class Op, class Tag>
struct variant;

// A route takes a request to its result. It has:
//   element, the word that it works on: that of `out`'s type, or of its parts;
//   a constructor from (sizes, arena&, context), which plans, takes scratch and launches nothing;
//   run(out, request, context), for a request of those sizes, or with a smaller width.

/// Combines partial results with `out` as they come (accumulate.cuh).
template <class Partials>
struct in_place;

/// Gathers them in f32, and combines that with `out` at the end (rounded_once.cuh).
template <class Partials, class Narrow>
struct rounded_once;

/// Sums them as long integers, and rounds once (exact/route.cuh).
template <class Float>
struct correctly_rounded;

/// What a block makes of its updates before they reach global memory (partials.cuh).
template <class Reduction, class Keeper>
struct partials;

template <class Op, class Tag, class Keeper>
using partials_of = partials<typename parted<reduction<Op, Tag>>::element, Keeper>;

// The keepers: how a partial result is combined with one in shared memory.

template <class Instruction>
struct by_instruction {
  using instruction = Instruction;
};
struct by_exchange {};
struct by_reducer {};

}  // namespace cusmith::detail::scattering
