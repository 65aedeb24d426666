// How a call finds its variant. A type's header specializes `atomic_variant`, so a call may stand
// in a template that is defined before that header is included.
#pragma once

#include "../arithmetic/type_of.cuh"
#include "../platform/memory.cuh"
#include "missing.cuh"

namespace cusmith::detail {

/// A specialization has `apply(cell, operand, how)`, which works on words and returns the old one.
template <class Op, class Tag>
struct atomic_variant;

/// Gives the compile error for an atomic that isn't there, and a value so that no other follows.
template <class Op, class Result, class T>
CUSMITH_FUNCTION Result refuse(const volatile T* cell) {
  [[maybe_unused]] missing_atomic<Op, T> error;
  using stand_in = conditional<is_same<Result, T>, T, bool>;
  return static_cast<Result>(*reinterpret_cast<const stand_in*>(const_cast<const T*>(cell)));
}

/// Starts an atomic operation on `cell`, and gives the word to work on.
template <class Access, class T>
CUSMITH_FUNCTION word_of<T>* open_atomic(const volatile T* cell) {
  // Three floats are aligned only as one is.
  using unit = conditional<is_power_of_two(sizeof(T)), word_of<T>, u32>;
  const auto* const first = reinterpret_cast<const unit*>(const_cast<const T*>(cell));
  return reinterpret_cast<word_of<T>*>(open_cell<Access>(first));
}

/// The same for an operation that may reach a 2-byte cell through the word around it. Hardware
/// stops at any other misaligned cell, but can't see this one.
template <class Access, class T>
CUSMITH_FUNCTION word_of<T>* open_for_update(volatile T* cell) {
  word_of<T>* const word = open_atomic<Access>(cell);
  if constexpr (sizeof(T) == 2) {
    CUSMITH_ENSURE(has_alignment(word, 2), "an atomic cell is not aligned to its size");
  }
  return word;
}

/// A call's operand, as the variants for a cell of type `T` take it. See counts.cuh too.
template <class T, class Operand>
CUSMITH_FUNCTION word_of<T> operand_bits(Operand operand) {
  return to_word<T>(operand);
}

template <class Op, class T, class Access, class... Operand>
CUSMITH_FUNCTION T modify(volatile T* cell, Access how, Operand... operand) {
  using variant = atomic_variant<Op, tag_of<T>>;
  if constexpr (is_defined<variant>) {
    return same_bits<T>(
        variant::apply(open_for_update<Access>(cell), operand_bits<T>(operand)..., how));
  } else {
    return refuse<Op, T, T>(cell);
  }
}

}  // namespace cusmith::detail
