// Means and variances of a column by group, beside a shared table by hand and CUB.
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cusmith/scatter/moments16.cuh>
#include <cusmith/scatter/moments24.cuh>

#include "../resident.cuh"
#include "ours.cuh"

namespace bench {
namespace {

using stats::Moments;

template <class Real>
struct of_value {
  __host__ __device__ Moments<Real> operator()(Real x) const { return {1, x, 0}; }
};

template <class Real>
struct of_row {
  __device__ Moments<Real> operator()(std::size_t i) const { return {1, column[i], 0}; }
  const Real* column;
};

struct merging {
  template <class M>
  __host__ __device__ M operator()(M a, M b) const {
    return stats::merge(a, b);
  }
};

/// Each block has as many copies of the table as fit, with a lock for each slot. It leaves their
/// merge in `tables`.
template <class Real>
__global__ void __launch_bounds__(large_block)
    merge_in_shared(Moments<Real>* tables, unsigned int cells, unsigned int copies,
                    const int* index, const Real* column, unsigned int count) {
  extern __shared__ __align__(16) unsigned char memory[];
  auto* const slots = reinterpret_cast<Moments<Real>*>(memory);
  auto* const locks = reinterpret_cast<unsigned int*>(slots + cells * copies);
  for (unsigned int i = threadIdx.x; i < cells * copies; i += large_block)
    slots[i] = {}, locks[i] = 0;
  __syncthreads();
  constexpr unsigned int held = 4;
  for (unsigned int first = blockIdx.x * large_block * held + threadIdx.x; first < count;
       first += gridDim.x * large_block * held) {
    int groups[held];
    Real values[held];
#pragma unroll
    for (unsigned int j = 0; j < held; ++j) {
      const unsigned int i = first + j * large_block;
      groups[j] = i < count ? index[i] : -1;
      values[j] = i < count ? column[i] : 0;
    }
#pragma unroll
    for (unsigned int j = 0; j < held; ++j) {
      const unsigned int at = groups[j] * copies + (threadIdx.x & (copies - 1));
      for (bool done = groups[j] < 0; !done;) {
        if (atomicExch(locks + at, 1) != 0) continue;
        __threadfence_block();
        slots[at] = stats::merge(slots[at], {1, values[j], 0});
        __threadfence_block();
        atomicExch(locks + at, 0);
        done = true;
      }
    }
  }
  for (unsigned int half = copies / 2; half != 0; half /= 2) {
    __syncthreads();
    for (unsigned int i = threadIdx.x; i < cells * half; i += large_block) {
      const unsigned int at = i / half * copies + i % half;
      slots[at] = stats::merge(slots[at], slots[at + half]);
    }
  }
  __syncthreads();
  for (unsigned int i = threadIdx.x; i < cells; i += large_block)
    tables[blockIdx.x * cells + i] = slots[i * copies];
}

/// A warp for each cell.
template <class M>
__global__ void merge_tables(M* out, const M* tables, unsigned int cells, unsigned int blocks) {
  const unsigned int cell = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (cell >= cells) return;
  M mine{};
  for (unsigned int b = threadIdx.x % 32; b < blocks; b += 32)
    mine = stats::merge(mine, tables[b * cells + cell]);
  for (int step = 16; step != 0; step /= 2) {
    mine = stats::merge(
        mine, {__shfl_xor_sync(~0U, mine.count, step), __shfl_xor_sync(~0U, mine.mean, step),
               __shfl_xor_sync(~0U, mine.squares, step)});
  }
  if (threadIdx.x % 32 == 0) out[cell] = stats::merge(out[cell], mine);
}

template <class Real>
void add_shared_table(std::vector<contender>& all, Moments<Real>* out, const groups& by,
                      const Real* column, int resident) {
  using M = Moments<Real>;
  const unsigned int room = shared_bytes_for(resident) / (sizeof(M) + 4) / by.cells;
  if (room == 0) return;
  unsigned int copies = 1;
  while (2 * copies <= std::min({room, large_block, by.count() / by.cells / 64})) copies *= 2;
  const unsigned int bytes = by.cells * copies * (sizeof(M) + 4);
  const unsigned int blocks =
      std::min(resident_blocks(merge_in_shared<Real>, bytes), by.count() / (4 * large_block) + 1);
  const auto tables = std::make_shared<device_array<M>>(std::size_t{blocks} * by.cells);
  all.push_back({resident == 1 ? "shared table" : "shared table, two blocks", [=, &by] {
                   merge_in_shared<<<blocks, large_block, bytes>>>(
                       tables->data(), by.cells, copies, by.index.data(), column, by.count());
                   merge_tables<<<by.cells / 8 + 1, 256>>>(out, tables->data(), by.cells, blocks);
                 }});
}

/// It sorts the column itself, by only the bits that the keys have.
template <class Real>
class by_sorting {
  using M = Moments<Real>;

