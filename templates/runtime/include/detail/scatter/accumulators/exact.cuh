// The accumulator of op::exact_sum, which rounds each element once.
//
// A thread sums between two bounds, and reads its terms again if those don't settle the result. A
// block sums in a window of bits that it lays around a sample of the terms. A few terms may fall
// outside; if more do, it starts again with a wider window, in as many rounds as that needs.
#pragma once

#include "exact/bounded_sum.cuh"

namespace cusmith::detail::scattering {

/// The table has the format `Float`. `Term` is the same, or f32 for the products of narrow floats.
template <class Float, class Term>
struct exact {
  using element = typename Float::bits;
  using format = Float;
  using term_format = Term;
  /// Terms travel as they are, since no short word holds the sum of two.
  using partial = typename Term::bits;
  using total = bounded_sum<Term>;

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
            limb_table<Term>::footprint(limb_window<Term>::fewest_limbs),
            sizeof(total),
            sizeof(u64),
            all_limbs<Term> + 1};
  }

  CUSMITH_FUNCTION static element empty() { return 0; }

  CUSMITH_DEVICE static total no_total() { return {}; }
  CUSMITH_DEVICE static void add(total& sum, partial term) { sum.add(term); }
  CUSMITH_DEVICE static total merge(total a, total b) { return total::merge(a, b); }

  /// False where the terms must be summed again, by `sum_slowly`.
  CUSMITH_DEVICE static bool finish(total sum, u64, bool, element& value) {
    sum.add(convert<Term, Float>(value));
    element result;
    const bool settled = sum.template round<Float>(result);
    if (settled) value = result;
    return settled;
  }

  /// As `local_sum::store` takes them.
  struct slow_target {
    element* value;
    shared_sum<Term> total;
  };

  /// `for_each_term(add)` calls `add(term)` for each.
  template <class ForEach>
  CUSMITH_DEVICE static void sum_slowly(ForEach for_each_term, slow_target target) {
    amount limbs[all_limbs<Term>] = {};
    local_sum<Term> sum(limbs);
    for_each_term([&](partial term) { sum.add(term); });
    sum.template store<Float>(target.value, target.total);
  }

  CUSMITH_DEVICE static shared_sum<Term> load_total(const totals_table& totals, u32 cell) {
    return {&totals, cell};
  }
  CUSMITH_DEVICE static bool is_untouched(shared_sum<Term> sum) { return sum.marks() == 0; }
  CUSMITH_DEVICE static void finish(shared_sum<Term> sum, u64, bool, element& value) {
    value = sum.template rounded_with<Float>(value);
  }

  CUSMITH_DEVICE static partial lift(partial term) { return term; }
  template <int N>
  CUSMITH_DEVICE static void merge_repeats(batch<partial, N>&) {}

  template <int N, class MakeReader>
  CUSMITH_DEVICE static void reduce_block(const block_job& job, const output<element>& to,
                                          MakeReader make_reader) {
    limb_window<Term> window{};
    for (u32 done = 0; done < job.keys;) {
      auto reader = make_reader();
      batch<partial, N> terms;
      bool more = reader.read(terms);
      if (window.limbs == 0)
        window = window.around(join_spans(places_of(terms, more), 2U), job.terms);

      const u32 left = job.keys - done;
      const u32 room = limb_table<Term>::footprint(window.limbs).keys_in(job.bytes);
      const u32 keys = divide_up(left, divide_up(left, room));
      const limb_table<Term> table(job, window, keys);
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
  CUSMITH_DEVICE static span places_of(const batch<partial, N>& terms, bool has_terms) {
    span places;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      if (!has_terms || terms.keys[j] == no_key) continue;
      const term<Term> sampled(terms.values[j]);
      if (sampled.digits != 0 && sampled.place != term<Term>::places) places.include(sampled.place);
    }
    return places;
  }

  /// The whole block rounds the sums of `keys` keys from the job's `first`, or adds them to totals.
  CUSMITH_DEVICE static void store_results(const limb_table<Term>& table, limb_window<Term> window,
                                           const block_job& job, const output<element>& to,
                                           u32 first, u32 keys) {
    const bool rounds = job.first_total == no_key;
    element* const elements = to.table + job.first_key + first;
    // Old values are loaded one turn ahead.
    element next = rounds && threadIdx.x < keys ? elements[threadIdx.x] : 0;
    CUSMITH_NO_UNROLL
    for (u32 key = threadIdx.x; key < keys; key += blockDim.x) {
      element value = next;
      if (rounds && key + blockDim.x < keys) next = elements[key + blockDim.x];
      if (is_same<Float, Term> && table.is_short() && rounds) {
        int limbs[limb_window<Term>::fewest_limbs];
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
        amount limbs[all_limbs<Term>] = {};
        local_sum<Term> sum(limbs);
        sum.add(limb, window.limbs, window.base, marks);
        CUSMITH_NO_UNROLL
        for (u32 i = 0; i < table.outliers().count; ++i) {
          if (table.outliers().keys[i] == key) sum.add(table.outliers().terms[i]);
        }
        sum.template store<Float>(rounds ? elements + key : nullptr, {&to.totals, cell});
      } else if (marks != 0 && rounds) {
        elements[key] = round_terms<Float, Term>(limb, window.limbs, window.base, marks, value);
      } else if (marks != 0) {
        shared_sum<Term>{&to.totals, cell}.add(limb, window.limbs, window.base, marks);
      }
    }
  }
};

}  // namespace cusmith::detail::scattering
