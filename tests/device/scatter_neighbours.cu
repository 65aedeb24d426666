// A scatter in a program that has its own kernels, errors, graphs and threads.
#include <cusmith/scatter/f32.cuh>
#include <thread>

#include "scatter_support.cuh"

namespace cusmith::testing {

#ifndef CUSMITH_SIMULATED_MEMORY
// This gives static shared memory to each kernel of the file that has dynamic, so the tests below
// fail if scatter takes all that is left for granted.
__global__ void users_aligned_kernel(int* out) {
  extern __shared__ __align__(1024) int aligned_ints[];
  aligned_ints[threadIdx.x] = 1;
  *out = aligned_ints[0];
}
#endif

namespace {

/// Ones, dealt evenly over a table.
class even_load {
 public:
  template <class Op>
  cudaError_t run(const tuning& tuned, cudaStream_t stream = nullptr) const {
    return forced<Op, float>(tuned, cells, count, {1, stream})
        .run(out_.data(), index_.data(), ones_.data());
  }

  bool has_arrived() const { return out_.take() == std::vector<float>(cells, 2); }

 private:
  // The table fills all the shared memory that a block can have.
  static constexpr size_t cells = 60000;
  static constexpr size_t count = 2 * cells;

  array<int> index_{tabulate<int>(count, [](size_t i) { return i * 7919 % cells; })};
  array<float> ones_{std::vector<float>(count, 1)};
  array<float> out_{cells};
};

/// `around(scatter)` makes the call, and gives its status.
template <class Around>
void check_every_way(Around around) {
  const even_load load;
  const auto check = [&](auto operation) {
    for_each_way<decltype(operation)>(
        [&](const tuning& tuned) {
          return around([&](cudaStream_t on) { return load.run<decltype(operation)>(tuned, on); });
        },
        [&] { return load.has_arrived(); });
  };
  check(op::add{});
  check(op::exact_sum{});
}

__global__ void users_kernel(int* out) { *out = 1; }

cudaError_t launch_users_kernel(int* out, unsigned int threads, cudaStream_t stream) {
  const cudaLaunchConfig_t config{1, threads, 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, users_kernel, out);
}

// A kernel's first launch may take other steps than its later ones, so this test comes first.
SCATTER_TEST("scatter leaves another's error for its owner to find") {
  check_every_way([](auto scatter) {
    const cudaError_t theirs = launch_users_kernel(nullptr, 2000, nullptr);
    EXPECT(theirs != cudaSuccess);
    const cudaError_t status = scatter(nullptr);
    EXPECT(cudaGetLastError() == theirs);
    return status;
  });
}

SCATTER_TEST("scatter and another thread's capture both succeed") {
  const array<int> flag(1);
  cudaStream_t streams[2] = {};
  for (cudaStream_t& stream : streams) SUCCEEDS(cudaStreamCreate(&stream));
  check_every_way([&](auto scatter) {
    SUCCEEDS(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    cudaError_t status = cudaErrorUnknown;
    auto mode_after = cudaStreamCaptureModeGlobal;
    std::thread([&] {
      status = scatter(streams[1]);
      cudaThreadExchangeStreamCaptureMode(&mode_after);
    }).join();
    const cudaError_t launched = launch_users_kernel(flag.data(), 1, streams[0]);
    cudaGraph_t graph = nullptr;
    SUCCEEDS(cudaStreamEndCapture(streams[0], &graph));
    SUCCEEDS(launched);
    SUCCEEDS(cudaGraphDestroy(graph));
    EXPECT(mode_after == cudaStreamCaptureModeGlobal);
    return status;
  });
  for (cudaStream_t stream : streams) SUCCEEDS(cudaStreamDestroy(stream));
  SUCCEEDS(scatter_release_scratch());
}

}  // namespace
}  // namespace cusmith::testing