 public:
  by_sorting(const groups& by, const Real* column)
      : by_(by),
        column_(column),
        keys_(by.count()),
        values_(by.count()),
        found_(by.cells),
        results_(by.cells),
        scratch_(std::size_t{by.count()} * (8 + sizeof(Real)) + (64 << 20)) {}

  void run(M* out) const {
    int bits = 1;
    while (by_.cells > 1U << bits) ++bits;
    std::size_t bytes = scratch_.bytes();
    require(cub::DeviceRadixSort::SortPairs(scratch_.data(), bytes, by_.index.data(), keys_.data(),
                                            column_, values_.data(), by_.count(), 0, bits));
    require(cub::DeviceReduce::ReduceByKey(
        scratch_.data(), bytes, keys_.data(), found_.data(),
        thrust::make_transform_iterator(values_.data(), of_value<Real>{}), results_.data(),
        runs_.data(), merging{}, by_.count()));
    for_each(std::min(by_.cells, by_.count()),
             [out, runs = runs_.data(), found = found_.data(),
              results = results_.data()] __device__(std::size_t i) {
               if (i < *runs) out[found[i]] = stats::merge(out[found[i]], results[i]);
             });
  }

 private:
  const groups& by_;
  const Real* column_;
  device_array<int> keys_;
  device_array<Real> values_;
  device_array<int> found_;
  device_array<M> results_;
  device_array<unsigned int> runs_{1};
  device_array<unsigned char> scratch_;
};

struct close_moments {
  template <class M>
  __device__ bool operator()(M a, M b) const {
    return a.count == b.count && fabs(a.mean - b.mean) < 1e-3 &&
           fabs(a.squares - b.squares) <= 1e-3 * (1 + a.squares);
  }
};

template <class Real>
void race_moments_of(const std::string& work, const groups& by) {
  using M = Moments<Real>;
  const device_array<Real> column(by.count());
  for_each(by.count(), [to = column.data()] __device__(std::size_t i) { to[i] = 3 + uniform(i); });
  const device_array<M> out(by.cells);
  const device_array<M> right(by.cells);
  const by_sorting<Real> sorting(by, column.data());
  sorting.run(right.data());

  std::vector<contender> all = scatters<cusmith::op::merge>(
      "cusmith", out.data(), by, cusmith::terms(of_row<Real>{column.data()}));
  all.push_back({"CUB", [&] { sorting.run(out.data()); }});
  for (const int resident : {1, 2}) add_shared_table(all, out.data(), by, column.data(), resident);
  all.push_back(reading({{by.index.data(), by.index.bytes()}, {column.data(), column.bytes()}}));
  race(
      work, by.pattern, [&] { out.clear(); }, all,
      [&] { return all_match(out, right, close_moments{}); });
}

}  // namespace

void race_moments() {
  const std::vector<unsigned int> sizes = {256, 4096, 16384, 131072, 1000000};
  for_each_grouping("moments of 16 bytes", sizes, race_moments_of<float>);
  for_each_grouping("moments of 24 bytes", sizes, race_moments_of<double>);
}

}  // namespace bench
