// The sum, count, minimum and maximum of a column with nulls, beside one fused kernel.
#include <cusmith/scatter/summary.cuh>

#include "../resident.cuh"
#include "by_sign.cuh"
#include "ours.cuh"

namespace bench {
namespace {

using cusmith::summary;

/// With a bit for each row that is not null, as Arrow has it.
struct nullable_column {
  __device__ bool has(std::size_t i) const { return (valid[i / 32] >> i % 32 & 1) != 0; }

  __device__ summary operator()(std::size_t i) const {
    const double x = values[i];
    return has(i) ? summary{x, x, x, 1} : summary::identity();
  }

  const double* values;
  const unsigned int* valid;
};

template <bool Reads>
__device__ void add_to(double* total, double* low, double* high, unsigned int* rows, summary one) {
  atomicAdd(total, one.total);
  atomicAdd(rows, one.rows);
  extend<false, Reads>(low, one.low);
  extend<true, Reads>(high, one.high);
}

template <bool Reads>
__device__ void add_to(summary& to, summary one) {
  add_to<Reads>(&to.total, &to.low, &to.high, &to.rows, one);
}

template <bool Reads>
__global__ void in_global(summary* out, const int* index, nullable_column column,
                          unsigned int count) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && column.has(i)) add_to<Reads>(out[index[i]], column(i));
}

/// An array for each field, with as many copies as fit.
__global__ void __launch_bounds__(large_block)
    in_shared(summary* out, unsigned int cells, unsigned int copies, const int* index,
              nullable_column column, unsigned int count) {
  extern __shared__ double totals[];
  const unsigned int slots = cells * copies;
  double* const lows = totals + slots;
  double* const highs = lows + slots;
  auto* const rows = reinterpret_cast<unsigned int*>(highs + slots);
  for (unsigned int i = threadIdx.x; i < slots; i += large_block)
    totals[i] = 0, lows[i] = HUGE_VAL, highs[i] = -HUGE_VAL, rows[i] = 0;
  __syncthreads();
  constexpr unsigned int held = 4;
  for (unsigned int first = blockIdx.x * large_block * held + threadIdx.x; first < count;
       first += gridDim.x * large_block * held) {
    int groups[held];
    double values[held];
#pragma unroll
    for (unsigned int j = 0; j < held; ++j) {
      const unsigned int i = min(first + j * large_block, count - 1);
      values[j] = column.values[i];
      const int group = index[i];
      groups[j] = column.has(i) && i == first + j * large_block ? group : -1;
    }
#pragma unroll
    for (unsigned int j = 0; j < held; ++j) {
      const unsigned int at = groups[j] * copies + (threadIdx.x & (copies - 1));
      if (groups[j] >= 0)
        add_to<true>(totals + at, lows + at, highs + at, rows + at,
                     {values[j], values[j], values[j], 1});
    }
  }
  __syncthreads();
  for (unsigned int cell = threadIdx.x; cell < cells; cell += large_block) {
    summary sum = summary::identity();
    for (unsigned int k = 0; k < copies; ++k) {
      const unsigned int at = cell * copies + ((k + threadIdx.x) & (copies - 1));
      sum = {sum.total + totals[at], fmin(sum.low, lows[at]), fmax(sum.high, highs[at]),
             sum.rows + rows[at]};
    }
    if (sum.rows != 0) add_to<true>(out[cell], sum);
  }
}

struct same_summary {
  __device__ bool operator()(summary a, summary b) const {
    return a.total == b.total && a.low == b.low && a.high == b.high && a.rows == b.rows;
  }
};

void race_summaries(const std::string& work, const groups& by) {
  const unsigned int count = by.count();
  const device_array<double> values(count);
  const device_array<unsigned int> valid(count / 32 + 4);
  for_each(count, [to = values.data(), bits = valid.data()] __device__(std::size_t i) {
    to[i] = uniform(i);
    if (hashed(~i) % 10 != 0) atomicOr(bits + i / 32, 1U << i % 32);
  });
  const nullable_column column{values.data(), valid.data()};
  const device_array<summary> out(by.cells);
  const device_array<summary> right(by.cells);
  const auto fused = [&](auto kernel, summary* table) {
    kernel<<<count / block_size + 1, block_size>>>(table, by.index.data(), column, count);
  };
  fill(right, summary::identity());
  fused(in_global<true>, right.data());

  std::vector<contender> all =
      scatters<cusmith::op::merge>("cusmith", out.data(), by, cusmith::terms(column));
  all.push_back({"fused", [&] { fused(in_global<false>, out.data()); }});
  all.push_back({"fused, reading first", [&] { fused(in_global<true>, out.data()); }});
  for (const int resident : {1, 2}) {
    constexpr unsigned int slot_bytes = 28;
    const unsigned int room = shared_bytes_for(resident) / slot_bytes / by.cells;
    if (room == 0) continue;
    unsigned int copies = 1;
    while (2 * copies <= std::min({room, 32U, count / by.cells / 64})) copies *= 2;
    const unsigned int bytes = by.cells * copies * slot_bytes;
    const unsigned int blocks =
        std::min(resident_blocks(in_shared, bytes), count / (4 * large_block) + 1);
    all.push_back({resident == 1 ? "shared table" : "shared table, two blocks", [=, &by, &out] {
                     in_shared<<<blocks, large_block, bytes>>>(out.data(), by.cells, copies,
                                                               by.index.data(), column, count);
                   }});
  }
  all.push_back(reading({{by.index.data(), by.index.bytes()}, {values.data(), values.bytes()}}));
  race(
      work, by.pattern, [&] { fill(out, summary::identity()); }, all,
      [&] { return all_match(out, right, same_summary{}); });
}

}  // namespace

void race_group_by() {
  for_each_grouping("group-by", {100, 4096, 16384, 131072, 1 << 20, 1 << 24}, race_summaries);
}

}  // namespace bench
