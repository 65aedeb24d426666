// The method `chunked`: atomics on the table, for a large call. A block takes a chunk of the
// updates. If a sample shows that they repeat their rows, it groups them by row first. Teams of
// threads then merge each group in registers, and send one atomic for it.
#pragma once

#include "sending.cuh"

namespace cusmith::detail::scattering {

/// An update in a chunk: the row that it is for, and its number in the pass.
struct alignas(8) row_update {
  u32 row;
  u32 number;
};

struct chunked_layout {
  /// Shared memory for the samples; or for the list, and then the grouping or each thread's totals.
  CUSMITH_FUNCTION u32 shared_bytes(u32 totals_bytes) const {
    const u32 merging = chunk * 8 + larger((chunk + bins) * 4, row_threads * (totals_bytes + 4));
    return larger(merging, sample_bins * 4);
  }

  /// The updates that a block takes, a multiple of 4, and a power of two of bins to match them in.
  u32 chunk = 0;
  u32 bins = 0;
  /// The threads that share an update, each with a packet of its row. A block has one band of so
  /// many packets, its `blockIdx.y`-th.
  u32 team = 0;
  divider by_team;
  /// A block merges its chunk if so many of its first updates repeat a row; or `hot_votes` do, and
  /// as many from far away in the input have one of those rows too.
  u32 local_votes = ~0U;
  u32 hot_votes = ~0U;
};

/// Whether this lane's key differs from that of the lane below. The whole warp calls this.
CUSMITH_DEVICE bool starts_run(u32 key) {
  return either(shuffle(whole_warp, key, this_lane() - 1) != key, this_lane() == 0);
}

/// What a block does about updates that repeat a row.
enum class remedy { none, merge_lanes, merge_chunk };

/// The whole block decides for its chunk, the updates `[first, end)`.
template <class Index>
CUSMITH_DEVICE remedy choose_remedy(const pass_indices<Index>& in, u32 first, u32 end,
                                    const chunked_layout& layout) {
  if (layout.local_votes == 0) return remedy::merge_chunk;
  auto* const bins = static_cast<u32*>(pinned_dynamic_memory());
  const u32 own = smaller(first + threadIdx.x, end - 1);
  // The bins aren't cleared. With the block's number in the hash, what another left matches
  // nothing.
  const auto hash_of = [&](u32 update) {
    return (static_cast<u32>(load_index(in, update)) ^ blockIdx.x << 16) * 0x9E3779B1U;
  };
  const u32 near_hash = hash_of(own);
  const u32 far_hash = hash_of(far_from(own, in.count));
  const auto bin_of = [=](u32 hash) { return bins + hash / (~0U / sample_bins + 1); };
  // One of a row's threads wins its bin, and leaves its number beside the rest of the hash.
  const u32 mine = near_hash * row_threads + threadIdx.x;
  if (starts_run(near_hash)) exchange_word<reducing<block_t>>(bin_of(near_hash), mine);
  block::sync();
  const u32 winner = *bin_of(near_hash);
  const bool found = (*bin_of(far_hash) ^ far_hash * row_threads) < row_threads;
  const bool sampled = first + threadIdx.x < end;
  const u32 repeats = count_in_block(both(sampled, (winner ^ mine) - 1 < row_threads - 1));
  if (repeats >= layout.local_votes ||
      (repeats >= layout.hot_votes && count_in_block(both(sampled, found)) >= layout.hot_votes))
    return remedy::merge_chunk;
  return 2 * repeats > smaller(end - first, row_threads) ? remedy::merge_lanes : remedy::none;
}

/// The whole block lists its chunk of `count` updates with those of a row adjacent, and gives how
/// many aren't ignored. A row that loses its bin to another stays apart.
template <class Index>
CUSMITH_DEVICE u32 group_chunk(const pass_indices<Index>& in, u32 count,
                               const chunked_layout& layout, row_update* list) {
  constexpr u32 held = held_for_rows;
  auto* const sizes = reinterpret_cast<u32*>(list + layout.chunk);
  u32* const leaders = sizes + layout.chunk;
  const u32 first = blockIdx.x * layout.chunk;
  u32 rows[held];
  read_rows(in, first + threadIdx.x, row_threads, first + count, rows);
  const auto bin_of = [&](u32 row) { return row * 0x9E3779B1U >> 16 & (layout.bins - 1); };
  const auto for_each_update = [=](auto visit) {
    CUSMITH_UNROLL
    for (u32 j = 0; j < held; ++j) {
      if (j * row_threads < count) visit(j, j * row_threads + threadIdx.x);
    }
  };

  // Each update proposes itself as its bin's leader, and any one wins.
  for_each_update([&](u32 j, u32 i) {
    if (starts_run(rows[j]) && rows[j] != no_key)
      exchange_word<reducing<block_t>>(leaders + bin_of(rows[j]), i);
    if (i >= count) return;
    list[i] = {rows[j], first + i};
    sizes[i] = 0;
  });
  block::sync();

  // A counting sort by leader, which keeps the groups roughly in the input's order.
  u32 groups[held];
  u32 ranks[held];
  for_each_update([&](u32 j, u32 i) {
    const u32 leader = rows[j] != no_key ? leaders[bin_of(rows[j])] : 0;
    groups[j] = rows[j] == no_key ? no_key : list[leader].row == rows[j] ? leader : i;
    ranks[j] = take_rank(sizes, groups[j]);
  });
  block::sync();
  const u32 listed = scan_in_place(sizes, count);
  for_each_update([&](u32 j, u32 i) {
    if (rows[j] != no_key) list[sizes[groups[j]] + ranks[j]] = {rows[j], first + i};
  });
  block::sync();
  return listed;
}

/// A segmented reduction in registers: a thread walks through `count` grouped updates, and merges
/// one packet of their columns. It sends each row's result but the last, whose row it gives.
template <class A, u32 N, class Source>
CUSMITH_DEVICE u32 walk_rows(const output<typename A::element>& to, const Source& source,
                             const row_update* list, u32 count, u32 column,
                             typename A::total (&sums)[N]) {
  using loaded = packet<typename Source::raw, N>;
  constexpr u32 in_flight = N > 1 ? 4 : 8;
  u32 row = list[0].row;
  CUSMITH_NO_UNROLL
  for (u32 done = 0; done < count; done += in_flight) {
    u32 rows[in_flight];
    chunk<sizeof(loaded)> values[in_flight];
    CUSMITH_UNROLL
    for (u32 j = 0; j < in_flight; ++j) {
      const row_update next = list[smaller(done + j, count - 1)];
      rows[j] = next.row;
      values[j] = same_bits<chunk<sizeof(loaded)>>(source.template load<N>(next.number, column));
    }
    CUSMITH_UNROLL
    for (u32 j = 0; j < in_flight; ++j) {
      if (done + j >= count) break;
      if (rows[j] != row) {
        A::send(to, row, column, sums);
        row = rows[j];
        clear_totals<A>(sums);
      }
      add_packet<A, Source>(sums, values[j]);
    }
  }
  return row;
}

/// The whole block groups its chunk, and sends what each group comes to.
template <class A, u32 N, class Pass>
CUSMITH_DEVICE void merge_chunk(const output<typename A::element>& to, const Pass& in, u32 count,
                                const chunked_layout& layout) {
  using totals = typename A::total[N];
  auto* const list = static_cast<row_update*>(pinned_dynamic_memory());
  count = group_chunk(in.index, count, layout, list);
  const u32 each = divide_up(count, layout.by_team(row_threads));
  const u32 team = layout.by_team(threadIdx.x);
  const u32 column = ((blockIdx.y - team) * layout.team + threadIdx.x) * N;
  totals sums;
  clear_totals<A>(sums);
  u32 row = no_key;
  if (team * each < count && column < in.width)
    row = walk_rows<A>(to, in.source, list + team * each, smaller(each, count - team * each),
                       column, sums);

  // Where adjacent teams end in one row, a scan leaves their totals with the first. A thread has
  // `reach` while the team `distance` threads on is one of those.
  auto* const shared_sums = reinterpret_cast<totals*>(list + layout.chunk);
  auto* const words = reinterpret_cast<u32*>(shared_sums + row_threads);
  words[threadIdx.x] = row;
  block::sync();
  const auto shares_row = [&](u32 other) {
    return row != no_key && other < row_threads && words[other] == row;
  };
  const bool leads = row != no_key && !shares_row(threadIdx.x - layout.team);
  bool reach = shares_row(threadIdx.x + layout.team);
  for (u32 distance = layout.team; any_in_block(reach); distance *= 2) {
    words[threadIdx.x] = reach ? 1 : 0;
    CUSMITH_UNROLL
    for (u32 k = 0; k < N; ++k) shared_sums[threadIdx.x][k] = sums[k];
    block::sync();
    if (!reach) continue;
    CUSMITH_UNROLL
    for (u32 k = 0; k < N; ++k) sums[k] = A::merge(sums[k], shared_sums[threadIdx.x + distance][k]);
    reach = words[threadIdx.x + distance] != 0;
  }
  if (leads) A::send(to, row, column, sums);
}

namespace {

template <class A, u32 N, class Pass>
__global__ __launch_bounds__(row_threads, 4) void chunked_kernel(output<typename A::element> to,
                                                                 Pass in, chunked_layout layout) {
  follow_previous_kernel();
  const u32 first = blockIdx.x * layout.chunk;
  const u32 count = smaller(layout.chunk, in.index.count - first);
  const packet_grid packets{first, blockIdx.y * layout.team, layout.team, layout.by_team,
                            count * layout.team};
  const remedy chosen = choose_remedy(in.index, first, first + count, layout);
  if (chosen == remedy::merge_chunk) return merge_chunk<A, N>(to, in, count, layout);
  send_packets<A, N, N == 1 ? 2 * held_for_chunked : held_for_chunked>(
      to, in, packets, 0, chosen == remedy::merge_lanes);
}

}  // namespace
}  // namespace cusmith::detail::scattering
