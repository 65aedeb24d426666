// A queue in global memory: an array, and an atomic count of what has been appended to it.
#pragma once

#include "../platform/numbers.cuh"
#include "variant.cuh"

namespace cusmith::detail {

/// Items move as this, so they need no constructor or assignment.
template <class T>
struct item_bits {
  using unit = word<smaller(alignof(T), 16)>;
  static constexpr u32 units = sizeof(T) / sizeof(unit);

  CUSMITH_FUNCTION void store(unit* array, size_t place) const {
    CUSMITH_UNROLL
    for (u32 k = 0; k < units; ++k) array[place * units + k] = parts[k];
  }

  unit parts[units];
};

template <class T>
struct queue {
  template <class Size>
  using adder = atomic_variant<op::add, tag_of<Size>>;

  /// Counts `count` more items, and gives the place of the first.
  CUSMITH_FUNCTION u64 reserve(u32 count) const {
    return has_wide_size ? reserve_in<u64>(count) : reserve_in<u32>(count);
  }

  /// ptxas makes one atomic of those of a warp.
  CUSMITH_FUNCTION void append(item_bits<T> item) const {
    const u64 place = reserve(1);
    if (place < capacity) item.store(out, place);
  }

  typename item_bits<T>::unit* out;
  size_t capacity;
  void* size;
  bool has_wide_size;

 private:
  template <class Size>
  CUSMITH_FUNCTION Size reserve_in([[maybe_unused]] u32 count) const {
    Size first = 0;
    if constexpr (is_defined<adder<Size>>) {
      first = adder<Size>::apply(static_cast<Size*>(size), count, access<true>{});
      CUSMITH_ENSURE(first + count >= first, "a block_appender's size has overflowed");
    }
    return first;
  }
};

}  // namespace cusmith::detail
