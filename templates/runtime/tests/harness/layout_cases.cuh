// Cases for layouts. A case gives `make(n)`, whose run-time counts are n, n + 1 and so on, and the
// regions as the config has them.
#pragma once

#include <cusmith/api/memory/layout.cuh>
#include <initializer_list>

#include "routines.cuh"

namespace cusmith::testing {

struct region_facts {
  detail::size_t element_size;
  detail::size_t alignment;
  detail::size_t count;
  /// What the layout says.
  detail::size_t reported_count;
  detail::size_t offset;
};

template <class Case>
__global__ void use_layout(typename Case::layout layout, detail::size_t n, job work) {
  const probe test = probe_of(work);
  __shared__ unsigned char before[21];
  keep(before, test);
  const unsigned char* const start = shared::dynamic<unsigned char>();
  for (const bool writing : {true, false}) {
    const unsigned char* base = nullptr;
    unsigned int tag = 0;
    Case::on_device(layout, n, [&](void* data, region_facts region) {
      auto* const bytes = static_cast<unsigned char*>(data);
      const detail::size_t size = region.count * region.element_size;
      if (++tag == 1) base = bytes;
      bool right = bytes == base + region.offset &&
                   detail::address_of(bytes) % region.alignment == 0 && bytes >= start &&
                   bytes + size <= start + shared::dynamic_size();
      for (unsigned int i = thread_in_block(); right && i < size; i += threads_in_block()) {
        if (writing) bytes[i] = marker(i + tag);
        right = bytes[i] == marker(i + tag);
      }
      CUSMITH_EXPECT(right);
    });
    __syncthreads();
  }
}

template <class Case>
value check_offsets(const job&, unsigned int) {
  for (const detail::size_t n : {0, 3, 1000}) {
    const auto layout = Case::make(n);
    detail::size_t end = 0;
    Case::on_host(layout, n, [&](region_facts region) {
      while (end % region.alignment != 0) ++end;
      CUSMITH_EXPECT_ON_HOST(region.offset == end && region.reported_count == region.count);
      end += region.count * region.element_size;
    });
    CUSMITH_EXPECT_ON_HOST(layout.bytes() >= end && layout.bytes() % 4 == 0);
  }
  if (Case::make(0).bytes() != Case::make(1000).bytes()) {
    for (const detail::size_t n : {1ULL << 31, 1ULL << 32, 1ULL << 62, ~0ULL - 100000}) {
      CUSMITH_EXPECT_ON_HOST(Case::make(n).prepare(use_layout<Case>) == cudaErrorInvalidValue);
    }
  }
  return {};
}

/// The largest layout that fits, a small one, and the large one again without preparing anew.
template <class Case>
void launch_layouts(const job& work, dim3 grid, dim3 block, unsigned int) {
  int device = 0;
  int limit = 0;
  cudaFuncAttributes kernel{};
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  cudaFuncGetAttributes(&kernel, use_layout<Case>);
  const auto fits = [&](detail::size_t n) {
    return Case::make(n).bytes() + kernel.sharedSizeBytes <= unsigned(limit);
  };
  detail::size_t most = 0;
  while (most < unsigned(limit) && fits(most + 1)) ++most;
  for (const detail::size_t n : {most + 1, most, detail::size_t{0}}) {
    const cudaError_t status = Case::make(n).prepare(use_layout<Case>);
    CUSMITH_EXPECT_ON_HOST(status == (fits(n) ? cudaSuccess : cudaErrorInvalidValue));
  }
  for (const detail::size_t n : {detail::size_t{0}, most}) {
    if (fits(n)) use_layout<Case><<<grid, block, Case::make(n).bytes()>>>(Case::make(n), n, work);
  }
  // A fixed layout may fill the whole block, and leave no room for this kernel's own variable.
  if (!fits(0)) cudaMemset(&work.results->low, 1, 1);
}

}  // namespace cusmith::testing

#define CUSMITH_LAYOUT_CASE(name, Case) \
  CUSMITH_TEST_ADD(check_routine,       \
                   test_case{name, "", "", 16, check_offsets<Case>, launch_layouts<Case>})
