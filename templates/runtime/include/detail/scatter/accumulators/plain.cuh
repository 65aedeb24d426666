// The accumulator of an operation that a reducer has: any part of a result can be merged into the
// table at any time.
#pragma once

#include "../../reducer/partials.cuh"
#include "../../reducer/row_pieces.cuh"
#include "../tuning/kernels.cuh"
#include "accumulator.cuh"

namespace cusmith::detail::scattering {

/// Sends the elements of a packet in the widest way that their address allows. It has many callers,
/// and much code.
template <class Reduction, class Element, u32 Length>
CUSMITH_OUT_OF_LINE void send_packet(Element* elements, packet<Element, Length> values) {
  send_in_pieces(range<Reduction, on_device>{elements, Length}, 0,
                 packed_row<Element, Length>(values.elements));
}

template <class Reduction>
struct plain {
  using element = typename Reduction::bits;
  using format = typename Reduction::arithmetic;
  using term_format = format;
  /// Partial results are those of a block_reducer, which have at least 32 bits.
  using slots = partials<Reduction>;
  using partial = typename slots::slot;
  using total = partial;

  static constexpr sharing shares = sharing::in_place;
  static constexpr bool by_exchange = slots::by_exchange;
  static constexpr u32 packet_length = smaller(16 / sizeof(element), 8);

  static constexpr accumulator_traits traits() {
    const atomic_kind others = Reduction::settles ? atomic_kind::read_first : atomic_kind::loop;
    return {shares,
            Reduction::direct ? atomic_kind::instruction : others,
            Reduction::direct && is_same<format, f32>,
            sizeof(element),
            sizeof(partial),
            packet_length,
            slot_table<plain>::footprint(),
            sizeof(total)};
  }

  /// The identity of a float sum is -0, and that of absmax too. Their empty value is +0.
  CUSMITH_FUNCTION static element empty() {
    const element identity = Reduction::identity();
    if constexpr (is_float_format<format> && !Reduction::is_expression) {
      if (identity == format::sign) return 0;
    }
    return identity;
  }

  // Partial results, as merge_batch.cuh and deposit.cuh ask.

  CUSMITH_FUNCTION static partial vacant() { return slots::vacant(); }
  CUSMITH_DEVICE static partial lift(element term) { return slots::lift(term); }
  CUSMITH_FUNCTION static partial merge(partial a, partial b) { return slots::merge(a, b); }
  CUSMITH_DEVICE static partial deposit(partial* slot, partial value) {
    return slots::deposit(slot, value);
  }

  template <int N>
  CUSMITH_DEVICE static void merge_repeats(batch<partial, N>& held) {
    merge_batch<plain>(held);
  }

  // A thread's totals.

  CUSMITH_DEVICE static total no_total() { return vacant(); }
  CUSMITH_DEVICE static void add(total& sum, element term) { sum = merge(sum, lift(term)); }

  CUSMITH_DEVICE static bool finish(total sum, u64, bool, element& value) {
    if (sum != vacant()) value = Reduction::merge(value, slots::to_operand(sum));
    return true;
  }

  /// Updates a packet of a row, for which other threads may have terms too.
  template <u32 N>
  CUSMITH_DEVICE static void send(const output<element>& to, u32 row, u32 column,
                                  const total (&sums)[N]) {
    const u64 at = row * to.pitch + column;
    if constexpr (N == 1) {
      send_one(to.table, to.size, at, sums[0]);
    } else {
      send_row(to.table + at, sums);
    }
  }

  // Sending to global memory.

  /// Updates `table[key]`, where the caller may disturb all `size` elements for a while. It suits
  /// lanes that have different keys.
  CUSMITH_DEVICE static void send_one(element* table, size_t size, size_t key, partial value) {
    if constexpr (sends_words) {
      range<Reduction, on_device>{table, size}.update_alone(key, slots::to_operand(value));
    } else {
      Reduction::update(table + key, slots::to_operand(value), on_device{});
    }
  }

