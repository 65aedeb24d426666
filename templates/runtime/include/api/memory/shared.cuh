// A block's shared memory: its sizes, and typed views of the dynamic part.
#pragma once

#include "../../detail/arithmetic/operands.cuh"
#include "../../detail/platform/numbers.cuh"
#include "../../detail/platform/shared_memory.cuh"
#include "../../detail/platform/whole_group.cuh"

#ifdef __CUDACC__

namespace cusmith::shared {

/// The block's bytes of shared memory, or a little more: the hardware rounds them up.
CUSMITH_DEVICE unsigned int size() { return detail::shared_bytes(); }

/// The bytes of `__shared__` variables, or a little more.
CUSMITH_DEVICE unsigned int static_size() { return size() - detail::dynamic_bytes(); }

/// Exactly how many `T` fit at `dynamic<T>()`; bytes by default.
template <class T = unsigned char>
CUSMITH_DEVICE unsigned int dynamic_size() {
  const unsigned int padding = detail::dynamic_padding<alignof(T)>();
  return (detail::larger(detail::dynamic_bytes(), padding) - padding) / sizeof(T);
}

/// Dynamic shared memory, from its first address that is aligned for `T`.
template <class T>
CUSMITH_DEVICE T* dynamic() {
  return reinterpret_cast<T*>(detail::dynamic_memory() + detail::dynamic_padding<alignof(T)>());
}

/// A warp's elements of dynamic shared memory, `stride()` apart.
template <class T>
class warp_view {
 public:
  CUSMITH_DEVICE warp_view(unsigned int first, unsigned int stride, unsigned int count)
      : first_(first), stride_(stride), count_(count) {}

  /// The address of element 0.
  CUSMITH_DEVICE T* data() const { return dynamic<T>() + first_; }
  CUSMITH_DEVICE unsigned int stride() const { return stride_; }

  CUSMITH_DEVICE T& operator[](unsigned int index) const {
    CUSMITH_REQUIRE(index < count_, "an index is past the warp's elements");
    CUSMITH_REQUIRE(first_ + detail::size_t{index} * stride_ < dynamic_size<T>(),
                    "the launch has too little dynamic shared memory for this index");
    return data()[index * stride_];
  }
  template <class Float, detail::enable_if<detail::is_floating<Float>> = 0>
  void operator[](Float an_index_is_no_float) const = delete;

 private:
  unsigned int first_;
  unsigned int stride_;
  unsigned int count_;
};

/// Element k is `dynamic<T>()[base + count * warp + k]`.
template <class T>
CUSMITH_DEVICE warp_view<T> warp_contiguous(unsigned int count, unsigned int base = 0) {
  return {base + count * detail::warp::index(), 1, count};
}

/// Element k is `dynamic<T>()[base + warp + k * warps]`.
template <class T>
CUSMITH_DEVICE warp_view<T> warp_strided(unsigned int base = 0) {
  return {base + detail::warp::index(), detail::block::warps(), ~0U};
}

/// By every thread of the block; ends with the block's barrier.
template <class T>
CUSMITH_DEVICE void fill(T* first, detail::size_t count, detail::same<T> value) {
  CUSMITH_REQUIRE(
      detail::either(count == 0, detail::in_shared(first) && detail::in_shared(first + count - 1)),
      "shared::fill needs a range in shared memory");
  for (unsigned int i = detail::block::rank(); i < count; i += detail::block::size()) {
    first[i] = value;
  }
  detail::sync_whole_block();
}

}  // namespace cusmith::shared

#endif  // __CUDACC__
