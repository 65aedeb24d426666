// The device's atomics on 16 bytes.
#pragma once

#include "ptx.cuh"
#include "words.cuh"

namespace cusmith::detail {

/// Stops the assembler with the reason as an unknown instruction. A static_assert would also reject
/// host code, which the device's pass compiles too.
CUSMITH_FUNCTION u128 refuse_wide_cell() {
#if CUSMITH_HAS_WIDE_ATOMICS
  asm volatile(
      "cusmith_error_a_16_byte_atomic_at_system_scope_needs_" CUSMITH_NEEDS_WIDE_SYSTEM_ATOMICS
      ";");
#else
  asm volatile("cusmith_error_a_16_byte_atomic_needs_" CUSMITH_NEEDS_WIDE_ATOMICS ";");
#endif
  return {};
}

// clang-format off
template <class Access>
struct word_memory<u128, Access> {
  static constexpr bool exists = CUSMITH_HAS_WIDE_SYSTEM_ATOMICS ||
      (CUSMITH_HAS_WIDE_ATOMICS && !is_same<typename Access::scope, system_t>);

  CUSMITH_FUNCTION static u128 load([[maybe_unused]] const u128* cell) {
    if constexpr (exists) {
      two<u64> value;
      CUSMITH_PTX_READ(CUSMITH_PTX_ANYWHERE, "{.reg .b128 v; ld", ".b128 v, [%2]; mov.b128 {%0, %1}, v;}",
                       : "=l"(value.low), "=l"(value.high) : "l"(address))
      return to_word(value);
    } else {
      return refuse_wide_cell();
    }
  }

  CUSMITH_FUNCTION static void store([[maybe_unused]] u128* cell, [[maybe_unused]] u128 value) {
    if constexpr (exists) {
      const auto parts = same_bits<two<u64>>(value);
      CUSMITH_PTX_WRITE(CUSMITH_PTX_ANYWHERE, "{.reg .b128 v; mov.b128 v, {%1, %2}; st", ".b128 [%0], v;}",
                        : : "l"(address), "l"(parts.low), "l"(parts.high))
    } else {
      refuse_wide_cell();
    }
  }

  CUSMITH_FUNCTION static u128 exchange([[maybe_unused]] u128* cell, [[maybe_unused]] u128 value) {
    if constexpr (exists) {
      auto parts = same_bits<two<u64>>(value);
      CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE, "{.reg .b128 v; mov.b128 v, {%0, %1}; atom",
                       ".exch.b128 v, [%2], v; mov.b128 {%0, %1}, v;}",
                       : "+l"(parts.low), "+l"(parts.high) : "l"(address))
      return to_word(parts);
    } else {
      return refuse_wide_cell();
    }
  }

  CUSMITH_FUNCTION static u128 compare_and_swap(
      [[maybe_unused]] u128* cell, [[maybe_unused]] u128 expected, [[maybe_unused]] u128 desired) {
    if constexpr (exists) {
      auto parts = same_bits<two<u64>>(expected);
      const auto next = same_bits<two<u64>>(desired);
      CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE,
                       "{.reg .b128 e, d; mov.b128 e, {%0, %1}; mov.b128 d, {%3, %4}; atom",
                       ".cas.b128 e, [%2], e, d; mov.b128 {%0, %1}, e;}",
                       : "+l"(parts.low), "+l"(parts.high) : "l"(address), "l"(next.low), "l"(next.high))
      return to_word(parts);
    } else {
      return refuse_wide_cell();
    }
  }
};
// clang-format on

}  // namespace cusmith::detail
