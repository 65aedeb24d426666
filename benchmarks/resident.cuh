// Launches as many large blocks as the device holds at once, with much shared memory.
#pragma once

#include "bench.cuh"

namespace bench {

constexpr unsigned int large_block = 1024;

/// The most dynamic shared memory that a block can have, with so many on a multiprocessor.
inline unsigned int shared_bytes_for(int blocks) {
  int total = 0;
  int reserved = 0;
  require(cudaDeviceGetAttribute(&total, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0));
  require(cudaDeviceGetAttribute(&reserved, cudaDevAttrReservedSharedMemoryPerBlock, 0));
  return total / blocks - reserved;
}

/// Lets the kernel have `bytes` of shared memory, and counts the blocks that then fill the device.
template <class Kernel>
unsigned int resident_blocks(Kernel kernel, unsigned int bytes) {
  require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shared_bytes_for(1))));
  int blocks = 0;
  require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, large_block, bytes));
  return blocks * multiprocessors();
}

}  // namespace bench
