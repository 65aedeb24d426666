// A block's shared memory is the program's thread-local segment. This also tells the spaces apart.
#include <link.h>

#include <algorithm>
#include <cstring>

#include "runtime.hpp"

#ifndef SIMULATED_LIBRARY
// The bounds of the program's own variables, such as those that are __device__.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const unsigned char __executable_start[], end[];
#endif

namespace {

constexpr std::size_t guard_bytes = 4 << 10;
constexpr std::size_t dynamic_capacity = (227 << 10) + guard_bytes;

}  // namespace

// The harness declares dynamic shared memory by this name.
namespace cusmith::testing {
alignas(1024) thread_local unsigned char cusmith_staged_cells[dynamic_capacity];
}

namespace simulator {
namespace {

unsigned char* segment;
unsigned char* segment_end;
unsigned char* dynamic;
std::size_t dynamic_bytes;
bool in_cluster;
unsigned char poison;

/// It is that of the program or library which has the dynamic shared memory.
int find_segment(dl_phdr_info* object, std::size_t, void*) {
  segment = segment_end = static_cast<unsigned char*>(object->dlpi_tls_data);
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    if (object->dlpi_phdr[i].p_type == PT_TLS) segment_end += object->dlpi_phdr[i].p_memsz;
  }
  return segment != nullptr && segment <= dynamic && dynamic < segment_end ? 1 : 0;
}

bool is_global_memory([[maybe_unused]] const unsigned char* first,
                      [[maybe_unused]] std::size_t bytes) {
#ifdef SIMULATED_LIBRARY
  return true;  // Python's arrays are anywhere in the host's memory.
#else
  return (first >= __executable_start && first < end) || is_allocated(first, bytes);
#endif
}

}  // namespace

void begin_shared_memory(std::size_t bytes, bool one_cluster) {
  dynamic = cusmith::testing::cusmith_staged_cells;
  dl_iterate_phdr(find_segment, nullptr);
  dynamic_bytes = bytes;
  in_cluster = one_cluster;
}

void clear_shared_memory() {
  poison = next_poison();
  std::fill(segment, dynamic + dynamic_bytes + guard_bytes, poison);
  std::fill(dynamic + dynamic_capacity, segment_end, poison);
}

const char* check_shared_memory() {
  const unsigned char* const guard = dynamic + dynamic_bytes;
  const bool intact = guard[0] == poison && std::memcmp(guard, guard + 1, guard_bytes - 1) == 0;
  return intact ? nullptr : "a write past the block's dynamic shared memory";
}

std::uintptr_t shared_window() { return reinterpret_cast<std::uintptr_t>(segment) & ~0xFFFFUL; }

space space_of(const void* address) {
  if (address >= segment && address < segment_end) {
    return in_cluster && blockIdx.x != 0 ? space::other_block : space::shared;
  }
  return is_on_a_stack(address) ? space::local : space::global;
}

void check_access(const void* address, std::size_t bytes) {
  const auto* const first = static_cast<const unsigned char*>(address);
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0) fault("a misaligned access");
  const space where = space_of(address);
  if (where == space::local) fault("an atomic in local memory");
  if (where == space::global) {
    check_has_waited();
    if (!is_global_memory(first, bytes)) fault("an access outside its allocation");
  } else if (first + bytes > dynamic + dynamic_bytes && first >= dynamic - bytes + 1 &&
             first < dynamic + dynamic_capacity) {
    fault("an atomic past the block's dynamic shared memory");
  }
}

}  // namespace simulator

unsigned char* simulated_dynamic_memory() { return simulator::dynamic; }
std::uint32_t simulated_dynamic_bytes() { return simulator::dynamic_bytes; }
