// Streaming copies of 512 MiB, beside cudaMemcpy.
#include <cusmith/buffer.cuh>

#include "bench.cuh"

namespace bench {
namespace {

constexpr std::size_t bytes = std::size_t{1} << 29;

template <class T>
__global__ void stream(T* out, const T* in) {
  constexpr int count = 16 / sizeof(T);
  const std::size_t first = (std::size_t{blockIdx.x} * block_size + threadIdx.x) * count;
  cusmith::aligned_buffer<T, count, 16> piece;
  piece.load_aligned(in + first);
  piece.store_aligned(out + first);
}

template <class T>
void race_streams(const std::string& type) {
  if (!selected("stream " + type)) return;
  constexpr std::size_t count = bytes / sizeof(T);
  const device_array<T> in(count);
  const device_array<T> out(count);
  for_each(count,
           [to = in.data()] __device__(std::size_t i) { to[i] = static_cast<T>(hashed(i)); });
  const contender memcpy{
      "cudaMemcpy",
      [&] { require(cudaMemcpyAsync(out.data(), in.data(), bytes, cudaMemcpyDeviceToDevice)); }};
  const contender streaming{
      "cusmith", [&] { stream<<<bytes / 16 / block_size, block_size>>>(out.data(), in.data()); }};
  streaming.launch();
  require(same_bytes(out.data(), in.data(), bytes), "stream " + type);
  race("stream " + type, "copy", [] {}, {streaming, memcpy});
}

const bool added = add_suite([] {
  race_streams<unsigned char>("u8");
  race_streams<unsigned short>("u16");
  race_streams<unsigned int>("u32");
  race_streams<unsigned long long>("u64");
});

}  // namespace
}  // namespace bench
