// Chooses a method by the sizes, and runs it pass by pass on a table that takes partial results.
#pragma once

#include "buckets.cuh"
#include "cached.cuh"
#include "copies.cuh"
#include "rows.cuh"

namespace cusmith::detail::scattering {

template <class P>
method choose_method(sizes size, const context& on) {
  constexpr size_t partial_bytes = sizeof(typename P::partial);
  const tuning& tuned = on.tuned;
  const u64 keys = size.cells * size.width;
  const u64 elements = size.count * size.width;
  // The other methods take rows to be whole.
  const bool sliced = size.width != size.pitch;
  if (tuned.forced_method != method::automatic && !sliced) return tuned.forced_method;

  const u64 shares = shares_of(keys, partial_bytes, on);
  const bool copying_pays =
      elements / tuned.reuse_for_copies >= keys &&
      elements >= (shares == 1 ? tuned.fewest_for_copies : tuned.fewest_for_shares);
  // Short rows are taken element by element, unless the table's atomics are quick: a row shares
  // one.
  const bool quick = P::rule::direct && on.stays_cached(keys * sizeof(typename P::element));
  u64 narrowest = quick ? tuned.narrowest_quick_rows : tuned.narrowest_rows;
  if (copying_pays && shares == 1) narrowest = tuned.narrowest_uncopied_rows;
  if (sliced || (size.width >= narrowest && elements >= tuned.fewest_for_rows)) {
    const bool repeats = size.count / tuned.reuse_for_ordering >= size.cells;
    const bool pays = size.width >= tuned.narrowest_for_ordering &&
                      elements >= tuned.fewest_for_ordering &&
                      size.cells >= tuned.fewest_rows_for_ordering;
    return repeats && pays ? method::ordered_rows : method::rows;
  }
  if (copying_pays && shares <= (size.width == 1 ? tuned.most_shares : 1)) return method::copies;

  const u64 in_window = u64{tuned.most_buckets} * most_in_bucket(partial_bytes, on);
  const bool partitioning_pays = elements >= tuned.fewest_for_partition &&
                                 keys / tuned.sparsest_partition <= elements &&
                                 keys / tuned.most_partition_windows <= in_window;
  return partitioning_pays ? method::partitioned : method::cached;
}

/// A method, with its passes and its scratch. The same one serves any request of up to these sizes.
template <class P>
class accumulator {
  using T = typename P::element;
  using partial = typename P::partial;

 public:
  accumulator(method chosen, sizes size, arena& scratch, const context& on) : method_(chosen) {
    const tuning& tuned = on.tuned;
    const auto rows_in = [&](u64 elements) { return larger(elements / size.width, 1); };
    most_rows_ = rows_in(tuned.most_in_window);
    most_updates_ = rows_in(tuned.most_in_pass);
    if (chosen == method::rows || chosen == method::ordered_rows) {
      most_rows_ = tuned.most_in_window;
      most_updates_ = tuned.most_in_pass;
    }
    if (chosen == method::ordered_rows) {
      most_updates_ = smaller(most_updates_, tuned.scratch_share / 2 / sizeof(row_update));
      order_ = ordering(smaller(size.cells, most_rows_), smaller(size.count, most_updates_),
                        scratch, on);
    }
    if (chosen == method::partitioned) {
      const u32 in_bucket = most_in_bucket(sizeof(partial), on);
      most_rows_ =
          evened(size.cells, smaller(most_rows_, rows_in(u64{tuned.most_buckets} * in_bucket)));
      partition_ = partition<partial>(most_rows_ * size.width, in_bucket, on);
      most_updates_ =
          evened(size.count, smaller(most_updates_, rows_in(partition_.most_elements(on))));
      partition_.place(scratch, most_updates_ * size.width);
    }
  }

  /// `table` holds the rows of `range`, `pitch` elements apart. `Sparse` promises one of the
  /// methods that suit few updates in a large table, so that the others needn't be compiled.
  template <bool Sparse = false, class Index, class Values>
  cudaError_t run(T* table, u64 pitch, window range, const request<Index, Values>& in,
                  const context& on) const {
    return for_each_pass(in, range, most_rows_, most_updates_, [&](const auto& each) {
      T* const rows = table + (each.index.first_row - range.first) * pitch;
      if constexpr (!Sparse) {
        if (method_ == method::copies) return run_copies<P>(rows, each, on);
        if (method_ == method::partitioned) return run_partitioned<P>(rows, each, partition_, on);
        if (method_ == method::ordered_rows) CUSMITH_TRY(run_ordering(each.index, order_, on));
      }
      if (method_ == method::cached) return run_cached<P>(rows, each, on);
      return run_rows<P>(rows, pitch, each, order_, on);
    });
  }

 private:
  /// A length that cuts `total` as often as `most` would, but evenly, and keeps vectors aligned.
  static u64 evened(u64 total, u64 most) {
    if (total <= most) return larger(total, 1);
    return smaller(round_up(divide_up(total, divide_up(total, most)), 16), most);
  }

  method method_;
  u64 most_rows_;
  u64 most_updates_;
  ordering order_;
  partition<partial> partition_;
};

template <class Partials>
struct in_place {
  using element = typename Partials::element;

  in_place(sizes size, arena& scratch, const context& on)
      : accumulator_(choose_method<Partials>(size, on), size, scratch, on) {}

  template <class Request>
  cudaError_t run(element* out, const Request& in, const context& on) const {
    return accumulator_.run(out, in.size.pitch, {0, in.size.cells}, in, on);
  }

 private:
  accumulator<Partials> accumulator_;
};

}  // namespace cusmith::detail::scattering
