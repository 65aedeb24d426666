// A type at an address where the one that it is like can't be. The generated cases align their
// cells to their size.
#include <cusmith/reducer/own_complex.cuh>

#include "harness/routines.cuh"

namespace cusmith::testing {
namespace {

struct odd_word : routine_defaults {
  static constexpr bool runs_on_host = false;

  __device__ static void run(probe test) {
    auto* const cells = reinterpret_cast<user::Phasor*>(test.scratch + 4);
    const auto sums = make_reducer<op::add>(cells, 4);
    aligned_buffer<user::Phasor, 3> row;
    row.fill({3, 4});
    for (unsigned int i = thread_in_block(); i < 100; i += threads_in_block()) {
      sums.update(i % 2, user::Phasor{1, -2});
      sums.update(1, row);
    }
    __syncthreads();
    const float expected[] = {0, 50, -100, 350, 300, 300, 400, 300, 400, 0};
    const auto* const found = reinterpret_cast<const float*>(test.scratch);
    for (int k = 0; k < 10; ++k) CUSMITH_EXPECT(found[k] == expected[k]);
  }
};
CUSMITH_ROUTINE_CASE("reducer own_complex add, aligned only for its parts", odd_word);

}  // namespace
}  // namespace cusmith::testing
