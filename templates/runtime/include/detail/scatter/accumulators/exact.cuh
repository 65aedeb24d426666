// The accumulator of op::exact_sum, which rounds each element once.
//
// A thread sums between two bounds, and reads its terms again if those don't settle the result. A
// block sums in a window of bits that it lays around a sample of the terms. A few terms may fall
// outside; if more do, it starts again with a wider window, in as many rounds as that needs.
#pragma once

#include "exact/bounded_sum.cuh"

namespace cusmith::detail::scattering {

template <class Float>
struct exact {
  using element = typename Float::bits;
  using format = Float;
  using term_format = Float;
  /// Terms travel as they are, since no short word holds the sum of two.
  using partial = element;
  using total = bounded_sum<Float>;

  static constexpr sharing shares = sharing::sparse_totals;
  static constexpr bool counts_terms = false;
  static constexpr u32 packet_length = smaller(16 / sizeof(element), 4);

  static constexpr accumulator_traits traits() {
    return {shares,
            atomic_kind::instruction,
            false,
            sizeof(element),
            sizeof(partial),
            packet_length,
            limb_table<Float>::footprint(limb_window<Float>::fewest_limbs),
            sizeof(u64),
            all_limbs<Float> + 1};
  }

  CUSMITH_FUNCTION static element empty() { return 0; }

  CUSMITH_DEVICE static total no_total() { return {}; }
  CUSMITH_DEVICE static void add(total& sum, element term) { sum.add(term); }

  /// False where the terms must be summed again, by `sum_slowly`.
  CUSMITH_DEVICE static bool finish(total sum, u64, bool, element& value) {
    sum.add(value);
    element result;
    const bool settled = sum.round(result);
    if (settled) value = result;
    return settled;
  }

  /// Gives a bit for each column whose terms must be summed again.
  template <u32 N>
  CUSMITH_DEVICE static u32 send(const output<element>& to, u32 slot, u32 column,
                                 total (&sums)[N]) {
    const u32 first = to.totals.cell_of(slot, column);
    u32 unsettled = 0;
    CUSMITH_NO_UNROLL
    for (u32 k = 0; k < N; ++k) {
      if (!sums[0].add_to({&to.totals, first + k * to.totals.packets})) unsettled |= 1U << k;
      advance(sums);
    }
    return unsettled;
  }

  /// Sums `term(i)` for each `i` in `[first, end)`, and stores that as `local_sum` does.
  template <class Term>
  CUSMITH_DEVICE static void sum_slowly(Term term, u32 first, u32 end, element* value,
                                        shared_sum<Float> total) {
    amount limbs[all_limbs<Float>] = {};
    local_sum<Float> sum(limbs);
    for (u32 i = first; i < end; ++i) sum.add(term(i));
    sum.store(value, total);
  }

  CUSMITH_DEVICE static shared_sum<Float> load_total(const totals_table& totals, u32 cell) {
    return {&totals, cell};
  }
  CUSMITH_DEVICE static bool is_untouched(shared_sum<Float> sum) { return sum.marks() == 0; }
  CUSMITH_DEVICE static void finish(shared_sum<Float> sum, u64, bool, element& value) {
    value = sum.rounded_with(value);
  }

  CUSMITH_DEVICE static partial lift(element term) { return term; }
  template <int N>
  CUSMITH_DEVICE static void merge_repeats(batch<partial, N>&) {}

  template <int N, class MakeReader>
  CUSMITH_DEVICE static void reduce_block(const block_job& job, const output<element>& to,
                                          MakeReader make_reader) {
    limb_window<Float> window{};
    for (u32 done = 0; done < job.keys;) {
      auto reader = make_reader();
      batch<element, N> terms;
      bool more = reader.read(terms);
      if (window.limbs == 0)
        window = window.around(join_spans(places_of(terms, more), 2U), job.terms);

      const u32 left = job.keys - done;
      const u32 room = limb_table<Float>::footprint(window.limbs).keys_in(job.bytes);
      const u32 keys = divide_up(left, divide_up(left, room));
      const limb_table<Float> table(job, window, keys);
      table.clear();
      span outside;
      for (; more; more = reader.read(terms)) {
        CUSMITH_UNROLL
        for (u32& key : terms.keys) key -= done;
        table.add(terms, outside);
      }
      block::sync();
      if (table.outliers().count > table.outliers().capacity) {
        window = window.widened(join_spans(outside, 0U), job.terms);
      } else {
        store_results(table, window, job, to, done, keys);
        done += keys;
      }
      block::sync();
    }
  }

 private:
  template <int N>
  CUSMITH_DEVICE static span places_of(const batch<element, N>& terms, bool has_terms) {
    span places;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      if (!has_terms || terms.keys[j] == no_key) continue;
      const term<Float> sampled(terms.values[j]);
      if (sampled.digits != 0 && sampled.place != term<Float>::places)
        places.include(sampled.place);
    }
    return places;
  }

  /// The whole block rounds the sums of `keys` keys from the job's `first`, or adds them to totals.
  CUSMITH_DEVICE static void store_results(const limb_table<Float>& table,
                                           limb_window<Float> window, const block_job& job,
                                           const output<element>& to, u32 first, u32 keys) {
    const bool rounds = job.first_total == no_key;
    element* const elements = to.table + job.first_key + first;
    // Old values are loaded one turn ahead.
    element next = rounds && threadIdx.x < keys ? elements[threadIdx.x] : 0;
    CUSMITH_NO_UNROLL
    for (u32 key = threadIdx.x; key < keys; key += blockDim.x) {
      element value = next;
      if (rounds && key + blockDim.x < keys) next = elements[key + blockDim.x];
      if (table.is_short() && rounds) {
        int limbs[limb_window<Float>::fewest_limbs];
        const u32 marks = table.read(key, limbs);
        if (marks == 0) continue;
        if (marks == touched && round_short_sum<Float>(limbs, window.base, value)) {
          elements[key] = value;
          continue;
        }
      }
      const u32 marks = table.marks(key);
      const auto limb = [&](int k) { return table.limb(key, k); };
      const u32 cell = job.first_total + first + key;
      if ((marks & has_outlier) != 0) {
        amount limbs[all_limbs<Float>] = {};
        local_sum<Float> sum(limbs);
        sum.add(limb, window.limbs, window.base, marks);
        CUSMITH_NO_UNROLL
        for (u32 i = 0; i < table.outliers().count; ++i) {
          if (table.outliers().keys[i] == key) sum.add(table.outliers().terms[i]);
        }
        sum.store(rounds ? elements + key : nullptr, {&to.totals, cell});
      } else if (marks != 0 && rounds) {
        elements[key] =
            round_sum<Float>(limb, window.limbs, window.base, marks & both_infinities, value);
      } else if (marks != 0) {
        shared_sum<Float>{&to.totals, cell}.add(limb, window.limbs, window.base, marks);
      }
    }
  }
};

}  // namespace cusmith::detail::scattering
