// Copies by a thread, a warp or a block, between ranges that don't overlap.
//
// `bytes` is a plain size, which is right at any alignment, or an aligned_size_t (cusmith's or
// libcu++'s), which promises aligned addresses. A group's threads all pass the same arguments.
#pragma once

#include "aligned_size.cuh"
#include "detail/memory/copy.cuh"
#include "detail/platform/whole_group.cuh"

namespace cusmith {

/// By this thread alone, on the host or the device.
template <class Size>
CUSMITH_FUNCTION void copy(void* destination, const void* source, Size bytes) {
  // Only when checked: comparing its address would keep a local array out of registers.
  CUSMITH_REQUIRE(!detail::overlap(destination, source, bytes), "a copy's two ranges overlap");
  detail::copy_bytes<false>({0, 1}, destination, source, bytes);
}

#ifdef __CUDACC__

/// By every lane of the warp; ends with the warp's barrier.
template <class Size>
CUSMITH_DEVICE void warp_copy(void* destination, const void* source, Size bytes) {
  using detail::warp;
  CUSMITH_ENSURE(!detail::overlap(destination, source, bytes), "a copy's two ranges overlap");
  detail::copy_bytes<false>({warp::rank(), warp::size()}, destination, source, bytes);
  detail::sync_whole_warp();
}

/// By every thread of the block; ends with the block's barrier.
template <class Size>
CUSMITH_DEVICE void block_copy(void* destination, const void* source, Size bytes) {
  using detail::block;
  CUSMITH_ENSURE(!detail::overlap(destination, source, bytes), "a copy's two ranges overlap");
  detail::copy_bytes<false>({block::rank(), block::size()}, destination, source, bytes);
  detail::sync_whole_block();
}

/// By every thread of the block, into its shared memory. The bytes are there after
/// `block_copy_wait`. What cp.async can't move is copied before this returns.
template <class Size>
CUSMITH_DEVICE void block_copy_async(void* destination, const void* source, Size bytes) {
  using detail::block;
  CUSMITH_ENSURE(detail::in_shared(destination), "block_copy_async needs a shared destination");
  CUSMITH_ENSURE(!detail::overlap(destination, source, bytes), "a copy's two ranges overlap");
  detail::copy_bytes<true>({block::rank(), block::size()}, destination, source, bytes);
  detail::commit_copies();
}

/// Waits for all but the latest `Pending` asynchronous copies; ends with the block's barrier.
template <int Pending = 0>
CUSMITH_DEVICE void block_copy_wait() {
  static_assert(Pending >= 0, "the number of pending copies can't be negative");
  detail::wait_for_copies<Pending>();
  detail::sync_whole_block();
}

#endif  // __CUDACC__

}  // namespace cusmith
