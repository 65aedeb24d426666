// The method `direct`, for calls that take a few microseconds: a thread for each packet of a row,
// and one atomic for it. Such a call is bound by latency, so the kernel has few registers and few
// instructions. Only where a few rows are hot do a block's threads merge in shared memory first.
#pragma once

#include "sending.cuh"

namespace cusmith::detail::scattering {

/// For each thread: two bins, its key, and a slot for each element of a packet and a spare one.
CUSMITH_FUNCTION constexpr u32 direct_bytes(u32 threads, u32 packet_length, u32 partial_bytes) {
  return threads * (12 + (packet_length + 1) * partial_bytes);
}

/// The whole block elects a leader for each key. If at least `enough` threads find a leader for
/// their `far_key` too, the keys are hot, and it merges each one's values into its leader's. Gives
/// whether this thread is left with something to send.
template <class A, u32 N>
CUSMITH_DEVICE bool merge_threads(u32 key, u32 far_key, typename A::partial (&values)[N],
                                  u32 enough) {
  u32* const keys = reinterpret_cast<u32*>(dynamic_memory());
  u32* const bins = keys + blockDim.x;
  auto* const slots = reinterpret_cast<typename A::partial*>(bins + 2 * blockDim.x);
  // Each thread proposes itself for its key's bin, and any one wins. A key that loses stays apart.
  // The bins aren't cleared, as a leader counts only if it has the key.
  const auto bin_of = [=](u32 any_key) {
    return bins + (u64{any_key * 0x9E3779B1U} * (2 * blockDim.x) >> 32);
  };
  const auto leader_of = [=](u32 any_key) { return *bin_of(any_key) & (blockDim.x - 1); };
  keys[threadIdx.x] = key;
  if (key != no_key) exchange_word<reducing<block_t>>(bin_of(key), threadIdx.x);
  block::sync();
  if (count_in_block(keys[leader_of(far_key)] == far_key) < enough) return key != no_key;

  const u32 leader = leader_of(key);
  const bool follows = key != no_key && leader != threadIdx.x && keys[leader] == key;
  CUSMITH_UNROLL
  for (u32 k = 0; k <= N; ++k) slots[k * blockDim.x + threadIdx.x] = A::vacant();
  block::sync();
  if (any(whole_warp, follows)) {
    batch<typename A::partial, N> given;
    CUSMITH_UNROLL
    for (u32 k = 0; k < N; ++k) {
      given.keys[k] =
          follows ? k * blockDim.x + leader : ignored_key<typename A::partial>(N * blockDim.x);
      given.values[k] = values[k];
    }
    deposit_batch<A>(slots, N * blockDim.x, given);
  }
  block::sync();
  CUSMITH_UNROLL
  for (u32 k = 0; k < N; ++k) values[k] = A::merge(values[k], slots[k * blockDim.x + threadIdx.x]);
  return both(key != no_key, !follows);
}

namespace {

/// A row has `packets` packets. Unless `enough` is at most its size, the block has no shared
/// memory.
template <class A, u32 N, class Pass>
__global__ __launch_bounds__(most_threads) void direct_kernel(typename A::element* table, Pass in,
                                                              u32 packets, divider by_packets,
                                                              u32 enough) {
  follow_previous_kernel();
  const u32 number = blockIdx.x * blockDim.x + threadIdx.x;
  const u32 read = smaller(number, in.index.count * packets - 1);
  const u32 update = by_packets(read);
  const u32 column = (read - update * packets) * N;
  const auto raw = in.source.template load<N>(update, column);
  const bool looks = enough <= blockDim.x;
  const u32 far_row =
      looks ? static_cast<u32>(load_index(in.index, far_from(update, in.index.count))) : 0;
  u32 row[1];
  read_rows(in.index, update, 0, in.index.count, row);
  typename A::partial values[N];
  CUSMITH_UNROLL
  for (u32 k = 0; k < N; ++k) values[k] = A::lift(in.source.term(raw.elements[k]));

  const u32 key = row[0] * in.width + column;
  bool sends = both(row[0] != no_key, number == read);
  if constexpr (N == 1) sends &= merge_sending_lanes<A>(table, key, sends, values[0]);
  if (looks)
    sends = merge_threads<A>(sends ? key : no_key, far_row * in.width + column, values, enough);
  if constexpr (N == 1) {
    A::send_lanes(table, in.keys(), key, sends, values[0]);
  } else if (sends) {
    A::send_row(table + key, values);
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