  /// `elements` is aligned as a packet of `N`.
  template <u32 N>
  CUSMITH_DEVICE static void send_row(element* elements, const partial (&values)[N]) {
    packet<element, N> operands;
    CUSMITH_UNROLL
    for (u32 k = 0; k < N; ++k) operands.elements[k] = slots::to_operand(values[k]);
    if constexpr (Reduction::has_vectors && Reduction::direct && sizeof(operands) % 16 == 0) {
      const auto vectors = same_bits<packet<chunk<16>, sizeof(operands) / 16>>(operands);
      CUSMITH_UNROLL
      for (u32 k = 0; k < sizeof(operands) / 16; ++k)
        Reduction::update_vector(elements + k * packet_length, vectors.elements[k], on_device{});
    } else if constexpr (N > 1 && sends_words) {
      send_packet<Reduction>(elements, operands);
    } else {
      CUSMITH_NO_UNROLL
      for (u32 k = 0; k < N; ++k) {
        Reduction::update(elements + k, operands.elements[0], on_device{});
        advance(operands.elements);
      }
    }
  }

  /// The whole warp updates `table[at]`, in the lanes that are `sending` more than a vacant value.
  /// Adjacent lanes with narrow elements of one word update that together.
  CUSMITH_DEVICE static void send_lanes(element* table, size_t size, size_t at, bool sending,
                                        partial value) {
    sending &= value != vacant();
    if constexpr (sends_words) {
      const u32 nothing = broadcast(Reduction::identity());
      // A word at either end may reach outside the table.
      const size_t before = address_of(table + at) % 4 / sizeof(element);
      const bool inside = sending && at >= before && at - before + 4 / sizeof(element) <= size;
      if (sending && !inside) send_one(table, size, at, value);
      sync_lanes(whole_warp);
      const field<element> mine(table + (inside ? at : 0));
      u32 operands[] = {inside ? mine.put(nothing, slots::to_operand(value)) : nothing};
      const bool leads = merge_runs<each_field<Reduction::merge>>(
          whole_warp, followers(whole_warp, mine.address), operands);
      if (leads && operands[0] != nothing)
        Reduction::update_word(mine.address, operands[0], on_device{});
    } else if (sending) {
      send_one(table, size, at, value);
    }
    sync_lanes(whole_warp);
  }

  template <int N, class MakeReader>
  CUSMITH_DEVICE static void reduce_block(const block_job& job, const output<element>& to,
                                          MakeReader make_reader) {
    const u32 copies = power_of_two_up_to(slot_table<plain>::copies_in(job.bytes, job.keys));
    element* const elements = to.table + job.first_key;
    slot_table<plain> table(job.memory, job.keys, copies);
    auto reader = make_reader();
    table.template reduce<N>([&](batch<partial, N>& held) {
      if (!reader.read(held)) return false;
      if (copies < copies_without_merging) merge_repeats(held);
      return true;
    });
    if (job.first_total == no_key) return store_results(table, elements, job.keys);

    // Blocks start at different keys, so that they seldom meet in the table.
    const u32 turn = job.keys / 32 * blockIdx.x / gridDim.x * 32;
    CUSMITH_NO_UNROLL
    for (u32 first = 32 * this_warp(); first < job.keys; first += blockDim.x) {
      const u32 i = smaller(first + this_lane(), job.keys - 1) + turn;
      const u32 key = i < job.keys ? i : i - job.keys;
      send_lanes(elements, job.keys, key, first + this_lane() < job.keys, table.total(key));
    }
  }

 private:
  /// A reducer's min and max of a word of narrow floats may rewrite a neighbour's NaN.
  static constexpr bool sends_words =
      Reduction::has_words && !(Reduction::settles && is_float_format<format>);

  /// Moves the results into elements that no other block updates, which needs no atomics.
  CUSMITH_DEVICE static void store_results(const slot_table<plain>& table, element* elements,
                                           u32 keys) {
    constexpr u32 held = held_for_buckets<partial>;
    for (u32 first = threadIdx.x; first < keys; first += held * blockDim.x) {
      partial sums[held];
      bool touched[held];
      element values[held];
      CUSMITH_UNROLL
      for (u32 j = 0; j < held; ++j) {
        const u32 key = first + j * blockDim.x;
        sums[j] = key < keys ? table.total(key) : vacant();
        touched[j] = key < keys && sums[j] != vacant();
        values[j] = touched[j] ? elements[key] : element{};
      }
      CUSMITH_UNROLL
      for (u32 j = 0; j < held; ++j) {
        finish(sums[j], 0, true, values[j]);
        if (touched[j]) elements[first + j * blockDim.x] = values[j];
      }
    }
  }
};

}  // namespace cusmith::detail::scattering
