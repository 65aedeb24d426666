// From a `cusmith_call` to a plan, and to the index that it stands for, which gradients need.
#pragma once

#include <cstring>

#include "entry.cuh"

namespace cusmith::detail::scattering {
namespace {

template <class Integer>
struct row_by_index {
  CUSMITH_DEVICE u64 operator()(u32 update) const { return as_row(index[update]); }

  const Integer* index;
};

struct row_by_offsets {
  CUSMITH_DEVICE u64 operator()(u32 update) const { return u64{offsets.of(update + 1)} - 1; }

  searched_offsets offsets;
};

template <class Row>
__global__ void rows_kernel(Row row_of, u32 count, u32 cells, std::int32_t* rows) {
  follow_previous_kernel();
  const u32 update = blockIdx.x * simple_threads + threadIdx.x;
  if (update >= count) return;
  const u64 row = row_of(update);
  rows[update] = row < cells ? static_cast<std::int32_t>(row) : -1;
}

template <class Row>
cudaError_t finish_plan(const cusmith_call& given, const scatter_plan& built, Row row_of) {
  auto& plan = *static_cast<cusmith_plan*>(given.out);
  static_assert(sizeof plan.report == sizeof(plan_report));
  std::memcpy(plan.report, &plan_access::layout(built).report, sizeof plan.report);
  if (given.count == 0) return cudaSuccess;
  const auto count = static_cast<u32>(given.count);
  launcher on(static_cast<cudaStream_t>(given.stream), {});
  return on.launch(rows_kernel<Row>, {divide_up(count, simple_threads), simple_threads}, row_of,
                   count, static_cast<u32>(given.cells), plan.rows);
}

template <class Integer, bool Sorts>
std::int64_t build_plan(const cusmith_call& given) {
  const auto& plan = *static_cast<const cusmith_plan*>(given.out);
  const auto* const array = static_cast<const Integer*>(given.index);
  scatter_plan built(plan.memory, plan.bytes);
  plan_builder<> builder(arguments_of(given));
  const auto scratch_bytes = [&]() -> size_t {
    if constexpr (Sorts) return builder.scratch_bytes();
    return 0;
  };
  return enter(given, scratch_bytes, [&] {
    plan_layout& layout = plan_access::layout(built);
    if constexpr (Sorts) {
      CUSMITH_TRY(builder.sort(array, plan_access::memory(built), layout));
      return finish_plan(given, built, row_by_index<Integer>{array});
    } else {
      CUSMITH_TRY(builder.cut(array, plan_access::memory(built), layout));
      const searched_offsets offsets{layout.offsets, static_cast<u32>(given.cells + 1)};
      return finish_plan(given, built, row_by_offsets{offsets});
    }
  });
}

}  // namespace

// NOLINTBEGIN(misc-definitions-in-headers): a library is one source file.

CUSMITH_EXPORT size_t cusmith_plan_bytes(size_t cells, size_t count, bool sorts) {
  return plan_bytes(cells, count, sorts);
}

/// For a caller without an allocator. Gives null if there is no room.
CUSMITH_EXPORT void* cusmith_allocate(size_t bytes, int device) {
  void* memory = nullptr;
  if (with_device(device, [&] { return cudaMalloc(&memory, bytes); }) != cudaSuccess)
    static_cast<void>(cudaGetLastError());
  return memory;
}

CUSMITH_EXPORT void cusmith_free(void* memory) { static_cast<void>(cudaFree(memory)); }

// NOLINTEND(misc-definitions-in-headers)

}  // namespace cusmith::detail::scattering
