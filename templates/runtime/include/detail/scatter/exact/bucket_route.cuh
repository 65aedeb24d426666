// The route that sums in shared memory: decides how the table is cut into buckets and what scratch
// that takes, and launches the kernels. Sorting takes up to one and a half shares of scratch.
#pragma once

#include "sorting.cuh"
#include "summing.cuh"

namespace cusmith::detail::scattering::exact {

/// Sums into a table whose rows are all worth clearing.
template <class Float>
class bucket_route {
  using bits = typename Float::bits;
  static constexpr u64 cell_bytes = totals<Float>::cell_bytes;

 public:
  bucket_route() = default;
  bucket_route(sizes size, arena& scratch, const context& on) {
    const tuning& tuned = on.tuned;
    const auto width = static_cast<u32>(size.width);
    const u32 bands = divide_up(width, widest_band);
    const u32 band = size.pitch == 1
                         ? 1
                         : static_cast<u32>(round_up(divide_up(width, bands), columns_per_thread));
    shape_ = {0, 0, {}, width, band, divide_up(width, band)};
    const u64 in_bucket =
        larger(keys_that_fit(on.shared_bytes, limb_window<Float>::fewest_limbs) / band, 1);
    sorts_ = pays_to_sort(size, divide_up(size.cells, in_bucket), on);

    const u64 update_bytes = sizeof(u32) + (shape_.has_elements() ? sizeof(bits) : sizeof(u32));
    most_updates_ = smaller(size.count, tuned.most_in_pass);
    const bool one_pass = most_updates_ == size.count &&
                          (!sorts_ || size.count <= tuned.scratch_share * 3 / 2 / update_bytes);
    if (sorts_ && !one_pass)
      most_updates_ =
          smaller(most_updates_, larger(tuned.scratch_share * 7 / 8 / update_bytes / 16, 1) * 16);

    const u64 blocks = larger(divide_up(size.cells, in_bucket), 1) * shape_.bands;
    const u64 worth =
        most_updates_ * band / larger(least_terms_in_job, smaller(size.cells, in_bucket) * band);
    jobs_.parts = static_cast<u32>(larger(smaller(on.multiprocessors / blocks, worth), 1));
    jobs_.all_heavy = !one_pass || (!sorts_ && jobs_.parts > 1);

    most_rows_ = smaller(in_bucket * tuned.most_buckets, tuned.most_in_window);
    if (jobs_.all_heavy)
      most_rows_ = smaller(most_rows_, larger(tuned.scratch_share / cell_bytes / width, 1));
    most_rows_ = larger(divide_up(size.cells, larger(divide_up(size.cells, most_rows_), 1)), 1);
    cut_into_buckets(in_bucket, on);

    sums_.cells = jobs_.all_heavy ? most_rows_ * width : 0;
    if (sorts_) place_lists(scratch, on);
    sums_.words = scratch.take<u64>(sums_.cells * cell_bytes / sizeof(u64));
  }

  template <class Index, class Values>
  cudaError_t run(bits* out, const u64* renumbered, const request<Index, Values>& in,
                  const context& on) const {
    bucket_shape shape = shape_;
    shape.width = static_cast<u32>(in.size.width);
    shape.bands = divide_up(shape.width, shape.band);
    for (u64 first = 0; first == 0 || first < in.size.cells; first += most_rows_) {
      const window range{first, smaller(in.size.cells - first, most_rows_)};
      const results<Float> ends{
          {out, in.size.pitch, range, renumbered}, sums_, shape, divider(shape.band)};
      if (jobs_.all_heavy)
        CUSMITH_TRY(cudaMemsetAsync(sums_.words, 0, sums_.cells * cell_bytes, on.stream));
      CUSMITH_TRY(for_each_pass(in, range, most_rows_, most_updates_, [&](const auto& each) {
        return sorts_ ? sort_and_sum(each, ends, on) : sum(each, nullptr, source::input, ends, on);
      }));
      heavy_buckets heavy{nullptr, nullptr, shape.rows, shape.width};
      if (sorts_ && !jobs_.all_heavy)
        heavy = {&jobs_.board->heavy_count, jobs_.heavy, shape.rows, shape.width};
      CUSMITH_TRY(round_totals(ends.to, sums_, heavy, on));
    }
    return cudaSuccess;
  }

  static bool pays_to_sort(sizes size, u64 buckets, const context& on) {
    if (on.tuned.forced_method != method::automatic)
      return on.tuned.forced_method != method::copies;
    const bool little_work = buckets <= on.multiprocessors &&
                             size.count * size.width <= most_unsorted_terms / larger(buckets, 1);
    return !little_work && buckets > (size.width == 1 ? most_unsorted_buckets : 1);
  }

 private:
  void cut_into_buckets(u64 in_bucket, const context& on) {
    u64 buckets = divide_up(most_rows_, in_bucket);
    // With sorting, more buckets cost little, and as many jobs for each multiprocessor leave none
    // idle.
    if (sorts_) {
      const u64 even = round_up(buckets * shape_.bands, on.multiprocessors) / shape_.bands;
      buckets = larger(smaller(even, on.tuned.most_buckets), buckets);
    }
    shape_.rows = static_cast<u32>(divide_up(most_rows_, buckets));
    shape_.buckets = static_cast<u32>(divide_up(most_rows_, shape_.rows));
    shape_.by_rows = divider(shape_.rows);
  }

