// A short way for plain calls. It reads Python's tensors itself, through the table of C functions
// that DLPack 1 lets a framework offer, so it needs no header of Python or of the framework.
#pragma once

#include <algorithm>

#include "call.hpp"

/// The layout of a DLTensor.
struct cusmith_tensor {
  void* data;
  std::int32_t device_type;
  std::int32_t device;
  std::int32_t rank;
  std::uint32_t dtype;
  const std::int64_t* shape;
  const std::int64_t* strides;
  std::uint64_t offset;

  void* start() const { return static_cast<char*>(data) + offset; }

  bool is_contiguous() const {
    std::int64_t dense = 1;
    for (int axis = rank; axis-- > 0 && strides != nullptr; dense *= shape[axis]) {
      if (shape[axis] != 1 && strides[axis] != dense) return false;
    }
    return true;
  }

  bool is_beside(const cusmith_tensor& other) const {
    return device_type == other.device_type && device == other.device;
  }
};

/// The layout of a DLPackExchangeAPI. Its functions give 0, or else have raised an exception.
struct cusmith_exchange {
  std::uint32_t major_version;
  std::uint32_t minor_version;
  const void* unused[4];
  int (*describe)(void* object, cusmith_tensor* found);
  int (*current_stream)(int device_type, std::int32_t device, void** found);
};

struct cusmith_objects {
  const cusmith_exchange* exchange;
  void* out;
  void* index;
  void* values;
  std::int64_t initial;
  std::int64_t skips_out_of_range;
  void* scratch;
  std::uint64_t scratch_bytes;
};

/// The caller holds Python's lock, and has checked the dtypes and the device of `out`. The result
/// is that of `cusmith_run`; or 1, with nothing done, for a call that isn't plain.
// NOLINTNEXTLINE(misc-definitions-in-headers): a library is one source file.
CUSMITH_EXPORT std::int64_t cusmith_repeat(const cusmith_objects* given) {
  constexpr std::int64_t not_plain = 1;
  const cusmith_exchange& exchange = *given->exchange;
  cusmith_tensor out{};
  cusmith_tensor index{};
  cusmith_tensor values{};
  cusmith_call call{};
  if (exchange.major_version != 1 || exchange.describe == nullptr ||
      exchange.describe(given->out, &out) != 0 || exchange.describe(given->index, &index) != 0 ||
      exchange.describe(given->values, &values) != 0 ||
      exchange.current_stream(out.device_type, out.device, &call.stream) != 0)
    return not_plain;
  if (out.rank == 0 || values.rank != out.rank || index.rank != 1 ||
      values.shape[0] != index.shape[0] ||
      !std::equal(out.shape + 1, out.shape + out.rank, values.shape + 1))
    return not_plain;
  for (const cusmith_tensor* each : {&out, &index, &values}) {
    if (!each->is_beside(out) || !each->is_contiguous()) return not_plain;
  }

  call.out = out.start();
  call.index = index.start();
  call.values = values.start();
  call.cells = out.shape[0];
  call.count = index.shape[0];
  call.width = 1;
  for (int axis = 1; axis < out.rank; ++axis) call.width *= out.shape[axis];
  call.initial = given->initial;
  call.skips_out_of_range = given->skips_out_of_range;
  call.device = out.device;
  call.scratch = given->scratch;
  call.scratch_bytes = given->scratch_bytes;
  return cusmith_run(&call);
}
