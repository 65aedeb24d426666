// Staging: a table in scratch with a row for each row of `out` that has updates. It is dense, with
// a row for every row of a window; or sparse, with a row for every update, of which only one for
// each index is used: that of the index's owner.
#pragma once

#include "../platform/memory.cuh"
#include "reading.cuh"
#include "scratch.cuh"

namespace cusmith::detail::scattering {

/// Gives the first update to have claimed `row` in a hash table, which may be `mine`. The table
/// starts as all `nowhere`, has `mask + 1` slots, and is never full. `row_of` looks up an update's.
template <class RowOf>
CUSMITH_DEVICE u32 find_owner(u32* table, u32 mask, u64 row, u32 mine, RowOf row_of) {
  for (auto slot = static_cast<u32>(row * 0x9E3779B97F4A7C15 >> 32);; ++slot) {
    u32 owner = load_word<access<true>>(table + (slot & mask));
    if (owner == nowhere)
      owner = compare_and_swap_word<access<true>>(table + (slot & mask), nowhere, mine);
    if (owner == nowhere) return mine;
    if (row_of(owner) == row) return owner;
  }
}

/// Writes each update's owner, or -1 for one that is skipped.
template <class Index>
__global__ void find_owners_kernel(pass_indices<Index> in, u32* table, u32 mask, int* owners) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= in.count) return;
  const u64 row = load_row(in, i);
  check_range(in, row < in.cells);
  const auto row_of = [&](u32 update) { return load_row(in, update); };
  owners[i] = row < in.cells ? static_cast<int>(find_owner(table, mask, row, i, row_of)) : -1;
}

/// The staging table while it holds the rows from `first_row` on.
template <class Word>
struct staged_rows {
  /// Calls `visit(j, element, row, column)` on this thread's elements of the rows in use.
  template <class Visit>
  CUSMITH_DEVICE void for_each(Visit visit) const {
    CUSMITH_UNROLL
    for (int j = 0; j < held_for_staging; ++j) {
      const u32 element = (blockIdx.x * held_for_staging + j) * staging_threads + threadIdx.x;
      if (element >= elements) continue;
      const u64 row = first_row + by_width(element);
      if (owners != nullptr && static_cast<u64>(owners[row]) != row) continue;
      visit(j, element, row, element - by_width(element) * width);
    }
  }

  launch_shape shape() const {
    return {larger(divide_up(elements, staging_threads * held_for_staging), 1), staging_threads};
  }

  Word* words;
  /// Null where staging is dense.
  const int* owners;
  u64 first_row;
  u32 elements;
  u32 width;
  divider by_width;
};

template <class Word>
__global__ void clear_staged_kernel(staged_rows<Word> staged, Word vacant) {
  staged.for_each([&](int, u32 element, u64, u32) { staged.words[element] = vacant; });
}

/// The owners of a request's updates, in scratch.
class owner_list {
 public:
  owner_list() = default;
  owner_list(u64 count, arena& scratch)
      : slots_(slots_for(count)),
        table_(scratch.take<u32>(slots_)),
        owners_(scratch.take<int>(count)) {}

  static u64 bytes_for(u64 count) { return (slots_for(count) + count) * sizeof(u32); }

  const int* data() const { return owners_; }

  /// The same updates, into a table with a row for each. The owners are read as `Integer`, so as to
  /// share the kernels of that type of index.
  template <class Integer, class Index, class Values>
  request<const Integer*, Values> by_owner(const request<Index, Values>& in) const {
    const sizes size{in.size.count, in.size.count, in.size.width, in.size.pitch};
    return {reinterpret_cast<const Integer*>(owners_), in.values, size, in.first_column, true};
  }

  template <class Index>
  cudaError_t find(const pass_indices<Index>& in, const context& on) const {
    CUSMITH_TRY(cudaMemsetAsync(table_, 0xFF, slots_ * sizeof(u32), on.stream));
    return on.launch(find_owners_kernel<Index>,
                     {divide_up(in.count, staging_threads), staging_threads}, in, table_,
                     static_cast<u32>(slots_ - 1), owners_);
  }

 private:
  static u64 slots_for(u64 count) { return power_of_two_up_to(4 * count); }

  u64 slots_ = 0;
  u32* table_ = nullptr;
  int* owners_ = nullptr;
};

}  // namespace cusmith::detail::scattering
