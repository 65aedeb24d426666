// The headers in a plain C++ file, which no CUDA compiler sees.
#include <catch2/catch_test_macros.hpp>
#include <cusmith/all.cuh>
#include <cusmith/system.cuh>
#include <thread>
#include <vector>

namespace {

template <class Function>
void on_threads(int count, Function function) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank) threads.emplace_back(function, rank);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace

TEST_CASE("host threads write neighbouring packed elements", "[host]") {
  cusmith::aligned_buffer<cusmith::u2, 4> pairs{};
  int torn[4] = {};
  on_threads(4, [&](int rank) {
    for (int round = 0; round <= 200000; ++round) {
      pairs[rank] = cusmith::u2(round + rank);
      torn[rank] += pairs[rank] == (round + rank) % 4 ? 0 : 1;
    }
  });
  CHECK(torn[0] + torn[1] + torn[2] + torn[3] == 0);
  CHECK(pairs.word(0) == 0b11100100);
}

TEST_CASE("a device has native host atomics only if CUDA says so", "[host]") {
  CHECK_FALSE(cusmith::has_native_host_atomics(-1));
  cudaDeviceProp first{};
  const bool exists = cudaGetDeviceProperties(&first, 0) == cudaSuccess;
  CHECK(cusmith::has_native_host_atomics(0) == (exists && first.hostNativeAtomicSupported != 0));
  cudaGetLastError();  // Or the next test would get these errors.
}

TEST_CASE("an arg cell tells 64-bit integers apart that a double can't", "[host]") {
  constexpr long long big = 1LL << 53;
  cusmith::arg_max<long long> best{};
  for (const int i : {2, 0, 1}) best.update(i == 0 ? big : big + 1, i);
  REQUIRE(best.value() == big + 1);
  REQUIRE(best.index() == 1);
}

TEST_CASE("fetch_update stores its function's result, and returns the old value", "[host]") {
  float cell = 1.5F;
  CHECK(cusmith::atomic::fetch_update(&cell, [](float x) { return x * 3; }) == 1.5F);
  CHECK(cell == 4.5F);
}

TEST_CASE("sizes and layouts are constant expressions in plain C++", "[host]") {
  constexpr cusmith::aligned_size_t<16> size(32);
  STATIC_CHECK(size == 32);
  STATIC_CHECK(size.align == 16);
  constexpr cusmith::shared::sort_scratch layout(3, 5);
  STATIC_CHECK(layout.values_offset() == 128);
  STATIC_CHECK(layout.bins_offset() == 140);
  STATIC_CHECK(layout.bytes() == 140 + 1024 + 112);
}

TEST_CASE("a narrow cell's field is found at each place in its word", "[host]") {
  alignas(4) unsigned char bytes[4] = {};
  for (unsigned int place = 0; place < 4; ++place) {
    const cusmith::detail::field<unsigned char> field(bytes + place);
    CHECK(static_cast<void*>(field.address) == bytes);
    CHECK(field.get(0x44332211) == 0x11 * (place + 1));
    CHECK(field.put(0xFFFFFFFF, 0) == ~(0xFFU << 8 * place));
  }
}
