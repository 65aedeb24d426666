// The GPUs that the simulator can be, and the calls that ask about them.
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <tuple>

#include "runtime.hpp"

namespace simulator {
namespace {

const mock_device& default_device() {
  const char* const name = std::getenv("SIMULATOR_DEVICE");
  return mock_device_named(name != nullptr ? name : "tiny");
}

mock_device& current_device() {
  static mock_device current = default_device();
  return current;
}

mode current_mode = mode::run;

/// Each mock is a device of its own, as a program may remember what it has learned of a device.
int device_number() {
  static std::map<std::tuple<std::string_view, int, int, int, int>, int> numbers;
  const auto lock = enter();
  const mock_device& gpu = device();
  const auto next = static_cast<int>(numbers.size());
  return numbers
      .try_emplace(
          {gpu.name, gpu.multiprocessors, gpu.shared_kib, gpu.l2_kib, gpu.static_shared_bytes},
          next)
      .first->second;
}

}  // namespace

const std::vector<mock_device>& mock_devices() {
  static const std::vector<mock_device> all = {
      {"T4", 75, 40, 1024, 16, 64, 4 << 10, 15},
      {"RTX4090", 89, 128, 1536, 24, 99, 72 << 10, 24},
      {"A100", 80, 108, 2048, 32, 163, 40 << 10, 40},
      {"MIG", 80, 14, 2048, 32, 163, 5 << 10, 5},  // A seventh of an A100.
      {"H200", 90, 132, 2048, 32, 227, 60 << 10, 140},
      {"B200", 100, 148, 2048, 32, 227, 126 << 10, 178},
      {"tiny", 90, 2, 1024, 4, 64, 64, 4},
      {"no_pools", 90, 2, 1024, 4, 64, 64, 4, false},
  };
  return all;
}

const mock_device& mock_device_named(std::string_view name) {
  for (const mock_device& each : mock_devices()) {
    if (each.name == name) return each;
  }
  throw std::invalid_argument("no mock device is named " + std::string(name));
}

const mock_device& device() { return current_device(); }
bool is_dry_run() { return current_mode == mode::dry_run; }

requests& recorded() {
  static requests all;
  return all;
}

void reset(const mock_device& device, mode how) {
  current_device() = device;
  current_mode = how;
  recorded() = {};
  clear_all_errors();
}

void reset() { reset(default_device()); }

std::uint64_t number_from_environment(const char* name) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::strtoull(text, nullptr, 10) : 0;
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(mock_devices().size());
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* number) {
  *number = device_number();
  return cudaSuccess;
}

/// `reset` chooses the device, so any number will do.
cudaError_t cudaSetDevice(int) { return cudaSuccess; }

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int) {
  const mock_device& gpu = device();
  const int reserved = gpu.sm >= 80 ? 1024 : 0;
  const std::pair<cudaDeviceAttr, int> known[] = {
      {cudaDevAttrComputeCapabilityMajor, gpu.sm / 10},
      {cudaDevAttrComputeCapabilityMinor, gpu.sm % 10},
      {cudaDevAttrMultiProcessorCount, gpu.multiprocessors},
      {cudaDevAttrWarpSize, 32},
      {cudaDevAttrMaxThreadsPerBlock, 1024},
      {cudaDevAttrMaxThreadsPerMultiProcessor, gpu.threads_per_multiprocessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, gpu.blocks_per_multiprocessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, 64 << 10},
      {cudaDevAttrMaxGridDimX, 0x7FFFFFFF},
      {cudaDevAttrMaxGridDimY, 0xFFFF},
      {cudaDevAttrMaxSharedMemoryPerBlock, 48 << 10},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu.shared_kib << 10},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, (gpu.shared_kib << 10) + reserved},
      {cudaDevAttrReservedSharedMemoryPerBlock, reserved},
      {cudaDevAttrL2CacheSize, gpu.l2_kib << 10},
      {cudaDevAttrMemoryPoolsSupported, gpu.has_memory_pools ? 1 : 0},
      {cudaDevAttrHostRegisterSupported, gpu.has_memory_pools ? 1 : 0},
      {cudaDevAttrClusterLaunch, gpu.sm >= 90 ? 1 : 0},
  };
  for (const auto& [name, answer] : known) {
    if (name == attr) {
      *value = answer;
      return cudaSuccess;
    }
  }
  return refuse(cudaErrorInvalidValue, "an attribute that the mock devices lack");
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}
