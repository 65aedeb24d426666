// The C interface that Python calls. A library has one form of one scatter, or builds plans.
// Every field has 8 bytes, and cusmith/binding/library.py packs them in this order.
#pragma once

#include <cstdint>

#define CUSMITH_EXPORT extern "C" __attribute__((visibility("default")))

struct cusmith_call {
  /// The table; for a library that builds plans, a `cusmith_plan`.
  void* out;
  /// By the library's form: an array, a `cusmith_plan` or a `cusmith_strided_index`.
  const void* index;
  /// An array; or, on the host, a constant: a double for a table of floats.
  const void* values;
  std::uint64_t cells;
  std::uint64_t count;
  std::uint64_t width;
  /// A `cusmith::initial`.
  std::int64_t initial;
  std::int64_t skips_out_of_range;
  const void* from;
  std::uint64_t value_rows;
  const void* weights;
  std::int64_t device;
  void* stream;
  /// For a caller without streams or an allocator: the call finds its own scratch, and waits.
  std::int64_t stands_alone;
  void* scratch;
  std::uint64_t scratch_bytes;
};

struct cusmith_plan {
  /// On the device, at a multiple of 128. It holds no address, so it may be copied.
  void* memory;
  std::uint64_t bytes;
  /// On the device: each update's row, or -1. Only the build needs it.
  std::int32_t* rows;
  /// What the build leaves for later calls to be quicker. Zeros will do.
  std::uint64_t report[3];
};

/// For a table of `[outer, rows, inner]` and updates of `[outer, length, inner]`, the index along
/// the middle axis. There are fewer than 2^31 updates.
struct cusmith_strided_index {
  const long long* data;
  std::uint64_t rows;
  std::uint64_t length;
  std::uint64_t inner;
  std::int64_t strides[3];
  /// Whether a negative index counts from the end.
  std::int64_t wraps;
};

/// Gives 0, or the negative of a CUDA error. A call that needs scratch and has none does nothing,
/// and gives the number of bytes.
CUSMITH_EXPORT std::int64_t cusmith_run(const cusmith_call* call);

CUSMITH_EXPORT const char* cusmith_describe(std::int64_t result);
