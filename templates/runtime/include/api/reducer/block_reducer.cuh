// A reducer with shared memory in front of it.
#pragma once

#include "../../detail/platform/block.cuh"
#include "reducer.cuh"

namespace cusmith {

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
  using reduction = detail::reduction<Op, detail::tag_of<T>>;

  reducer<Op, T> target_;
};

#endif  // __CUDACC__

}  // namespace cusmith
