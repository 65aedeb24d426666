// A reducer with shared memory in front of it.
#pragma once

#include "../../detail/reducer/block_range.cuh"
#include "../../detail/reducer/own_storage.cuh"
#include "reducer.cuh"

#ifdef __CUDACC__

namespace cusmith {

/// Gathers a block's updates in shared memory, and moves them into `target` when it is flushed.
/// Every thread of the block makes one with the same arguments, and calls `clear` and `flush`.
template <class Op, class T, auto Scope = scope::device>
class block_reducer : public detail::updates<block_reducer<Op, T, Scope>, Op, T> {
  using configured = detail::reduction<Op, detail::tag_of<T>>;
  static_assert(sizeof(detail::conditional<detail::is_defined<configured>, int,
                                           detail::missing_reducer<Op, T>>) != 0);
  using parted = detail::parted<configured>;
  using element = typename parted::element;
  friend detail::updates<block_reducer, Op, T>;

 public:
  /// More `bytes` than the range needs hold several copies of it; fewer cache its busiest elements.
  /// Elements of under 32 bits take 32 here. So narrow floats sum in f32, which needs room for all.
  CUSMITH_DEVICE block_reducer(reducer<Op, T, Scope> target, void* storage, detail::size_t bytes)
      : block_reducer(target, storage, bytes, false) {
    if constexpr (detail::partials<element>::sums_narrow_floats && !detail::is_same<Op, op::mul>) {
      // What a cache misses would be added in the target's own type, where a sum stalls.
      CUSMITH_ENSURE(!words_.caching(),
                     "a block_reducer sums narrow floats in f32: give it 4 aligned bytes for each "
                     "element, or make its target an array of float");
    }
  }

  /// With one copy of the range: `target.size()` elements.
  CUSMITH_DEVICE block_reducer(reducer<Op, T, Scope> target,
                               detail::own_storage<detail::same<T>> storage)
      : block_reducer(target, storage.for_elements(target.size()), target.size() * sizeof(T),
                      true) {}

  /// The target's range.
  CUSMITH_FUNCTION T* data() const { return reinterpret_cast<T*>(words_.target.data); }
  CUSMITH_FUNCTION detail::size_t size() const { return words_.target.count / parted::parts; }

  /// Comes before the first update; ends with the block's barrier.
  CUSMITH_DEVICE void clear() const { words_.clear(); }

  /// Waits for the block's updates, moves them into the target, and leaves the storage clear; ends
  /// with the block's barrier.
  CUSMITH_DEVICE void flush() const { words_.flush(); }

 private:
  CUSMITH_DEVICE block_reducer(reducer<Op, T, Scope> target, void* storage, detail::size_t bytes,
                               bool own_type)
      : words_(detail::range_of<Op, decltype(Scope)>(target.data(), target.size()), storage, bytes,
               own_type) {
    CUSMITH_ENSURE(detail::either(bytes == 0, detail::in_shared(storage)),
                   "a block_reducer's storage is not shared memory");
  }

  template <int N, class Operand>
  CUSMITH_FUNCTION void send([[maybe_unused]] detail::size_t index,
                             [[maybe_unused]] Operand operand) const {
#if CUSMITH_HAS_WARPS
    words_.template update<N>(index, operand);
#endif
  }

  /// Lanes have copies of their own here, so there is nothing to match up.
  template <int N, int Parts, class Offset, class Operand>
  CUSMITH_FUNCTION void send(detail::size_t index, const Offset* offsets, Operand operand) const {
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) {
      send<Parts>((index + static_cast<detail::size_t>(offsets[k])) * Parts,
                  [&](int part) { return operand(k * Parts + part); });
    }
  }

  detail::block_range<element, detail::reducing<decltype(Scope)>> words_;
};

}  // namespace cusmith

#endif  // __CUDACC__
