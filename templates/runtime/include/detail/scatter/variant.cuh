// How a scatter finds its variant. Any compiler can read this; the rest needs CUDA's runtime.
#pragma once

#include "../reducer/reduction.cuh"
#include "missing.cuh"

namespace cusmith::detail::scattering {

/// A type's header specializes this for each configured operation, with a member type
/// `accumulator`.
template <class Op, class Tag>
struct variant;

/// What the reducer of an operation runs on each part of a value.
template <class Op, class Tag>
using reduction_of = typename parted<reduction<Op, Tag>>::element;

// The accumulators. Each has a file of its name in accumulators/.

template <class Reduction>
struct plain;

template <class Reduction, class Format>
struct widened;

template <class Sum, class Count, class Format>
struct mean;

template <class Format>
struct log_sum_exp;

template <class Format, class Term = Format>
struct exact;

}  // namespace cusmith::detail::scattering
