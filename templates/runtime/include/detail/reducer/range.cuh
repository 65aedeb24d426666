// A reducer's range, as words, and the updates of its single elements.
#pragma once

#include "../warp/merge_lanes.cuh"
#include "../warp/rejoin.cuh"
#include "reduction.cuh"

namespace cusmith::detail {

/// A range up to this size is likely to stay in a multiprocessor's own cache.
inline constexpr size_t cached_range_bytes = 64 << 10;

/// `Compact` makes an update's code shorter, and its merge a little slower.
template <class Reduction, class Access, bool Compact = false>
struct range {
  using reduction = Reduction;
  using how = Access;
  using bits = typename Reduction::bits;

  /// From any lanes.
  CUSMITH_FUNCTION void update(size_t index, bits operand) const {
    // A user's operation reads the cell in any case, and takes longer to merge.
    if constexpr ((Reduction::direct || Reduction::is_expression) && Reduction::settles) {
      if (Reduction::is_expression || count <= cached_range_bytes / sizeof(bits)) {
        const bits seen = peek_word(data + index);
        if (Reduction::merge(seen, operand) == seen) return;
      }
    }
    const lane_set lanes = lanes_around<Reduction::is_expression>();
    if constexpr (Reduction::merges_words) {
      const field<bits> mine(data + index);
      u32 operands = mine.put(broadcast(Reduction::identity()), operand);
      if (merge_lanes<each_field<Reduction::merge>, Compact>(lanes, mine.address, operands)) {
        update_fields(index, operands);
      }
    } else if (merge_lanes<Reduction::merge, Compact, Reduction::is_expression>(lanes, data + index,
                                                                                operand)) {
      update_alone(index, operand);
    }
    rejoin(lanes);
  }

  /// Without a look at the other lanes.
  CUSMITH_FUNCTION void update_alone(size_t index, bits operand) const {
    if constexpr (Reduction::has_words) {
      if (owns_word(index)) {
        const field<bits> mine(data + index);
        const u32 operands = mine.put(broadcast(Reduction::identity()), operand);
        return Reduction::update_word(mine.address, operands, Access{});
      }
    }
    Reduction::update(data + index, operand, Access{});
  }

  bits* data;
  size_t count;

 private:
  static constexpr size_t per_word = 4 / smaller(sizeof(bits), 4);

  /// Whether all of the 32-bit word around an element lies in the range.
  CUSMITH_FUNCTION bool owns_word(size_t index) const {
    const size_t before = address_of(data + index) % 4 / sizeof(bits);
    return index >= before && index - before + per_word <= count;
  }

  /// `operands` has the identity in each field that nobody updates.
  CUSMITH_FUNCTION void update_fields(size_t index, u32 operands) const {
    u32* const word = field<bits>(data + index).address;
    if (owns_word(index)) return Reduction::update_word(word, operands, Access{});
    CUSMITH_NO_UNROLL
    for (size_t k = 0; k < per_word; ++k) {
      const auto operand = static_cast<bits>(operands >> k * sizeof(bits) * 8);
      if (operand != Reduction::identity())
        Reduction::update(reinterpret_cast<bits*>(word) + k, operand, Access{});
    }
  }
};

template <class Op, class Scope, class T>
CUSMITH_FUNCTION auto range_of(T* data, size_t count) {
  using element = typename parts_of<Op, T>::element;
  auto* const words = reinterpret_cast<typename element::bits*>(data);
  return range<element, reducing<Scope>>{words, count * parts_of<Op, T>::parts};
}

}  // namespace cusmith::detail
