// The method `direct`, for calls that take a few microseconds: a thread for each packet of a row,
// and one atomic for it. Where many of a block's threads have one target, they first merge in
// shared memory. The kernel has few registers and few instructions, since such a call is bound by
// latency.
#pragma once

#include "sending.cuh"

namespace cusmith::detail::scattering {

/// For each thread: two bins, its key, and a slot for each element of a packet and a spare one.
CUSMITH_FUNCTION constexpr u32 direct_bytes(u32 threads, u32 packet_length, u32 partial_bytes) {
  return threads * (12 + (packet_length + 1) * partial_bytes);
}

/// The whole block elects a leader for each key. If at least `enough` threads follow one, it merges
/// their values into their leaders'. Gives whether this thread is left with something to send.
template <class A, u32 N>
CUSMITH_DEVICE bool merge_threads(u32 key, typename A::partial (&values)[N], u32 enough) {
  u32* const keys = reinterpret_cast<u32*>(dynamic_memory());
  u32* const bins = keys + blockDim.x;
  auto* const slots = reinterpret_cast<typename A::partial*>(bins + 2 * blockDim.x);
  // Each thread proposes itself for its key's bin, and any one wins. A key that loses stays apart.
  u32* const bin = bins + (u64{key * 0x9E3779B1U} * (2 * blockDim.x) >> 32);
  keys[threadIdx.x] = key;
  if (key != no_key) exchange_word<reducing<block_t>>(bin, threadIdx.x);
  CUSMITH_UNROLL
  for (u32 k = 0; k <= N; ++k) slots[k * blockDim.x + threadIdx.x] = A::vacant();
  block::sync();
  const u32 leader = key != no_key ? *bin : threadIdx.x;
  const bool follows = both(leader != threadIdx.x, keys[leader] == key);
  if (count_in_block(follows) < enough) return key != no_key;

  if (any(whole_warp, follows)) {
    batch<typename A::partial, N> given;
    CUSMITH_UNROLL
    for (u32 k = 0; k < N; ++k) {
      given.keys[k] = follows ? k * blockDim.x + leader : N * blockDim.x + threadIdx.x;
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

/// A row has `packets` packets. With `enough` of zero, the block has no shared memory to merge in.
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
  u32 row[1];
  read_rows(in.index, update, 0, in.index.count, row);
  typename A::partial values[N];
  CUSMITH_UNROLL
  for (u32 k = 0; k < N; ++k) values[k] = A::lift(in.source.term(raw.elements[k]));

  const u32 key = row[0] * in.width + column;
  bool sends = both(row[0] != no_key, number == read);
  if constexpr (N == 1) sends &= merge_sending_lanes<A>(table, key, sends, values[0]);
  if (enough != 0) sends = merge_threads<A>(sends ? key : no_key, values, enough);
  if constexpr (N == 1) {
    A::send_lanes(table, in.keys(), key, sends, values[0]);
  } else if (sends) {
    A::send_row(table + key, values);
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
