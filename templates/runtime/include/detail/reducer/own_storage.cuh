// The storage of a block_reducer that is given no size.
#pragma once

#include "../platform/base.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

/// A pointer that remembers the length of the array that it was made from, if there was one.
template <class T>
class own_storage {
 public:
  template <size_t Length>
  CUSMITH_DEVICE own_storage(T (&array)[Length]) : first_(array), length_(Length) {}

  template <class Pointer>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it is never copied.
  CUSMITH_DEVICE own_storage(Pointer&& first) : first_(first) {}

  CUSMITH_DEVICE T* for_elements(size_t count) const {
    CUSMITH_ENSURE(count <= length_, "a block_reducer's storage is shorter than its target");
    return first_;
  }

 private:
  T* first_;
  size_t length_ = ~size_t{0};
};

}  // namespace cusmith::detail

#endif  // __CUDACC__
