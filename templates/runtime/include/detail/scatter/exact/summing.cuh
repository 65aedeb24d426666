// The kernel that sums a job's terms. It lays a window around a sample of them. Should a term fall
// outside, it starts again with a wider window, and takes the keys in as many rounds as that needs.
#pragma once

#include "readers.cuh"
#include "totals.cuh"

namespace cusmith::detail::scattering::exact {

template <class Float>
struct results {
  using bits = typename Float::bits;

  /// The whole block rounds, or adds to the totals, the `keys` from `first_key` of a job.
  CUSMITH_DEVICE void take(const limb_table<Float>& table, limb_window<Float> window, job mine,
                           u32 band, u32 first_key, u32 keys) const {
    const auto row_of = [&](u32 key) { return by_band(first_key + key); };
    const auto column_of = [&](u32 key) {
      return band * shape.band + first_key + key - row_of(key) * shape.band;
    };
    const auto element_of = [&](u32 key) {
      const bool exists = key < keys && column_of(key) < shape.width && mine.place == nowhere;
      return exists ? to.element(mine.bucket * shape.rows + row_of(key), column_of(key)) : nullptr;
    };
    // The old value is loaded one turn ahead.
    bits* next = element_of(threadIdx.x);
    bits next_old = next != nullptr ? *next : 0;
    CUSMITH_NO_UNROLL
    for (u32 key = threadIdx.x; key < keys; key += most_threads) {
      bits* const element = next;
      bits old = next_old;
      next = element_of(key + most_threads);
      if (next != nullptr) next_old = *next;
      if (table.is_short() && element != nullptr) {
        int limbs[limb_window<Float>::fewest_limbs];
        const u32 marks = table.read(key, limbs);
        if (marks == 0) continue;
        if (marks == touched && round_short_sum<Float>(limbs, window.base, old)) {
          *element = old;
          continue;
        }
      }
      const u32 marks = table.marks(key);
      if (marks == 0) continue;
      const auto limb = [&](int k) { return table.limb(key, k); };
      if (mine.place == nowhere) {
        *element = round_sum<Float>(limb, window.limbs, window.base, marks & both_infinities, old);
      } else {
        const u64 cell =
            (u64{mine.place} * shape.rows + row_of(key)) * shape.width + column_of(key);
        sums.add(cell, limb, window.limbs, window.base, marks);
      }
    }
  }

  destination<bits> to;
  totals<Float> sums;
  bucket_shape shape;
  divider by_band;
};

/// Whether a kernel reads the input or the sorted list. Both are launched, and the plan picks one.
enum class source { input, sorted };

template <class Float, class Reader>
__global__ __launch_bounds__(most_threads) void sum_kernel(Reader reader, source own, job_list jobs,
                                                           results<Float> out, u32 bytes) {
  using format = term<Float>;
  if (jobs.board != nullptr) {
    if ((jobs.board->in_order != 0) != (own == source::input)) return;
    if (own == source::sorted) reader.in.index.count = jobs.board->listed;
  }
  void* const memory = pinned_dynamic_memory();
  const bucket_shape shape = out.shape;
  job mine{};
  u32 band = 0;
  for (bool is_first = true; jobs.take(mine, band, shape, reader.in.index.count, is_first);
       is_first = false) {
    const u32 updates = mine.end - mine.first;
    const u32 rows = reader.in.index.rows;
    const u32 keys =
        smaller(shape.rows, rows - smaller(mine.bucket * shape.rows, rows)) * shape.band;
    const auto terms = static_cast<u32>(smaller(u64{updates} * shape.band, ~0U));
    span sample;
    const format sampled(reader.sample(mine, band));
    if (sampled.digits != 0 && sampled.place != format::places) sample.include(sampled.place);
    auto window = limb_window<Float>::around(join_spans(sample), updates);

    // A table without keys takes a round too, which checks the indices.
    for (u32 done = 0;;) {
      const u32 left = keys - done;
      const u32 round =
          divide_up(left, larger(divide_up(left, keys_that_fit(bytes, window.limbs)), 1));
      const limb_table<Float> table(memory, bytes, window, round, terms);
      table.clear();
      span outliers;
      reader.read(mine, band, done, [&](const auto& held) {
        table.template add<Reader::keys_may_repeat>(held, outliers);
      });
      if (any_in_block(!outliers.empty())) {
        window = window.widened(join_spans(outliers), updates);
        continue;
      }
      out.take(table, window, mine, band, done, round);
      block::sync();
      done += round;
      if (done == keys) break;
    }
  }
}

}  // namespace cusmith::detail::scattering::exact