  void place_lists(arena& scratch, const context& on) {
    // Stretches of the input may overlap, and each job's start is rounded down.
    const u64 most_read = 2 * most_updates_ + u64{batch_grain} * shape_.buckets;
    const u64 bucket_cells = u64{shape_.rows} * shape_.width;
    const u64 fair =
        larger(most_updates_ * shape_.bands / on.multiprocessors, least_terms_in_job / shape_.band);
    const u64 room =
        jobs_.all_heavy ? ~0U : on.tuned.scratch_share * 3 / 8 / cell_bytes / bucket_cells;
    const u64 most_in_job = fair + fair / 4;
    const u64 heavy = smaller(smaller(most_read / most_in_job, shape_.buckets), room);
    jobs_.most_in_job = static_cast<u32>(smaller(most_in_job, ~0U));
    jobs_.most_heavy = static_cast<u32>(smaller(room, ~0U));
    jobs_.piece = static_cast<u32>(
        round_up(smaller(fair / 2 + 1, most_updates_), shape_.has_elements() ? batch_grain : 1));
    jobs_.board = reinterpret_cast<job_board*>(scratch.take<u8>(board_bytes()));
    jobs_.jobs = scratch.take<job>(shape_.buckets + most_read / jobs_.piece);
    jobs_.heavy = scratch.take<u32>(heavy);
    jobs_.cursors = scratch.take<u32>(shape_.buckets);
    if (!jobs_.all_heavy) sums_.cells = heavy * bucket_cells;
    rows_ = scratch.take<u32>(most_updates_);
    payloads_ =
        scratch.take<u8>(most_updates_ * (shape_.has_elements() ? sizeof(bits) : sizeof(u32)));
  }

  size_t board_bytes() const { return sizeof(job_board) + shape_.buckets * sizeof(tally); }

  template <class Pass>
  cudaError_t sum(const Pass& in, const u32* numbers, source own, const results<Float>& ends,
                  const context& on) const {
    const bucket_shape shape = ends.shape;
    const u32 blocks = sorts_ ? on.multiprocessors : shape.buckets * shape.bands * jobs_.parts;
    // What shared memory doesn't take is cache, which bounds the loads in flight.
    const u64 wanted = (round_up(u64{shape.rows} * shape.band, 32) + spare_keys) *
                       (8 * limb_window<Float>::fewest_limbs + 1) / 2;
    const auto bytes =
        static_cast<u32>(smaller(larger(wanted + 16, on.tuned.most_copied_bytes), on.shared_bytes));
    const auto launch = [&](auto reader) {
      return on.launch(sum_kernel<Float, decltype(reader)>, {blocks, most_threads, bytes}, reader,
                       own, jobs_, ends, bytes);
    };
    return shape_.has_elements() ? launch(element_reader<bits, Pass>{in, shape})
                                 : launch(row_reader<bits, Pass>{in, shape, numbers});
  }

  template <class Index, class Values>
  cudaError_t sort_and_sum(const pass<Index, Values>& in, const results<Float>& ends,
                           const context& on) const {
    const bucket_shape shape = ends.shape;
    CUSMITH_TRY(cudaMemsetAsync(jobs_.board, 0, board_bytes(), on.stream));
    const u32 blocks =
        on.blocks_for(in.index.count, counting_threads * held_for_counting, counting_blocks);
    CUSMITH_TRY(on.launch(count_kernel<Index>,
                          {blocks, counting_threads, shape.buckets * sizeof(tally)}, in.index,
                          jobs_, shape));
    CUSMITH_TRY(on.launch(plan_kernel<>, {1, most_threads, 2 * shape.buckets * sizeof(u32)}, jobs_,
                          shape, in.index.count));

    const pass_indices<const u32*> listed{rows_,         0,   in.index.count, in.index.rows, 0,
                                          in.index.rows, true};
    if (!shape_.has_elements()) {
      auto* const numbers = reinterpret_cast<u32*>(payloads_);
      CUSMITH_TRY(place(in.index, numbering{}, 0, numbers, shape, on));
      const pass<const u32*, Values> by_bucket{listed,   in.values, in.first_value,
                                               in.pitch, in.width,  in.by_width};
      return sum(by_bucket, numbers, source::sorted, ends, on);
    }
    auto* const values = reinterpret_cast<bits*>(payloads_);
    CUSMITH_TRY(place(in.index, in.values, in.first_value, values, shape, on));
    CUSMITH_TRY(sum(in, nullptr, source::input, ends, on));
    return sum(pass<const u32*, const bits*>{listed, values, 0, 1, 1, divider(1)}, nullptr,
               source::sorted, ends, on);
  }

  template <class Index, class Source, class Payload>
  cudaError_t place(const pass_indices<Index>& in, Source from, u64 first_value, Payload* payloads,
                    bucket_shape shape, const context& on) const {
    const bool few = shape.buckets <= on.tuned.most_buckets_for_small_blocks;
    u32 threads = few ? on.tuned.partition_threads : most_threads;
    while (threads > 32 && placer<Payload>::bytes(threads, shape.buckets) > on.shared_bytes)
      threads /= 2;
    const u32 blocks =
        on.blocks_for(larger(u64{in.count}, sums_.cells), threads * held_for_placing, few ? 3 : 1);
    return on.launch(place_kernel<Float, Index, Source, Payload>,
                     {blocks, threads, placer<Payload>::bytes(threads, shape.buckets)}, in, from,
                     first_value, {rows_, payloads}, jobs_, shape, sums_);
  }

  bucket_shape shape_{};
  bool sorts_ = false;
  u64 most_rows_ = 0;
  u64 most_updates_ = 0;
  job_list jobs_{};
  totals<Float> sums_{};
  u32* rows_ = nullptr;
  u8* payloads_ = nullptr;
};

}  // namespace cusmith::detail::scattering::exact
