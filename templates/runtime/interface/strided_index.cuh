// An index along one axis of a tensor, as an iterator over the rows of the flattened table.
#pragma once

#include "entry.cuh"

namespace cusmith::detail::scattering {

class strided_index {
 public:
  explicit strided_index(const cusmith_strided_index& given)
      : given_(given),
        by_inner_(static_cast<u32>(given.inner)),
        by_length_(static_cast<u32>(given.length)) {}

  /// An update whose index is out of range gets the complement of its number.
  CUSMITH_DEVICE long long operator[](ptrdiff_t update) const {
    const place at = place_of(static_cast<u32>(update));
    const long long index = load(at);
    const u64 row =
        static_cast<u64>(index) + (both(index < 0, given_.wraps != 0) ? given_.rows : 0);
    const u64 flat = (at.outer * given_.rows + row) * given_.inner + at.inner;
    return row < given_.rows ? static_cast<long long>(flat) : ~update;
  }

  /// The message shows the index as the tensor has it.
  friend CUSMITH_DEVICE void ensure_cell(const strided_index& all, long long flat, u64, bool skip) {
    if (flat >= 0) return;
    const long long index = all.load(all.place_of(static_cast<u32>(~flat)));
    ensure_index(skip, "cusmith: a scatter's index is out of range", index, all.given_.rows);
  }

 private:
  struct place {
    u32 outer;
    u32 along;
    u32 inner;
  };

  CUSMITH_DEVICE place place_of(u32 update) const {
    const u32 line = by_inner_(update);
    const u32 outer = by_length_(line);
    return {outer, line - outer * static_cast<u32>(given_.length),
            update - line * static_cast<u32>(given_.inner)};
  }

  CUSMITH_DEVICE long long load(place at) const {
    const auto& strides = given_.strides;
    return given_.data[at.outer * strides[0] + at.along * strides[1] + at.inner * strides[2]];
  }

  cusmith_strided_index given_;
  divider by_inner_;
  divider by_length_;
};

}  // namespace cusmith::detail::scattering
