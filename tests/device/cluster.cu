// Cells in another block's shared memory, by the pointers that cooperative groups give.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE  // NOLINT: without it, clang gets no this_cluster.
#include <cooperative_groups.h>

#include <cusmith/all.cuh>

#include "harness/routines.cuh"

namespace cusmith::testing {
namespace {

constexpr unsigned int blocks = 4;

struct cells {
  unsigned __int128 wide;
  unsigned long long large, lanes;
  double real;
  float single, tiny, peak, reduced;
  __half2 pair;
  __half halves[2];
  unsigned int word;
  unsigned char bytes[4];
  aligned_buffer<u4, 8, 4> nibbles;
};

__global__ void update_first_block([[maybe_unused]] job work) {
#if cusmith_HAS_WIDE_ATOMICS
  const probe test = probe_of(work);
  const auto cluster = cooperative_groups::this_cluster();
  __shared__ aligned_buffer<unsigned char, sizeof(cells)> memory;
  shared::fill(memory.data(), sizeof(cells), 0);
  cluster.sync();
  cells& first = *cluster.map_shared_rank(reinterpret_cast<cells*>(memory.data()), 0);
  const unsigned int rank = cluster.thread_rank();
  atomic::add(&first.wide, ~0ULL, scope::cluster);
  atomic::add(&first.large, 1ULL << 31, scope::cluster);
  atomic::add(&first.real, 1.0, scope::cluster);
  atomic::add(&first.single, 1.0F, order::acq_rel, scope::cluster);
  atomic::add(&first.tiny, reinterpret<float>(1));
  atomic::max(&first.peak, static_cast<float>(rank));
  atomic::add(&first.pair, __half2(1.0F, -1.0F));
  atomic::add(&first.word, 1, scope::cluster);
  atomic::add(first.bytes, 1);
  atomic::bit_or(first.bytes + 1, 1 << rank % 8);
  if (cluster.block_rank() == 1 && thread_in_block() < 32) {
    atomic::bit_or(&first.lanes, 1ULL << thread_in_block());
  }
  make_reducer<op::add>(&first.reduced, 1).update(0, 1.0F);
  make_reducer<op::add>(first.halves, 2).update(1, 1.0F);
  if (thread_in_block() == 0) first.nibbles[cluster.block_rank()] = u4(9);
  cluster.sync();

  const unsigned int count = cluster.num_threads();
  const auto total = static_cast<float>(count);
  CUSMITH_EXPECT(first.wide == static_cast<unsigned __int128>(~0ULL) * count);
  CUSMITH_EXPECT(first.large == (1ULL << 31) * count && first.word == count);
  CUSMITH_EXPECT(first.lanes == 0xFFFFFFFF);
  CUSMITH_EXPECT(first.real == count && first.single == total && first.reduced == total);
  CUSMITH_EXPECT(as_word(first.tiny) == count && first.peak == total - 1);
  CUSMITH_EXPECT(float(first.pair.x) == total && float(first.pair.y) == -total);
  CUSMITH_EXPECT(as_word(first.halves[0]) == 0 && float(first.halves[1]) == total);
  CUSMITH_EXPECT(first.bytes[0] == count % 256 && first.bytes[1] == 0xFF && first.bytes[2] == 0);
  CUSMITH_EXPECT(first.nibbles.word(0) == 0x9999);
  cluster.sync();
#endif
}

void launch_cluster(const job& work, dim3, dim3 block, unsigned int) {
  job clustered = work;
  clustered.where = place::cluster;
  launch_kernel(update_first_block, clustered, blocks, block, 0);
}

bool has_clusters() { return has_wide_atomics(update_first_block); }

CUSMITH_TEST_ADD(check_routine, test_case{"cells in another block of a cluster", "", "", 16,
                                          nullptr, launch_cluster, has_clusters});

}  // namespace
}  // namespace cusmith::testing
