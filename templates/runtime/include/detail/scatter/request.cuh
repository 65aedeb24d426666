// A call's input, and the passes into which the host cuts it so that kernels can count in 32 bits.
#pragma once

#include "../arithmetic/operands.cuh"
#include "context.cuh"

namespace cusmith::detail::scattering {

/// Divides numbers below 2^31 by a multiplication and a shift.
class divider {
 public:
  divider() = default;
  explicit divider(u32 divisor) {
    while ((u64{1} << (shift_ - 31)) < divisor) ++shift_;
    factor_ = static_cast<u32>(divide_up(u64{1} << shift_, divisor));
  }

  CUSMITH_FUNCTION u32 operator()(u32 n) const {
    return static_cast<u32>(u64{n} * factor_ >> shift_);
  }

 private:
  u32 factor_ = 1U << 31;
  u32 shift_ = 31;
};

/// An iterator's values of type `T`, as a sequence of the words of their parts.
template <class Iterator, class T, class Word>
struct iterated_words {
  CUSMITH_DEVICE Word operator[](u64 i) const {
    constexpr u64 parts = sizeof(T) / sizeof(Word);
    struct whole_value {
      Word words[parts];
    };
    const T value = values[static_cast<ptrdiff_t>(i / parts)];
    const auto split = same_bits<whole_value>(value);
    Word chosen = split.words[0];
    CUSMITH_UNROLL
    for (u64 k = 1; k < parts; ++k) chosen = i % parts == k ? split.words[k] : chosen;
    return chosen;
  }

  Iterator values;
};

/// `cells` and `count` are in rows. Of each row's `pitch` elements, `width` are to be updated.
struct sizes {
  u64 cells;
  u64 count;
  u64 width;
  u64 pitch;
};

/// `Values` gives words: it is a pointer to them, or `iterated_words`.
template <class Index, class Values>
struct request {
  Index index;
  Values values;
  sizes size;
  u64 first_column;
  bool skip;
};

/// Consecutive rows of the table.
struct window {
  u64 first;
  u64 rows;
};

/// Stands for a row or a key where an update has none in the pass's window.
inline constexpr u32 nowhere = ~0U;

/// The indices of one pass.
template <class Index>
struct pass_indices {
  Index source;
  u64 start;
  u32 count;
  u32 rows;
  u64 first_row;
  u64 cells;
  bool skip;
};

/// All of a request's indices, for a kernel that has no window. They are fewer than 2^31.
template <class Index, class Values>
pass_indices<Index> all_indices(const request<Index, Values>& in) {
  return {in.index, 0, static_cast<u32>(in.size.count), 0, 0, in.size.cells, in.skip};
}

/// The updates of one pass. Their elements are numbered from 0, and have a key: the number of the
/// window's element that they update.
template <class Index, class Values>
struct pass {
  CUSMITH_FUNCTION u32 elements() const { return index.count * width; }
  CUSMITH_FUNCTION u32 keys() const { return index.rows * width; }

  pass_indices<Index> index;
  Values values;
  u64 first_value;
  u64 pitch;
  u32 width;
  divider by_width;
};

/// Calls `work(pass)` for each window of up to `most_rows` in `range`, and each run of up to
/// `most_updates` rows of input. An empty range has one window, so that its indices are checked.
template <class Index, class Values, class Work>
cudaError_t for_each_pass(const request<Index, Values>& in, window range, u64 most_rows,
                          u64 most_updates, Work work) {
  const auto width = static_cast<u32>(in.size.width);
  for (u64 row = 0; row == 0 || row < range.rows; row += most_rows) {
    const auto rows = static_cast<u32>(smaller(range.rows - row, most_rows));
    for (u64 start = 0; start < in.size.count; start += most_updates) {
      const auto count = static_cast<u32>(smaller(in.size.count - start, most_updates));
      CUSMITH_TRY(work(pass<Index, Values>{
          {in.index, start, count, rows, range.first + row, in.size.cells, in.skip},
          in.values,
          start * in.size.pitch + in.first_column,
          in.size.pitch,
          width,
          divider(width)}));
    }
  }
  return cudaSuccess;
}

}  // namespace cusmith::detail::scattering
