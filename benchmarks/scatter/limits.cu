#include "peers.cuh"

namespace bench {
namespace {

constexpr unsigned int pieces_in_flight = 4;
constexpr std::size_t block_pieces = block_size * pieces_in_flight;

struct stretch {
  uint4* data;
  std::size_t pieces;

  stretch(const void* from, std::size_t bytes)
      : data(static_cast<uint4*>(const_cast<void*>(from))), pieces((bytes + 15) / 16) {}

  __host__ __device__ unsigned int blocks() const {
    return static_cast<unsigned int>((pieces + block_pieces - 1) / block_pieces);
  }
};

/// Each block has a part of one array, so that a small load waits for memory only once.
__global__ void __launch_bounds__(block_size)
    read_and_touch(stretch index, stretch values, stretch table) {
  unsigned int block = blockIdx.x;
  const bool rewrites = block >= index.blocks() + values.blocks();
  stretch mine = index;
  if (block >= mine.blocks()) block -= mine.blocks(), mine = values;
  if (rewrites) block -= mine.blocks(), mine = table;

  const std::size_t first = block * block_pieces + threadIdx.x;
  uint4 loaded[pieces_in_flight] = {};
#pragma unroll
  for (unsigned int k = 0; k < pieces_in_flight; ++k) {
    if (first + k * block_size < mine.pieces) loaded[k] = mine.data[first + k * block_size];
  }
  unsigned int sum = 0;
#pragma unroll
  for (unsigned int k = 0; k < pieces_in_flight; ++k) {
    const uint4 piece = loaded[k];
    sum += piece.x + piece.y + piece.z + piece.w;
    if (rewrites && first + k * block_size < mine.pieces) {
      mine.data[first + k * block_size] = {piece.y, piece.z, piece.w, piece.x};
    }
  }
  // A store that almost never happens keeps the compiler from dropping the loads.
  if (sum == 0x9E3779B9) table.data->x = sum;
}

}  // namespace

std::vector<contender> limits(const load& given, const arrays& memory,
                              index_statistics statistics) {
  const std::size_t index_bytes = given.count * sizeof(int);
  const stretch index(memory.index, index_bytes);
  const stretch values(memory.values, given.value_bytes());
  const stretch table(memory.out, statistics.distinct * given.row_bytes());
  const unsigned int blocks = index.blocks() + values.blocks() + table.blocks();
  return {reading({{memory.index, index_bytes}, {memory.values, given.value_bytes()}}),
          {"limit", [=] { read_and_touch<<<blocks, block_size>>>(index, values, table); }}};
}

}  // namespace bench
