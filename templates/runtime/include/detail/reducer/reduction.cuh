// How a reducer finds its variant.
#pragma once

#include "../arithmetic/type_of.cuh"
#include "algorithms.cuh"
#include "missing.cuh"
#include "subnormals.cuh"

namespace cusmith::detail {

/// A reduction works on `Bits`. It has `identity()`, `merge(a, b)` and `update(cell, operand,
/// how)`, and overrides those of these members that don't fit it.
template <class Bits, class Arithmetic>
struct reduction_on {
  using bits = Bits;
  using arithmetic = Arithmetic;

  /// Merging with the identity leaves every value as it is.
  static constexpr bool neutral = true;
  /// An update often changes nothing, as with max.
  static constexpr bool settles = false;
  /// The config gives `merge` as C++, which may branch, and which knows only the type itself.
  static constexpr bool is_expression = false;
  /// An update is one instruction on 4 or 8 bytes, so it pays to rearrange a row among the lanes.
  static constexpr bool direct = false;
  /// It has `update_word(word, operands, how)`, for all the narrow elements of an aligned word.
  static constexpr bool has_words = false;
  /// That is a loop, so lanes that share a word should merge even if their elements differ.
  static constexpr bool merges_words = false;
  /// It has `update_vector(address, chunk, how)`, for 8 or 16 aligned bytes of global memory.
  static constexpr bool has_vectors = false;
  /// Its instructions flush subnormals, so a tiny operand, or a zero in a vector, takes longer.
  static constexpr bool vectors_flush = false;
  /// It has no `update`: the lanes take and put. Only for the `partial` of another reduction.
  static constexpr bool by_exchange = false;
};

/// A type's header specializes this for each configured operation. The specialization is either a
/// reduction with a member `partial`, the reduction that a block_reducer runs in shared memory; or
/// it derives from `by_parts`, and has such a reduction as its member `part`.
template <class Op, class Tag>
struct reduction;

template <int Parts>
struct by_parts {
  static constexpr int parts = Parts;
};

/// The reduction that is run on memory for a `Whole`, and the number of its elements in one.
template <class Whole, class = int>
struct parted {
  using element = Whole;
  static constexpr int parts = 1;
};

template <class Whole>
struct parted<Whole, enable_if<(Whole::parts > 1)>> {
  using element = typename Whole::part;
  static constexpr int parts = Whole::parts;
};

/// What the reducer of an operation runs on each part of a value.
template <class Op, class Tag>
using reduction_of = typename parted<reduction<Op, Tag>>::element;

template <class Op, class T>
using parts_of = parted<reduction<Op, tag_of<T>>>;

/// Whether the config has an operation with a cell type of its own, such as arg_max, for a type.
template <class Op, class Tag>
inline constexpr bool has_cell = false;

/// A reducer's updates are relaxed, and return nothing.
template <class Scope>
using reducing = access<false, relaxed_t, Scope>;

}  // namespace cusmith::detail
