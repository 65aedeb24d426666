// Adds one f32 a thread, where some of the terms are zero, as they are after a ReLU.
#include <cusmith/atomic/f32.cuh>
#include <cusmith/reducer/f32.cuh>

#include "loads.cuh"

namespace bench {
namespace {

constexpr unsigned int updates = 1 << 24;

enum class way {
  atomic,
  reducer,
  unchecked,
  atomic_ftz,
  reducer_ftz,
  built_in,
  skipping,
};

template <way Way>
__global__ void add_terms(float* out, unsigned int cells, const unsigned int* indices,
                          const float* terms) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  const unsigned int index = indices[i];
  const float term = terms[i];
  if constexpr (Way == way::atomic) {
    cusmith::atomic::add(out + index, term);
  } else if constexpr (Way == way::reducer) {
    cusmith::make_reducer<cusmith::op::add>(out, cells).update(index, term);
  } else if constexpr (Way == way::unchecked) {
    cusmith::make_reducer<cusmith::op::add>(out, cells).update_unchecked(index, term);
  } else if constexpr (Way == way::atomic_ftz) {
    cusmith::atomic::add_ftz(out + index, term);
  } else if constexpr (Way == way::reducer_ftz) {
    cusmith::make_reducer<cusmith::op::add_ftz>(out, cells).update(index, term);
  } else if (Way == way::built_in || term != 0) {
    atomicAdd(out + index, term);
  }
}

template <way Way>
void race_zeros(const std::string& call, unsigned int zero_percent) {
  const std::string work = "f32 " + call + ", " + std::to_string(zero_percent) + "% zeros";
  if (!selected(work)) return;
  const device_array<unsigned int> indices(updates);
  const device_array<float> terms(updates);
  fill_terms(terms, zero_percent);
  for (const shape kind : {shape::uniform, shape::zipf, shape::sorted, shape::dense}) {
    const unsigned int cells = kind == shape::dense ? updates : updates / 4;
    const device_array<float> out(cells);
    fill_indices(indices, kind, cells);
    const expected_sums expected(cells);
    expected.add(indices.data(), terms.data(), updates);
    const auto by = [&](const char* name, auto kernel) {
      return contender{name, [&, kernel] {
                         kernel<<<updates / block_size, block_size>>>(out.data(), cells,
                                                                      indices.data(), terms.data());
                       }};
    };
    std::vector<contender> contenders = {
        by("cusmith", add_terms<Way>), by("atomicAdd", add_terms<way::built_in>),
        by("a test for zero, then atomicAdd", add_terms<way::skipping>),
        reading({whole(indices), whole(terms)})};
    if (Way == way::reducer)
      contenders.push_back(by("cusmith unchecked", add_terms<way::unchecked>));
    race(
        work, name_of(kind), [&] { out.clear(); }, contenders,
        [&] { return expected.match(out.data()); });
  }
}

const bool added = add_suite([] {
  for (const unsigned int zero_percent : {0, 50, 95}) {
    race_zeros<way::reducer>("reducer add", zero_percent);
  }
  race_zeros<way::atomic>("atomic add", 50);
  race_zeros<way::reducer_ftz>("reducer add_ftz", 50);
  race_zeros<way::atomic_ftz>("atomic add_ftz", 50);
});

}  // namespace
}  // namespace bench
