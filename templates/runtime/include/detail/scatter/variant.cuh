// How a scatter finds its variant. Any compiler can read this; the rest needs CUDA's runtime.
#pragma once

#include "../reducer/reduction.cuh"
#include "missing.cuh"

namespace cusmith::detail::scattering {

/// A type's header specializes this for each configured operation, with a member type
/// `accumulator`.
template <class Op, class Tag>
struct variant;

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

template <class Partials, class Reduction = void>
struct records;

// What `records` keeps.

template <class T, auto Merge, auto Identity>
struct locked;

template <class Reduction>
struct memberwise;

}  // namespace cusmith::detail::scattering
