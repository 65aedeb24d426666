// Sums of f32 by scatter, beside atomicAdd and CUB, over table sizes, patterns, counts and widths.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/u32.cuh>

#include "scatter.cuh"

namespace bench {
namespace {

struct plus {
  __host__ __device__ float operator()(float a, float b) const { return a + b; }
};

/// Sorts the updates by only as many bits as the table needs, sums each run, and adds the sums.
class sort_and_reduce {
 public:
  sort_and_reduce(const unsigned int* indices, const float* terms, int count, unsigned int cells)
      : indices_(indices),
        terms_(terms),
        count_(count),
        cells_(cells),
        keys_(count),
        sorted_(count),
        unique_(cells),
        sums_(cells),
        room_(room_needed()) {}

  void operator()(float* out) const {
    std::size_t bytes = room_.bytes();
    sort(room_.data(), bytes);
    reduce(room_.data(), bytes);
    for_each(cells_, [out, runs = runs_.data(), unique = unique_.data(),
                      sums = sums_.data()] __device__(std::size_t i) {
      if (i < *runs) out[unique[i]] += sums[i];
    });
  }

 private:
  void sort(void* room, std::size_t& bytes) const {
    const int bits = std::max(1, static_cast<int>(std::ceil(std::log2(cells_))));
    require(cub::DeviceRadixSort::SortPairs(room, bytes, indices_, keys_.data(), terms_,
                                            sorted_.data(), count_, 0, bits));
  }
  void reduce(void* room, std::size_t& bytes) const {
    require(cub::DeviceReduce::ReduceByKey(room, bytes, keys_.data(), unique_.data(),
                                           sorted_.data(), sums_.data(), runs_.data(), plus{},
                                           count_));
  }
  std::size_t room_needed() const {
    std::size_t to_sort = 0;
    std::size_t to_reduce = 0;
    sort(nullptr, to_sort);
    reduce(nullptr, to_reduce);
    return std::max(to_sort, to_reduce);
  }

  const unsigned int* indices_;
  const float* terms_;
  int count_;
  unsigned int cells_;
  device_array<unsigned int> keys_;
  device_array<float> sorted_;
  device_array<unsigned int> unique_;
  device_array<float> sums_;
  device_array<unsigned int> runs_{1};
  device_array<char> room_;
};

void race_sums(const std::string& work, const std::vector<load>& loads, std::size_t count,
               unsigned int width = 1) {
  if (!selected(work)) return;
  const device_array<unsigned int> indices(count);
  const device_array<float> terms(count * width);
  fill_terms(terms);
  for (const load& each : loads) {
    each.fill(indices);
    const device_array<float> out(std::size_t{each.cells} * width);
    const expected_sums expected(out.size());
    expected.add(indices.data(), terms.data(), count, width);
    std::vector<contender> contenders = {
        {"cusmith",
         [&] {
           require(cusmith::scatter<cusmith::op::add>(out.data(), each.cells, indices.data(),
                                                      terms.data(), count, {width}));
         }},
        {"atomicAdd",
         [&] { add_by_atomics(out.data(), indices.data(), terms.data(), count, width); }},
        reading({whole(indices), whole(terms)})};
    std::unique_ptr<sort_and_reduce> sorter;
    if (count == standard_updates && width == 1) {
      sorter = std::make_unique<sort_and_reduce>(indices.data(), terms.data(), count, each.cells);
      contenders.push_back({"CUB sort and ReduceByKey", [&] { (*sorter)(out.data()); }});
    }
    race(
        work, each.name(), [&] { out.clear(); }, contenders,
        [&] { return expected.match(out.data()); });
  }
}

struct ones {
  __device__ unsigned int operator[](std::ptrdiff_t) const { return 1; }
};

void count_by_atomics(unsigned int* bins, const unsigned int* indices) {
  for_each(standard_updates, [=] __device__(std::size_t i) { atomicAdd(bins + indices[i], 1); });
}

void race_counts(const std::string& work, const std::vector<load>& loads) {
  if (!selected(work)) return;
  const device_array<unsigned int> indices(standard_updates);
  for (const load& each : loads) {
    each.fill(indices);
    const device_array<unsigned int> out(each.cells);
    const device_array<unsigned int> expected(each.cells);
    count_by_atomics(expected.data(), indices.data());
    std::size_t bytes = 0;
    const auto histogram = [&](void* room) {
      require(cub::DeviceHistogram::HistogramEven(room, bytes, indices.data(), out.data(),
                                                  static_cast<int>(each.cells + 1), 0U, each.cells,
                                                  static_cast<int>(standard_updates)));
    };
    histogram(nullptr);
    const device_array<char> room(bytes);
    race(
        work, each.name(), [&] { out.clear(); },
        {{"cusmith",
          [&] {
            require(cusmith::scatter<cusmith::op::add>(out.data(), each.cells, indices.data(),
                                                       ones{}, standard_updates));
          }},
         {"atomicAdd", [&] { count_by_atomics(out.data(), indices.data()); }},
         {"CUB HistogramEven", [&] { histogram(room.data()); }},
         reading({whole(indices)})},
        [&] { return same_bytes(out.data(), expected.data(), out.bytes()); });
  }
}

const bool added = add_suite([] {
  std::vector<load> sweep;
  for (const shape kind : {shape::uniform, shape::zipf, shape::sorted}) {
    const unsigned int first = kind == shape::uniform ? 1 : 16;
    for (unsigned int cells = first; cells <= 1 << 26; cells *= 4) sweep.push_back({kind, cells});
  }
  // On both sides of each change of method.
  for (const unsigned int cells : {50000, 100000, 160000, 200000, 1 << 19}) {
    sweep.push_back({shape::uniform, cells});
  }
  sweep.insert(sweep.end(), {{shape::hot, 1 << 14},
                             {shape::hot, 1 << 22},
                             {shape::dense, 1 << 26},
                             {shape::uniform, 1 << 14, true},
                             {shape::uniform, 1 << 22, true}});
  race_sums("scatter f32 add", sweep, standard_updates);

  const std::vector<load> few = {{shape::uniform, 256},     {shape::uniform, 50000},
                                 {shape::uniform, 1 << 19}, {shape::uniform, 1 << 22},
                                 {shape::uniform, 1 << 26}, {shape::zipf, 1 << 22},
                                 {shape::sorted, 1 << 22},  {shape::dense, 1 << 26}};
  race_sums("scatter f32 add, 1,000 updates", {{shape::uniform, 256}, {shape::uniform, 1 << 22}},
            1000);
  race_sums("scatter f32 add, 2^20 updates", few, 1 << 20);
  race_sums("scatter f32 add, 2^22 updates", few, 1 << 22);

  for (const unsigned int width : {3, 7, 16, 128}) {
    race_sums("scatter f32 add, rows of " + std::to_string(width),
              {{shape::uniform, 1 << 16},
               {shape::zipf, 1 << 16},
               {shape::sorted, 1 << 16},
               {shape::hot, 1 << 16},
               {shape::uniform, 64},
               {shape::uniform, 1 << 20}},
              2 * standard_updates / width, width);
  }
  race_counts("scatter u32 counts", {{shape::uniform, 256},
                                     {shape::uniform, 4096},
                                     {shape::uniform, 50000},
                                     {shape::zipf, 50000}});
});

// A suite of its own, as it needs 17 GiB.
const bool added_large = add_suite([] {
  race_sums("scatter f32 add, past 2^31 updates",
            {{shape::uniform, 50000}, {shape::uniform, 1 << 22}},
            (std::size_t{1} << 31) + (1 << 20));
});

}  // namespace
}  // namespace bench
