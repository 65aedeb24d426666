// Accumulators say how terms merge, and what is stored. Each has:
//
//   element, format, empty()     the table's words, their format, and the result of no terms
//   term_format                  what a source converts its values to
//   traits()                     what the host chooses by
//
// For a thread that walks through a row's updates:
//
//   total, no_total(), add(total, term), merge(total, total)
//   finish(total, count, includes_old, element)    where it has seen all of an element's terms
//
// For a block that takes updates element by element, unless it has dense totals:
//
//   partial, lift(term), merge_repeats(batch)      what travels in a batch
//   reduce_block<N>(job, output, make_reader)      a reader has `bool read(batch&)`, for a warp
//
// For the totals of split rows and buckets, unless it is plain:
//
//   load_total(table, cell), is_untouched(loaded), and `finish` for what that loads
#pragma once

#include "../../block/slot_table.cuh"
#include "../sizes.cuh"
#include "../variant.cuh"

namespace cusmith::detail::scattering {

using on_device = reducing<device_t>;

enum class initial { included, replaced, ignored };

/// Threads take packets as wide as the table's elements and a source's `Raw` values both allow.
template <class A, class Raw>
inline constexpr u32 packet_length = clamped(16 / sizeof(Raw), 1, A::packet_length);

/// Whether `add` also takes the update's number, and `position` gives that of the result.
template <class A>
inline constexpr bool finds_positions = false;

/// How a result reaches the table where several blocks have terms for one element.
enum class sharing {
  /// By an atomic on the table itself.
  in_place,
  /// By an atomic on a wider total in scratch. Those are small enough to have for a whole table.
  dense_totals,
  /// The same, but totals are large, so only the rows and buckets that are split get some.
  sparse_totals,
  /// Each block leaves its own table in scratch, and a last kernel merges them.
  own_tables
};

/// What an update of global memory is made of.
enum class atomic_kind { instruction, read_first, loop, members, none };

struct accumulator_traits {
  /// Whether an element's result needs all its terms in one pass.
  constexpr bool rounds_once() const {
    return shares == sharing::dense_totals || shares == sharing::sparse_totals;
  }
  /// What a partition moves for each update: a partial result, or the update's number.
  constexpr u32 sorted_bytes() const { return shares == sharing::own_tables ? 4 : partial_bytes; }

  sharing shares;
  atomic_kind atomic;
  bool has_vector_atomics;
  u32 element_bytes;
  u32 partial_bytes;
  /// The most elements of a row that one thread takes.
  u32 packet_length;
  /// All zero if a block can have no table.
  table_footprint table;
  /// A thread's total.
  u32 total_bytes;
  /// One in a `totals_table` has a word in each plane.
  u32 total_word_bytes = 0;
  u32 total_planes = 0;
  bool counts_terms = false;
  u64 most_terms = ~u64{0};
  u32 atomics_for_element = 1;
};

/// A block's own table, which is the `part`-th of `parts` for a range of keys.
struct table_share {
  u32 first_key;
  u32 keys;
  u32 part;
  u32 parts;
};

/// Totals in scratch. They come in slots, each for a row or a bucket of the table.
struct totals_table {
  CUSMITH_DEVICE u32 cells_in_use() const { return (used != nullptr ? *used : slots) * slot_cells; }

  /// Planes keep the words of adjacent cells adjacent.
  template <class Word>
  CUSMITH_DEVICE Word* word(u32 cell, u32 plane = 0) const {
    return reinterpret_cast<Word*>(planes + plane * plane_chunks) + cell;
  }

  /// By the whole grid.
  CUSMITH_DEVICE void clear(u32 cells) const {
    const u64 chunks = divide_up(u64{cells} * word_bytes, 16);
    for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < chunks; i += gridDim.x * blockDim.x) {
      for (u32 plane = 0; plane < plane_count; ++plane) planes[plane * plane_chunks + i] = cleared;
    }
  }

  chunk<16> cleared{};
  chunk<16>* planes = nullptr;
  u64 plane_chunks = 0;
  u32 plane_count = 0;
  u32 word_bytes = 0;
  u32 slots = 0;
  u32 slot_cells = 1;
  divider by_slot_cells;
  /// How many slots are in use, and the row or bucket of each. Null where all are, in order.
  u32* used = nullptr;
  u32* owners = nullptr;
  /// What each slot is, where they are blocks' own tables.
  table_share* shares = nullptr;
  /// For a mean: each slot's number of terms, as a sum over `count_planes` arrays.
  u32* counts = nullptr;
  u32 count_planes = 0;
};

/// Where a pass's results go.
template <class Element>
struct output {
  /// The first row of the window, and the elements from one row to the next.
  Element* table;
  u64 pitch;
  /// If not, the table holds the empty value wherever there are updates, and needn't be read.
  bool includes_old;
  totals_table totals;
  /// The window's elements from `table` on. An atomic may disturb those that share its word, for a
  /// while.
  u64 size = 0;
};

template <class A, u32 N>
CUSMITH_DEVICE void clear_totals(typename A::total (&sums)[N]) {
  CUSMITH_UNROLL
  for (auto& sum : sums) sum = A::no_total();
}

/// Adds a packet of a source's raw values. They come as whole words, which narrow ones stay packed
/// in while their load is in flight.
template <class A, class Source, u32 N, class Words>
CUSMITH_DEVICE void add_packet(typename A::total (&sums)[N], Words loaded) {
  const auto raw = same_bits<packet<typename Source::raw, N>>(loaded);
  CUSMITH_UNROLL
  for (u32 k = 0; k < N; ++k) A::add(sums[k], Source::term(raw.elements[k]));
}

/// A range of keys, and some of the updates for them, which one block reduces in shared memory.
struct block_job {
  void* memory;
  u32 bytes;
  u32 first_key;
  u32 keys;
  /// At least the number of terms that the block will be given.
  u32 terms;
  /// The first of the keys' totals; or `no_key`, if no other block has terms for them.
  u32 first_total;
  /// Which of the blocks that share the keys this is. Only own tables need it.
  u32 part = 0;
  u32 parts = 1;
};

}  // namespace cusmith::detail::scattering
