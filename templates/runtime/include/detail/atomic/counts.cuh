// The operands that are no value of the cell's type, but count its bits or a pointer's elements.
#pragma once

#include "../arithmetic/operands.cuh"

namespace cusmith::detail {

/// Whether a pointer of this type can move by elements: it points to neither void nor a function.
template <class T>
inline constexpr bool points_to_elements = false;
template <class T>
inline constexpr bool points_to_elements<T*> =
    !is_same<const volatile T, const volatile void> && !is_same<const volatile T, T>;
template <class T>
inline constexpr bool points_to_elements<const volatile T*> = !is_same<T, void>;

template <class T>
CUSMITH_FUNCTION u32 operand_bits(bit_index index) {
  CUSMITH_ENSURE(index.value < sizeof(T) * 8, "the bit's index is outside the cell");
  return static_cast<u32>(index.value);
}

template <class T>
CUSMITH_FUNCTION u64 operand_bits(element_count elements) {
  static_assert(points_to_elements<T>, "cusmith: this pointer has no elements to move by");
  using sized = conditional<points_to_elements<T>, T, char*>;
  return static_cast<u64>(elements.value) * sizeof(*sized{});
}

}  // namespace cusmith::detail
