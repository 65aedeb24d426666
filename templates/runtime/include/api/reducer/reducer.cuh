// Accumulates into an array that nobody reads until the updates are over.
#pragma once

#include "../../detail/reducer/reduction.cuh"
#include "../../detail/reducer/row.cuh"
#include "../../op.cuh"
#include "../memory/aligned_buffer.cuh"

namespace cusmith {

/// Accumulates into `[data, data + count)`, which it owns while threads update it: read the values
/// after the kernel, or after a barrier across all updaters. Pass it by value.
template <class Op, class T>
class reducer {
  using reduction = detail::reduction<Op, detail::tag_of<T>>;
  using size_t = detail::size_t;

 public:
  using value_type = T;

  reducer() = default;
  CUSMITH_FUNCTION reducer(T* data, size_t count) : data_(data), count_(count) {}

  CUSMITH_FUNCTION T* data() const { return data_; }
  CUSMITH_FUNCTION size_t size() const { return count_; }

  /// `data[index] = data[index] op operand`, from any set of lanes.
  CUSMITH_FUNCTION void update(size_t index, detail::operand_of<T> operand) const {
    CUSMITH_REQUIRE(index < count_, "a reducer's index is out of bounds");
    detail::open_cell<detail::discard>(data_ + index);
    auto bits = detail::to_word<T>(operand);
    if constexpr (!reduction::forms_teams) {
      if (!detail::merge_lanes<reduction::merge>(data_ + index, bits)) return;
    }
    update_element(index, bits);
  }

  /// The same for each element of `row`, into `data[index]` and those after it.
  template <int N, int Align>
  CUSMITH_FUNCTION void update(size_t index, const aligned_buffer<T, N, Align>& row) const {
    CUSMITH_REQUIRE(index <= count_ && count_ - index >= size_t{N},
                    "a reducer's row is out of bounds");
    detail::open_cell<detail::discard>(data_ + index);
    detail::update_row<reduction, N>(
        data_ + index, row.data(),
        [this, index](size_t k, detail::word_of<T> bits) { update_element(index + k, bits); });
  }

 private:
  CUSMITH_FUNCTION void update_element(size_t index, detail::word_of<T> bits) const {
    if constexpr (reduction::has_words) {
      const detail::field<detail::word_of<T>> mine(detail::word_at(data_ + index));
      const size_t before = mine.shift / (sizeof(T) * 8);
      if (index >= before && index - before + 4 / sizeof(T) <= count_) {
        const detail::u32 padding = detail::broadcast(reduction::identity());
        return reduction::update_word(mine.address, mine.put(padding, bits), detail::discard{});
      }
    }
    reduction::update(detail::word_at(data_ + index), bits, detail::discard{});
  }

  T* data_;
  size_t count_;
};

template <class Op, class T>
CUSMITH_FUNCTION reducer<Op, T> make_reducer(T* data, detail::size_t count) {
  return {data, count};
}

}  // namespace cusmith
