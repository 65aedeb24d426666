#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include "peers.cuh"

namespace bench {
namespace {

constexpr std::size_t most_updates = 1 << 26;

reused_memory for_keys, for_sorted, for_rows, for_sums, for_runs, for_cub;

struct plus {
  template <class T>
  __host__ __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

/// Sorts the updates by only as many bits as the table needs, sums each run, and adds the sums.
/// The sort moves values as `Bits`, so that it is compiled once for each size.
template <class T, class Bits>
contender sort_and_reduce(const load& given, const arrays& memory) {
  const int count = static_cast<int>(given.count);
  const std::size_t most_runs = std::min(given.count, given.indices.cells);
  const int bits = std::max(1, static_cast<int>(std::ceil(std::log2(given.indices.cells))));
  auto* const keys = for_keys.get<unsigned int>(given.count);
  auto* const sorted = for_sorted.get<Bits>(given.count);
  auto* const rows = for_rows.get<unsigned int>(most_runs);
  auto* const sums = for_sums.get<T>(most_runs);
  auto* const runs = for_runs.get<unsigned int>(1);
  // Given no room, each says how much it needs.
  const auto sort = [=](void* room, std::size_t bytes) {
    require(cub::DeviceRadixSort::SortPairs(
        room, bytes, reinterpret_cast<const unsigned int*>(memory.index), keys,
        static_cast<const Bits*>(memory.values), sorted, count, 0, bits));
    return bytes;
  };
  const auto reduce = [=](void* room, std::size_t bytes) {
    require(cub::DeviceReduce::ReduceByKey(room, bytes, keys, rows, reinterpret_cast<T*>(sorted),
                                           sums, runs, plus{}, count));
    return bytes;
  };
  const auto add = [=, out = static_cast<T*>(memory.out)] __device__(std::size_t i) {
    if (i < *runs) out[rows[i]] += sums[i];
  };
  const std::size_t bytes = std::max(sort(nullptr, 0), reduce(nullptr, 0));
  return {"CUB sort and ReduceByKey", [=, room = for_cub.get(bytes)] {
            sort(room, bytes);
            reduce(room, bytes);
            for_each(most_runs, add);
          }};
}

contender histogram(const load& given, const arrays& memory) {
  const int cells = static_cast<int>(given.indices.cells);
  const auto count = [=](void* room, std::size_t bytes) {
    require(cub::DeviceHistogram::HistogramEven(
        room, bytes, reinterpret_cast<const unsigned int*>(memory.index),
        static_cast<unsigned int*>(memory.out), cells + 1, 0U, static_cast<unsigned int>(cells),
        static_cast<int>(given.count)));
    return bytes;
  };
  const std::size_t bytes = count(nullptr, 0);
  return {"CUB HistogramEven", [=, room = for_cub.get(bytes)] { count(room, bytes); }};
}

}  // namespace

std::vector<contender> cub_peers(const load& given, const arrays& memory) {
  if (given.call.op != operation::add || given.call.from == source::halves) return {};
  if (given.columns() != 1 || given.count > most_updates) return {};
  if (given.counts()) {
    // Each of its blocks has a copy of the table in global memory.
    if (given.indices.cells > 1 << 16) return {};
    return {histogram(given, memory)};
  }
  switch (given.scalar()) {
    case type::i32:
    case type::u32:
      return {sort_and_reduce<unsigned int, unsigned int>(given, memory)};
    case type::i64:
      return {sort_and_reduce<unsigned long long, unsigned long long>(given, memory)};
    case type::f32:
      return {sort_and_reduce<float, unsigned int>(given, memory)};
    case type::f64:
      return {sort_and_reduce<double, unsigned long long>(given, memory)};
    default:
      return {};
  }
}

}  // namespace bench
