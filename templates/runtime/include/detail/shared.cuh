// A block's shared memory: its sizes, and typed views of the dynamic part.
#pragma once

#include "block.cuh"

namespace cusmith::detail {

/// What dynamic shared memory is sure to start on. A larger declared alignment doesn't hold on
/// every toolchain after static variables, so larger ones are made at run time.
inline constexpr size_t dynamic_alignment = 16;

}  // namespace cusmith::detail

#ifdef __CUDACC__

namespace cusmith {
namespace detail {

/// The one declaration of dynamic shared memory, so that no two types clash over its name.
CUSMITH_DEVICE u8* dynamic_memory() {
  extern __shared__ __align__(16) u8 cusmith_dynamic_memory[];
  return cusmith_dynamic_memory;
}

CUSMITH_DEVICE u32 dynamic_bytes() {
  u32 bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}

/// The bytes between the start of dynamic memory and its first multiple of `Align`.
template <size_t Align>
CUSMITH_DEVICE u32 dynamic_padding() {
  if constexpr (Align <= dynamic_alignment) {
    return 0;
  } else {
    return static_cast<u32>((0 - __cvta_generic_to_shared(dynamic_memory())) % Align);
  }
}

}  // namespace detail

namespace shared {

/// The block's bytes of shared memory, or a little more: the hardware rounds them up.
CUSMITH_DEVICE unsigned int size() {
  unsigned int bytes;
  asm("mov.u32 %0, %%total_smem_size;" : "=r"(bytes));
  return bytes;
}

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
  detail::block::sync();
}

}  // namespace shared
}  // namespace cusmith

#endif  // __CUDACC__
