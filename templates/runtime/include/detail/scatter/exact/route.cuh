// The route of op::exact_sum: renumbers the rows of a sparse table, and picks a way to sum.
// Renumbering takes up to half a share of scratch, and either way one and a half.
#pragma once

#include "../staging.cuh"
#include "bucket_route.cuh"
#include "row_route.cuh"

namespace cusmith::detail::scattering {
namespace exact {

/// Notes the row that each owner stands for.
template <class Index>
__global__ void renumber_kernel(pass_indices<Index> in, const int* owners, u64* rows) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < in.count) rows[i] = owners[i] == static_cast<int>(i) ? load_row(in, i) : no_row;
}

}  // namespace exact

/// Where most rows get no update, it first renumbers those that do.
template <class Float>
struct correctly_rounded {
  using element = typename Float::bits;

  correctly_rounded(sizes size, arena& scratch, const context& on) : sparse_(is_sparse(size, on)) {
    if (sparse_) {
      owners_ = owner_list(size.count, scratch);
      rows_ = scratch.take<u64>(size.count);
      size.cells = size.count;
    }
    by_rows_ = goes_by_rows(size, on);
    if (by_rows_) {
      row_route_ = exact::row_route<Float>(size, scratch, on);
    } else {
      bucket_route_ = exact::bucket_route<Float>(size, scratch, on);
    }
  }

  template <class Index, class Values>
  cudaError_t run(element* out, const request<Index, Values>& in, const context& on) const {
    if (!sparse_) return sum(out, in, on);
    const pass_indices<Index> all = all_indices(in);
    CUSMITH_TRY(owners_.find(all, on));
    CUSMITH_TRY(on.launch(exact::renumber_kernel<Index>,
                          {divide_up(all.count, staging_threads), staging_threads}, all,
                          owners_.data(), rows_));
    return sum(out, owners_.by_owner<u32>(in), on);
  }

 private:
  template <class Request>
  cudaError_t sum(element* out, const Request& in, const context& on) const {
    return by_rows_ ? row_route_.run(out, rows_, in, on) : bucket_route_.run(out, rows_, in, on);
  }

  static bool takes_one_launch(sizes size, const context& on) {
    const u64 in_bucket =
        exact::keys_that_fit(on.shared_bytes, exact::limb_window<Float>::fewest_limbs);
    return !exact::bucket_route<Float>::pays_to_sort(
        size, divide_up(size.cells * size.width, in_bucket), on);
  }

  static bool goes_by_rows(sizes size, const context& on) {
    if (!exact::row_route<Float>::fits(size, on)) return false;
    if (on.tuned.forced_method != method::automatic)
      return on.tuned.forced_method == method::ordered_rows;
    return size.width >= on.tuned.narrowest_for_row_jobs &&
           (size.count * size.width > exact::most_unsorted_terms || !takes_one_launch(size, on));
  }

  static bool is_sparse(sizes size, const context& on) {
    // The owners and their rows take up to 28 bytes for each update.
    if (size.count > on.tuned.scratch_share / 2 / 28) return false;
    if (on.tuned.forced_staging != staging::automatic)
      return on.tuned.forced_staging == staging::sparse;
    if (goes_by_rows(size, on)) return size.cells / exact::sparsest_row_jobs > size.count;
    return !takes_one_launch(size, on) &&
           size.cells * size.width > size.count * (2 * size.width + exact::renumbering_cost);
  }

  bool sparse_;
  bool by_rows_ = false;
  exact::row_route<Float> row_route_;
  exact::bucket_route<Float> bucket_route_;
  owner_list owners_;
  /// Null, or the row of `out` that each owner stands for.
  u64* rows_ = nullptr;
};

}  // namespace cusmith::detail::scattering
