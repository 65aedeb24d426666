// block_reducer on f32 terms: tables that fit in shared memory, and large ones that it caches.
#include "block_sums.cuh"

namespace bench {
namespace {

__global__ void sum_in_global_memory(block_load<float> load) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  atomicAdd(load.out + load.indices[i], load.terms[i]);
}

class float_races {
 public:
  float_races() { fill_terms(terms_); }

  void run(const std::string& work, shape kind, unsigned int cells, const std::string& pattern,
           bool beside_built_in) const {
    const device_array<float> out(cells);
    fill_indices(indices_, kind, cells);
    const expected_sums expected(cells);
    expected.add(indices_.data(), terms_.data(), block_updates);
    const block_load<float> load{out.data(), cells, indices_.data(), terms_.data()};
    std::vector<contender> contenders = block_contenders(load);
    if (beside_built_in) {
      contenders.push_back(
          {"atomicAdd",
           [&] { sum_in_global_memory<<<block_updates / block_size, block_size>>>(load); }});
    }
    contenders.push_back(reading({whole(indices_), whole(terms_)}));
    race(
        work, pattern, [&] { out.clear(); }, contenders,
        [&] { return expected.match(out.data()); });
  }

 private:
  device_array<unsigned int> indices_{block_updates};
  device_array<float> terms_{block_updates};
};

void race_small_tables(const std::string& work) {
  if (!selected(work)) return;
  const float_races races;
  for_each_small_table([&](shape kind, unsigned int cells, const std::string& pattern) {
    races.run(work, kind, cells, pattern, false);
  });
}

void race_large_tables(const std::string& work) {
  if (!selected(work)) return;
  const float_races races;
  for (const unsigned int cells : {100000, 1 << 22}) {
    for (const shape kind : {shape::zipf, shape::uniform, shape::sorted}) {
      races.run(work, kind, cells, name_of(kind) + " " + std::to_string(cells), true);
    }
  }
}

const bool added = add_suite([] {
  race_small_tables("block_reducer f32");
  race_large_tables("block_reducer caching f32");
});

}  // namespace
}  // namespace bench
