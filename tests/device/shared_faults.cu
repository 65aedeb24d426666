// Faults of layouts and dynamic shared memory that users have met in other libraries.
#include <cusmith/shared.cuh>

#include "harness/routines.cuh"

namespace cusmith::testing {
namespace {

using detail::u32;
using detail::u8;

constexpr shared::mixed_scratch mixed;
static_assert(mixed.flags_offset() == 0 && mixed.sums_offset() == 8 && mixed.totals_offset() == 32);

/// One kernel with several types of dynamic memory, beside a layout.
struct dynamic_types : routine_defaults {
  static constexpr u32 shared_bytes = 64;
  static constexpr bool runs_on_host = false;

  cusmith_DEVICE static void run(probe test) {
    const shared::mixed_scratch layout;
    u8* const start = layout.flags();
    CUSMITH_EXPECT(reinterpret_cast<u8*>(layout.sums()) == start + 8);
    CUSMITH_EXPECT(reinterpret_cast<u8*>(&layout.totals(1)) == start + 48);
    const void* const all[] = {shared::dynamic<char>(), shared::dynamic<float>(),
                               shared::dynamic<double>(), shared::dynamic<float4>()};
    for (const void* each : all)
      CUSMITH_EXPECT(each == start && detail::address_of(each) % 16 == 0);
  }
};
CUSMITH_ROUTINE_CASE("known fault: dynamic shared types clash, or regions are misaligned",
                     dynamic_types);

__global__ void beside_static_memory(shared::byte_scratch layout, job work) {
  const probe test = probe_of(work);
  __shared__ u8 fixed[16];
  keep(fixed, test);
  shared::fill(layout.data(), layout.data_count(), 7);
  CUSMITH_EXPECT(layout.data(49151) == 7);
}

void launch_past_48_kib(const job& work, dim3 grid, dim3 block, u32) {
  const shared::byte_scratch layout(49152);
  CUSMITH_EXPECT_ON_HOST(layout.bytes() == 49152 &&
                         layout.prepare(beside_static_memory) == cudaSuccess);
  beside_static_memory<<<grid, block, layout.bytes()>>>(layout, work);
}
CUSMITH_TEST_ADD(check_routine, test_case{"known fault: the opt-in forgets static memory", "", "",
                                          16, nullptr, launch_past_48_kib});

}  // namespace
}  // namespace cusmith::testing
