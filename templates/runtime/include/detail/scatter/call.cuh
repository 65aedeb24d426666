// From a call's arguments to its route: checks them, finds scratch, and slices very wide rows.
#pragma once

#include "arrays.cuh"
#include "positions.cuh"
#include "rounded_once.cuh"

namespace cusmith::detail::scattering {

/// A call's arguments, but for its arrays.
struct arguments {
  u64 cells;
  u64 count;
  u64 width;
  bool skip;
  void* scratch;
  size_t scratch_bytes;
  cudaStream_t stream;
};

/// A call of one variant, whose `T` has one or more of its route's elements.
template <class Op, class T>
class call {
  using route = typename variant<Op, tag_of<T>>::route;
  using element = typename route::element;

 public:
  explicit call(const arguments& given, const tuning& tuned = {}) : given_(given) {
    on_.stream = given.stream;
    on_.tuned = tuned;
  }

  /// Zero also where the call would fail.
  size_t scratch_bytes() {
    return sizes_are_valid() && !is_empty() && on_.open() == cudaSuccess ? needed() : 0;
  }

  template <class Index, class Values>
  cudaError_t run(T* out, Index index, Values values) {
    return run_slices(out, index, values, [](const auto&) { return cudaSuccess; });
  }

  template <class Index, class Values>
  cudaError_t run_with_positions(T* out, u64* positions, Index index, Values values) {
    const size_t bytes = given_.cells * given_.width * sizeof(u64);
    if (!addressable(given_.cells, given_.width, sizeof(u64)) || !usable(positions, bytes != 0)) {
      return cudaErrorInvalidValue;
    }
    const extent written(positions, given_.cells * given_.width);
    if (written.overlaps({out, given_.cells * given_.width}) ||
        overlaps_input(written, index, values))
      return cudaErrorInvalidValue;
    const auto clear = [&] {
      return bytes == 0 ? cudaSuccess : cudaMemsetAsync(positions, 0xFF, bytes, on_.stream);
    };
    CUSMITH_TRY(run_slices(out, index, values, [&](const auto& in) {
      if (in.first_column == 0) CUSMITH_TRY(clear());
      return find_positions<arithmetic_of<T>>(word_at(out) + in.first_column,
                                              positions + in.first_column, in, on_);
    }));
    return is_empty() ? clear() : cudaSuccess;
  }

 private:
  bool is_empty() const { return given_.count == 0 || given_.width == 0; }

  bool sizes_are_valid() const {
    return addressable(given_.cells, given_.width, sizeof(T)) &&
           addressable(given_.count, given_.width, sizeof(T));
  }

  template <class Index, class Values>
  bool overlaps_input(extent written, Index index, Values values) const {
    return written.overlaps({index, given_.count}) ||
           written.overlaps({values, given_.count * given_.width});
  }

  sizes widest_slice() const {
    const u64 pitch = given_.width * (sizeof(T) / sizeof(element));
    return {given_.cells, given_.count, smaller(pitch, on_.tuned.widest_slice), pitch};
  }

  size_t needed() const {
    arena counted;
    [[maybe_unused]] const route planned(widest_slice(), counted, on_);
    return counted.bytes();
  }

  /// Calls `then(request)` after each slice of the columns.
  template <class Index, class Values, class Then>
  cudaError_t run_slices(T* out, Index index, Values values, Then then) {
    if (!sizes_are_valid()) return cudaErrorInvalidValue;
    if (is_empty()) return cudaSuccess;
    if (!usable(out, given_.cells != 0) || !usable(index, true) || !usable(values, true)) {
      return cudaErrorInvalidValue;
    }
    if (overlaps_input({out, given_.cells * given_.width}, index, values))
      return cudaErrorInvalidValue;
    CUSMITH_TRY(on_.open());
    const auto indices = as_indices(index);
    const auto words = as_words<T, element>(values);
    const sizes widest = widest_slice();
    request<decltype(as_indices(index)), decltype(as_words<T, element>(values))> in{
        indices, words, widest, 0, given_.skip};
    return with_scratch(needed(), given_.scratch, given_.scratch_bytes, on_, [&](arena scratch) {
      const route planned(widest, scratch, on_);
      for (; in.first_column < widest.pitch; in.first_column += widest.width) {
        in.size.width = smaller(widest.width, widest.pitch - in.first_column);
        CUSMITH_TRY(planned.run(reinterpret_cast<element*>(out) + in.first_column, in, on_));
        CUSMITH_TRY(then(in));
      }
      return cudaSuccess;
    });
  }

  arguments given_;
  context on_;
};

}  // namespace cusmith::detail::scattering
