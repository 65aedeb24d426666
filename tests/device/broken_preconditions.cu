// Usage: broken_preconditions host|device. Breaks each precondition in a process of its own, since
// that ends it, and looks for the message.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda/barrier>
#include <cusmith/all.cuh>
#include <string>
#include <vector>

#include "../../examples/example.cuh"

namespace {

using namespace cusmith;

using small_tile = shared::tile<float, 2, 2>;

struct violation {
  const char* message;
  bool on_host;
  /// It is checked without CUSMITH_CHECKED too.
  bool always = false;
};

constexpr violation violations[] = {
    {"an atomic cell is not aligned", true},
    {"the bit's index is outside", true, true},
    {"a buffer's index is out of bounds", true},
    {"a buffer's index is out of bounds", true},
    {"lacks the buffer's alignment", true},
    {"not aligned for its type", true},
    {"a reducer's index is out of range", true, true},
    {"a reducer's row is out of range", true, true},
    {"a copy's two ranges overlap", true},
    {"lacks the alignment that the copy's size promises", true},
    {"a tile's index is out of bounds", true},
    {"in neither global nor shared memory", false},
    {"too little dynamic shared memory for the layout", false, true},
    {"too little dynamic shared memory for this index", false},
    {"past the warp's elements", false},
    {"a region's index is out of bounds", false},
    {"needs a shared destination", false, true},
    {"needs a range in shared memory", false},
    {"a copy's two ranges overlap", false, true},
    {"a reducer's index is out of range", false, true},
    {"a reducer's row is out of range", false, true},
    {"a reducer's index is out of range", true, true},
    {"an arg cell's index is negative or too large", true, true},
    {"an arg cell's index is negative or too large", true, true},
    {"a reducer's index is out of range", true, true},
    {"a reducer's row is out of range", true, true},
    {"bound is negative or not finite", true, true},
    {"a fixed_scale's unit is beyond any float", true, true},
    {"a fixed_scale's unit is beyond any float", true, true},
    {"a reducer's range is not aligned for its type", true},
    {"a reducer's range is in neither global nor shared memory", false},
    {"a block_reducer's storage is not shared memory", false, true},
    {"a block_reducer's storage is not shared memory", false, true},
    {"give it 4 aligned bytes for each element", false, true},
    {"needs a 64-bit type for 2^31 rows or columns", false, true},
    {"every lane of the warp must make this call", false, true},
    {"every thread of the block must make this call", false, true},
    {"every thread of the block must make this call", false, true},
    {"every thread of the block must make this call", false, true},
    {"every thread of the block must make this call", false, true},
    {"every thread of the block must make this call", false, true},
    {"every thread of the block must make this call", false, true},
    {"storage is shorter than its target", false, true},
};

#ifdef CUSMITH_CHECKED
constexpr bool checks_all = true;
#else
constexpr bool checks_all = false;
#endif

/// `zero` hides the mistakes from the compiler.
__host__ __device__ void violate(int which, unsigned char* memory, unsigned int zero) {
  auto* const floats = reinterpret_cast<float*>(memory);
  auto& buffer = *reinterpret_cast<aligned_buffer<float, 4>*>(memory + 64);
  switch (which) {
    case 0:
      return atomic::add(reinterpret_cast<float*>(memory + 2 + zero), 1.0F);
    case 1:
      return atomic::set_bit(memory, (1ULL << 32) + 5 + zero);
    case 2:
      buffer[4 + zero] = 1;
      return;
    case 3:
      (*reinterpret_cast<aligned_buffer<u4, 5>*>(memory))[5 + zero] = u4(1);
      return;
    case 4:
      return buffer.load_aligned(floats + 1 + zero);
    case 5:
      return buffer.load(reinterpret_cast<float*>(memory + 1 + zero));
    case 6:
      return make_reducer<op::add>(floats, 4).update(4 + zero, 1.0F);
    case 7:
      return make_reducer<op::add>(floats, 4).update(1 + zero, buffer);
    case 8:
      return copy(memory, memory + 16, 20 + zero);
    case 9:
      return copy(memory + 4, memory + 64, cuda::aligned_size_t<16>(16 + zero));
    case 10:
      (*reinterpret_cast<small_tile*>(memory))(0, 2 + zero) = 1;
      return;
#ifdef __CUDA_ARCH__
    case 11: {
      unsigned int local[2] = {};
      return atomic::add(local + zero, 1);
    }
    case 12:
      shared::byte_scratch(65 + zero).data()[0] = 1;
      return;
    case 13:
      shared::warp_strided<float>()[16 + zero] = 1;
      return;
    case 14:
      shared::warp_contiguous<float>(4)[4 + zero] = 1;
      return;
    case 15:
      shared::byte_scratch(8).data(8 + zero) = 1;
      return;
    case 16:
      return block_copy_async(memory, memory + 64, 16 + zero);
    case 17:
      return shared::fill(floats, 4 + zero, 1.0F);
    case 18:
      return block_copy(memory + 16, memory, 17 + zero);
    case 19:
      return block_reducer(make_reducer<op::add>(floats, 4), shared::dynamic<float>())
          .update(4 + zero, 1.0F);
    case 20:
      return block_reducer(make_reducer<op::add>(floats, 4), shared::dynamic<float>())
          .update(1 + zero, buffer);
#endif
    case 21:
      return make_reducer<op::add>(floats, 4).update(static_cast<int>(zero) - 1, 1.0F);
    case 22:
      return reinterpret_cast<arg_max<float>*>(memory)->update(1.0F, (1ULL << 32) + 5 + zero);
    case 23:
      return reinterpret_cast<arg_min<float, int>*>(memory)->update(1.0F,
                                                                    static_cast<int>(zero) - 1);
    case 24:
      return make_reducer<op::exact_sum>(reinterpret_cast<exact_sum<float>*>(memory), 1)
          .update(1 + zero, 1.0F);
    case 25:
      return make_reducer<op::fixed_sum>(reinterpret_cast<fixed_sum<float>*>(memory), 4,
                                         fixed_scale::with_unit(0))
          .update(1 + zero, buffer);
    case 26:
      memory[0] = fixed_scale::for_bound(zero - 1.0).exponent();
      return;
    case 27:
      memory[0] = fixed_scale::with_unit(static_cast<int>(zero) + 1024).exponent();
      return;
    case 28:
      memory[0] = fixed_scale::with_unit(static_cast<int>(zero) - 1201).exponent();
      return;
    case 29:
      return make_reducer<op::add>(reinterpret_cast<float*>(memory + 2 + zero), 4).update(0, 1.0F);
#ifdef __CUDA_ARCH__
    case 30: {
      unsigned int local[2] = {};
      return make_reducer<op::add>(local + zero, 1).update(0, 1U);
    }
    case 31:
      return block_reducer(make_reducer<op::add>(floats, 4), floats + 4 + zero).clear();
    case 32: {
      auto* const sum = reinterpret_cast<exact_sum<float>*>(memory);
      return block_reducer(make_reducer<op::exact_sum>(sum, 1), sum + 1 + zero).clear();
    }
    case 33:
      return block_reducer(make_reducer<op::add>(reinterpret_cast<__half*>(memory), 4),
                           shared::dynamic<float>(), 15 + zero)
          .clear();
    case 34:
      return block_load(*shared::dynamic<small_tile>(), floats, 2, 1, 3'000'000'000U + zero);
    case 35:
      return warp_copy(memory, memory + 64, 16);
    case 36:
      return block_copy(memory, memory + 64, 16);
    case 37:
      return shared::fill(shared::dynamic<float>(), 4, 1.0F);
    case 38:
      return block_load(*shared::dynamic<small_tile>(), floats, 2, 2, 2);
    case 39:
      return block_store(floats, 2, *shared::dynamic<small_tile>(), 2, 2);
    case 40:
      return block_reducer(make_reducer<op::add>(floats, 4), shared::dynamic<float>()).clear();
    case 41:
      return block_reducer(make_reducer<op::add>(floats, 4), shared::dynamic<float>()).flush();
    case 42: {
      __shared__ float storage[3];
      return block_reducer(make_reducer<op::add>(floats, 4 + zero), storage).clear();
    }
#endif
    default:
      return;
  }
}

/// The second thread returns at once, which is the mistake in a call of the whole block.
__global__ void violate_on_device(int which, unsigned char* memory, unsigned int zero) {
  if (threadIdx.x == 0) violate(which, memory, zero);
}

int child(bool on_device, int which) {
  alignas(16) static unsigned char memory[256];
  if (!on_device) return violate(which, memory, 0), 0;
  unsigned char* const global = example::to_device(std::vector<unsigned char>(sizeof memory));
  violate_on_device<<<1, 2, 64>>>(which, global, 0);
  return cudaDeviceSynchronize() == cudaErrorAssert ? 1 : 0;
}

bool is_reported(const std::string& command, const char* message) {
  // NOLINTNEXTLINE(bugprone-command-processor): it runs this very program.
  FILE* const pipe = popen(("exec " + command + " 2>&1").c_str(), "r");
  char output[4096] = {};
  const bool printed = std::fread(output, 1, sizeof output - 1, pipe) > 0;
  const bool reported = pclose(pipe) != 0 && printed && std::strstr(output, message) != nullptr;
  if (!reported) std::fputs(output, stdout);
  return reported;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const bool on_device = std::string(argv[1]) == "device";
  if (argc == 3) return child(on_device, std::stoi(argv[2]));
  if (on_device) example::require_gpu();
  int which = 0;
  int missed = 0;
  for (const violation& each : violations) {
    const std::string command =
        "'" + std::string(argv[0]) + "' " + argv[1] + " " + std::to_string(which++);
    if ((!on_device && !each.on_host) || (!checks_all && !each.always)) continue;
    const bool reported = is_reported(command, each.message);
    std::printf("%s: %s\n", reported ? "reported" : "MISSED", each.message);
    missed += reported ? 0 : 1;
  }
  return missed == 0 ? 0 : 1;
}
