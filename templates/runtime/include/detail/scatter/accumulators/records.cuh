// The accumulator of values whose partial results are no word: a user's structs, and aggregates.
//
// Blocks that share elements leave their tables in scratch, and a last kernel merges those. So it
// needs no atomic on the table. An aggregate has quick ones, and its blocks use those instead.
#pragma once

#include "../tuning/kernels.cuh"
#include "accumulator.cuh"

namespace cusmith::detail::scattering {

/// `Partials` is `locked` or `memberwise`. `Reduction` updates the table by atomics, or is void.
template <class Partials, class Reduction>
struct records : Partials {
  using element = typename Partials::bits;
  using term_format = typename Partials::format;
  using partial = typename Partials::slot;
  using total = partial;

  static constexpr sharing shares = sharing::own_tables;
  static constexpr u32 packet_length = 1;
  /// Larger ones would leave a block of 1,024 threads too few registers, and are always grouped.
  static constexpr bool has_table = sizeof(partial) <= largest_in_table;
  static constexpr bool has_atomics = has_table && !is_same<Reduction, void>;

  static constexpr bool sends_tables = has_atomics && is_record<element>;

  static constexpr accumulator_traits traits() {
    accumulator_traits made{shares, atomic_kind::none, false, sizeof(element), sizeof(partial), 1,
                            {},     sizeof(total)};
    if constexpr (has_table) made.table = slot_table<records>::footprint();
    if constexpr (has_atomics)
      made.atomic = sends_tables ? atomic_kind::members : atomic_kind::loop;
    made.atomics_for_element = Partials::atomics;
    made.total_word_bytes = 4;
    made.total_planes = sends_tables ? 0 : partial::units;
    return made;
  }

  CUSMITH_DEVICE static total no_total() { return Partials::vacant(); }
  CUSMITH_DEVICE static void add(total& sum, element term) {
    sum = Partials::merge(sum, Partials::lift(term));
  }

  CUSMITH_DEVICE static bool finish(total sum, u64, bool, element& value) {
    value = Partials::to_operand(Partials::merge(Partials::lift(value), sum));
    return true;
  }

  /// For an element that no other thread updates.
  CUSMITH_DEVICE static void merge_into(element* cell, total sum) {
    if (sum == no_total()) return;
    element value = *cell;
    finish(sum, 0, true, value);
    *cell = value;
  }

  CUSMITH_DEVICE static total load_total(const totals_table& totals, u32 cell) {
    total made;
    CUSMITH_UNROLL
    for (u32 k = 0; k < made.units; ++k) made.parts[k] = *totals.word<u32>(cell, k);
    return made;
  }

  CUSMITH_DEVICE static void send_lanes(element* table, size_t, size_t at, bool sending,
                                        partial value) {
    if (sending) Reduction::update(table + at, Partials::to_operand(value), on_device{});
    sync_lanes(whole_warp);
  }

  template <int N, class MakeReader>
  CUSMITH_DEVICE static void reduce_block(const block_job& job, const output<element>& to,
                                          MakeReader make_reader) {
    slot_table<records> table(
        job.memory, job.keys,
        power_of_two_up_to(slot_table<records>::copies_in(job.bytes, job.keys)));
    auto reader = make_reader();
    table.template reduce<N>([&](batch<partial, N>& held) { return reader.read(held); });
    const totals_table& tables = to.totals;
    CUSMITH_NO_UNROLL
    for (u32 key = threadIdx.x; key < job.keys; key += blockDim.x) {
      const total sum = table.total(key);
      if (job.first_total == no_key) {
        merge_into(to.table + job.first_key + key, sum);
      } else if constexpr (sends_tables) {
        if (sum != no_total())
          Reduction::update(to.table + job.first_key + key, Partials::to_operand(sum), on_device{});
      } else {
        CUSMITH_UNROLL
        for (u32 k = 0; k < sum.units; ++k)
          *tables.word<u32>(job.first_total + key, k) = sum.parts[k];
      }
    }
    if (!sends_tables && job.first_total != no_key && threadIdx.x == 0)
      tables.shares[tables.by_slot_cells(job.first_total)] = {job.first_key, job.keys, job.part,
                                                              job.parts};
  }
};

}  // namespace cusmith::detail::scattering
