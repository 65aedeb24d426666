// Appends to a queue in global memory, by one atomic for many items.
#pragma once

#include "../../detail/atomic/queue.cuh"
#include "../../detail/platform/custom_types.cuh"
#include "../../detail/platform/instructions/add_u32.cuh"
#include "../../detail/platform/instructions/min_u32.cuh"
#include "../../detail/platform/memory/u32.cuh"
#include "../../detail/platform/shared_memory.cuh"
#include "../../detail/platform/whole_group.cuh"

#ifdef __CUDACC__

namespace cusmith {

/// Gathers a block's items in shared memory, and appends them to `out[0 .. capacity)` when it is
/// flushed. `*size` counts every item, also those that had no room. Their order is not defined.
/// Every thread of the block makes one with the same arguments, and calls `clear` and `flush`.
template <class T>
class block_appender {
  static_assert(detail::is_trivially_copyable<T>,
                "a block_appender's items must be trivially copyable");
  using u32 = detail::u32;
  using bits = detail::item_bits<T>;
  using unit = typename bits::unit;

  /// The storage starts with this, and the items follow.
  struct alignas(16) header {
    /// The pushes since the last flush, which may be more than there is room for.
    u32 pushed;
    /// During a flush: where in `out` the items go.
    detail::u64 first;
  };

 public:
  using value_type = T;

  /// The storage, at any address, that holds so many items between two flushes.
  CUSMITH_FUNCTION static constexpr detail::size_t storage_bytes(detail::size_t items) {
    return sizeof(header) + alignof(header) - 1 + items * sizeof(T);
  }

  /// `Size` is an unsigned integer of 32 or 64 bits. An item that finds the storage full goes
  /// straight to `out`, by one atomic for its warp.
  template <class Size>
  CUSMITH_DEVICE block_appender(T* out, detail::size_t capacity, Size* size, void* storage,
                                detail::size_t bytes)
      : target_{reinterpret_cast<unit*>(out), capacity, size, sizeof(Size) == 8} {
    static_assert(detail::is_any_of<Size, unsigned int, unsigned long, unsigned long long>,
                  "a block_appender's size is an unsigned integer of 32 or 64 bits");
    if constexpr (!detail::is_defined<typename detail::queue<T>::template adder<Size>>) {
      [[maybe_unused]] detail::missing_atomic<op::add, Size> error;
    }
    CUSMITH_ENSURE(bytes >= storage_bytes(0),
                   "a block_appender's storage is too small: ask its storage_bytes");
    CUSMITH_ENSURE(detail::in_shared(storage), "a block_appender's storage is not shared memory");
    const u32 skipped = (0 - detail::shared_address(storage)) % alignof(header);
    header_ = reinterpret_cast<header*>(static_cast<detail::u8*>(storage) + skipped);
    room_ = static_cast<u32>(detail::smaller(bytes - storage_bytes(0), 1U << 30) / sizeof(T));
  }

  /// Comes before the first push; ends with the block's barrier.
  CUSMITH_DEVICE void clear() const {
    if (detail::block::rank() == 0) header_->pushed = 0;
    detail::block::sync();
  }

  /// From any lanes, any number of times.
  CUSMITH_DEVICE void push(const T& item) const {
    const u32 slot = detail::native<detail::add_u32>(&header_->pushed, 1, in_block<true>{});
    if (slot < room_) return detail::same_bits<bits>(item).store(items(), slot);
    // This keeps the count from wrapping, however many pushes come.
    detail::native<detail::min_u32>(&header_->pushed, room_, in_block<false>{});
    target_.append(detail::same_bits<bits>(item));
  }

  /// Waits for the block's pushes, appends their items, and leaves the storage clear; ends with the
  /// block's barrier.
  CUSMITH_DEVICE void flush() const {
    using detail::block;
    detail::sync_whole_block();
    const u32 held = detail::smaller(header_->pushed, room_);
    if (block::rank() == 0) header_->first = held != 0 ? target_.reserve(held) : 0;
    block::sync();
    if (block::rank() == 0) header_->pushed = 0;
    const detail::u64 first = detail::smaller(header_->first, target_.capacity);
    const auto fitting = static_cast<u32>(detail::smaller(target_.capacity - first, held));
    unit* const to = target_.out + first * bits::units;
    CUSMITH_NO_UNROLL
    for (u32 i = block::rank(); i < fitting * bits::units; i += block::size()) to[i] = items()[i];
    block::sync();
  }

 private:
  template <bool Fetches>
  using in_block = detail::access<Fetches, detail::relaxed_t, detail::block_t>;

  CUSMITH_DEVICE unit* items() const { return reinterpret_cast<unit*>(header_ + 1); }

  detail::queue<T> target_;
  header* header_;
  u32 room_;
};

}  // namespace cusmith

#endif  // __CUDACC__
