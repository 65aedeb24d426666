// scatter<op::exact_sum> on ordinary terms, on f64, and on terms from the whole range of an f32.
#include <cusmith/reducer/f32.cuh>
#include <cusmith/reducer/f64.cuh>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/f64.cuh>

#include "scatter.cuh"

namespace bench {
namespace {

/// Normally distributed, with every digit in use.
template <class T>
void fill_normal(const device_array<T>& terms) {
  for_each(terms.size(), [to = terms.data()] __device__(std::size_t i) {
    to[i] = static_cast<T>(normcdfinv((hashed(i) + 0.5) * 0x1p-32));
  });
}

void fill_whole_range(const device_array<float>& terms) {
  for_each(terms.size(), [to = terms.data()] __device__(std::size_t i) {
    to[i] = __uint_as_float(hashed(i) % 0x7F800000 | hashed(~i) << 31);
  });
}

template <class T>
struct exact_call {
  const device_array<unsigned int>& indices;
  const device_array<T>& terms;
  unsigned int cells;
  unsigned int width;
  device_array<T> out{std::size_t{cells} * width};

  void operator()() const {
    require(cusmith::scatter<cusmith::op::exact_sum>(out.data(), cells, indices.data(),
                                                     terms.data(), indices.size(), {width}));
  }

  /// Up to 2^16 of the elements, the busiest of `shape::hot` among them, must have the bits that
  /// exact_sum cells give.
  void check(const std::string& pattern) const {
    (*this)();
    const std::size_t step = out.size() >> 16 | 1;
    const std::size_t first = std::size_t{cells} / 3 * width % step;
    const device_array<cusmith::exact_sum<T>> sums((out.size() - first - 1) / step + 1);
    const device_array<int> wrong(1);
    for_each(terms.size(), [=, width = width, index = indices.data(), term = terms.data(),
                            sum = sums.data()] __device__(std::size_t i) {
      const std::size_t element = std::size_t{index[i / width]} * width + i % width;
      if (element % step == first) sum[element / step].update(term[i]);
    });
    for_each(sums.size(), [=, found = out.data(), sum = sums.data(),
                           flag = wrong.data()] __device__(std::size_t i) {
      if (found[first + i * step] != sum[i].value()) *flag = 1;
    });
    require(wrong.to_host()[0] == 0, "an exact scatter is wrong on " + pattern);
  }
};

void race_exact(const std::string& work, const std::vector<load>& loads, std::size_t count,
                unsigned int width = 1) {
  if (!selected(work)) return;
  const device_array<unsigned int> indices(count);
  const device_array<float> ordinary(count * width);
  const device_array<float> spread(count * width);
  const device_array<double> doubles(count * width);
  fill_normal(ordinary);
  fill_normal(doubles);
  fill_whole_range(spread);
  for (const load& each : loads) {
    each.fill(indices);
    const exact_call<float> on_ordinary{indices, ordinary, each.cells, width};
    const exact_call<float> on_spread{indices, spread, each.cells, width};
    const exact_call<double> on_doubles{indices, doubles, each.cells, width};
    on_ordinary.check(each.name());
    on_spread.check(each.name() + ", from the whole range");
    on_doubles.check(each.name() + ", in f64");
    race(work, each.name(),
         [&] { on_ordinary.out.clear(), on_spread.out.clear(), on_doubles.out.clear(); },
         {{"cusmith", std::cref(on_ordinary)},
          {"cusmith on f64", std::cref(on_doubles)},
          {"cusmith on the whole range", std::cref(on_spread)},
          {"atomicAdd",
           [&] {
             add_by_atomics(on_ordinary.out.data(), indices.data(), ordinary.data(), count, width);
           }},
          reading({whole(indices), whole(ordinary)})});
  }
}

const bool added = add_suite([] {
  std::vector<load> loads;
  for (const unsigned int cells :
       {1, 16, 256, 1024, 4096, 1 << 14, 30000, 50000, 1 << 19, 1 << 22, 1 << 24, 1 << 26}) {
    loads.push_back({shape::uniform, cells});
  }
  loads.insert(loads.end(), {{shape::zipf, 1 << 14},
                             {shape::zipf, 1 << 22},
                             {shape::sorted, 1 << 14},
                             {shape::sorted, 1 << 22},
                             {shape::hot, 1 << 22},
                             {shape::uniform, 1 << 22, true}});
  race_exact("exact scatter", loads, standard_updates);
  race_exact("exact scatter, 1,000 updates", {{shape::uniform, 256}, {shape::uniform, 1 << 26}},
             1000);
  race_exact("exact scatter, 2^20 updates", {{shape::uniform, 256}, {shape::uniform, 1 << 19}},
             1 << 20);
  race_exact("exact scatter, 2^28 updates", {{shape::uniform, 1 << 22}}, 1 << 28);
  for (const unsigned int width : {16, 32, 128}) {
    race_exact("exact scatter, rows of " + std::to_string(width),
               {{shape::uniform, 1 << 16},
                {shape::zipf, 1 << 16},
                {shape::sorted, 1 << 16},
                {shape::hot, 1 << 16},
                {shape::uniform, 64}},
               2 * standard_updates / width, width);
  }
});

}  // namespace
}  // namespace bench
