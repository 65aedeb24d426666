// Lets every shuffle take a record.
#pragma once

#include "fixed_shuffles.cuh"
#include "record.cuh"

namespace cusmith::detail {

template <size_t Bytes, size_t Align, class Each>
CUSMITH_FUNCTION record<Bytes, Align> by_registers(record<Bytes, Align> value, Each each) {
  CUSMITH_UNROLL
  for (auto& part : value.parts)
    part = static_cast<typename record<Bytes, Align>::unit>(each(part));
  return value;
}

template <size_t Bytes, size_t Align>
CUSMITH_FUNCTION record<Bytes, Align> shuffle(lane_set lanes, record<Bytes, Align> value,
                                              u32 source) {
  return by_registers(value, [=](u32 part) { return shuffle_register(lanes, part, source); });
}

}  // namespace cusmith::detail
