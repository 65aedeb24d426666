// reducer and block_reducer, over the reduction that a type's header gives for an operation.
#pragma once

#include "block.cuh"
#include "buffer.cuh"
#include "reductions.cuh"
#include "row.cuh"

namespace cusmith {

namespace op {
struct add {};
struct mul {};
struct min {};
struct max {};
struct fmin {};
struct fmax {};
struct bit_and {};
struct bit_or {};
struct bit_xor {};
}  // namespace op

namespace detail {

/// Each configured cell specializes this with
///   operand_type, identity(), and merge(a, b) on words;
///   update(cell, operand), which changes no other element;
///   update_word(word, operands), if has_words: every narrow element of an aligned word at once;
///   merges_lanes, if these combine a warp's operands by themselves;
///   update_vector(address, chunk), optionally: 8 or 16 bytes at once, or false if it can't.
template <class Op, class T>
struct reduction {
  static_assert(never<T>,
                "no such reducer was generated: add its type and operation to `reducers`");
};

}  // namespace detail

/// Accumulates into `[data, data + count)`, which it owns while threads update it: read the values
/// after the kernel, or after a barrier across all updaters. Pass it by value.
template <class Op, class T>
class reducer {
  using reduction = detail::reduction<Op, T>;
  using size_t = detail::size_t;

 public:
  using value_type = T;

  reducer() = default;
  CUSMITH_FUNCTION reducer(T* data, size_t count) : data_(data), count_(count) {}

  CUSMITH_FUNCTION T* data() const { return data_; }
  CUSMITH_FUNCTION size_t size() const { return count_; }

  /// `data[index] = data[index] op operand`, from any set of lanes.
  CUSMITH_FUNCTION void update(size_t index, typename reduction::operand_type operand) const {
    CUSMITH_REQUIRE(index < count_, "a reducer's index is out of bounds");
    detail::open_cell<detail::discard>(data_ + index);
    auto bits = detail::to_word<T>(operand);
    if constexpr (!reduction::merges_lanes) {
      if (!detail::combine_lanes<reduction::merge>(data_ + index, bits)) return;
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
        return reduction::update_word(mine.address, mine.put(padding, bits));
      }
    }
    reduction::update(data_ + index, detail::same_bits<T>(bits));
  }

  T* data_;
  size_t count_;
};

template <class Op, class T>
CUSMITH_FUNCTION reducer<Op, T> make_reducer(T* data, detail::size_t count) {
  return {data, count};
}

#ifdef __CUDACC__

/// A block's private copy of a reducer's range, in `storage`: `target.size()` elements of shared
/// memory. The whole block calls `clear` and `flush`, which end with its barrier.
template <class Op, class T>
class block_reducer : public reducer<Op, T> {
 public:
  CUSMITH_DEVICE block_reducer(reducer<Op, T> target, T* storage)
      : reducer<Op, T>(storage, target.size()), target_(target) {
    CUSMITH_REQUIRE(detail::in_shared(storage), "a block_reducer's storage is not shared memory");
  }

  CUSMITH_DEVICE void clear() const {
    for (detail::u32 i = detail::block::rank(); i < this->size(); i += detail::block::size()) {
      this->data()[i] = detail::same_bits<T>(reduction::identity());
    }
    detail::block::sync();
  }

  /// Waits for the block's updates, moves them into the target, and leaves the copy clear.
  CUSMITH_DEVICE void flush() const {
    detail::block::sync();
    for (detail::u32 i = detail::block::rank(); i < this->size(); i += detail::block::size()) {
      const T partial = this->data()[i];
      if (detail::to_word(partial) == reduction::identity()) continue;
      target_.update(i, partial);
      this->data()[i] = detail::same_bits<T>(reduction::identity());
    }
    detail::block::sync();
  }

 private:
  using reduction = detail::reduction<Op, T>;

  reducer<Op, T> target_;
};

#endif  // __CUDACC__

}  // namespace cusmith
