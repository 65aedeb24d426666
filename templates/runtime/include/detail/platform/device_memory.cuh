// The device's lowest layer: atomic load, store, exchange and compare-and-swap of whole words.
#pragma once

#include "ptx.cuh"
#include "words.cuh"

namespace cusmith::detail {

template <class Access>
CUSMITH_FUNCTION void fence() {
  if constexpr (is_same<typename Access::order, seq_cst_t>) {
    CUSMITH_PTX_SCOPE("fence.sc", ";", ::)
  } else if constexpr (!Access::relaxed) {  // CUDA 12.0 has no fence that only acquires or
                                            // releases.
    CUSMITH_PTX_SCOPE("fence.acq_rel", ";", ::)
  }
}

/// PTX has no seq_cst access: it is this fence, then an acquiring or releasing one.
template <class Access>
CUSMITH_FUNCTION void begin_access() {
  if constexpr (is_same<typename Access::order, seq_cst_t>) fence<Access>();
}

template <class Access, class Word>
CUSMITH_FUNCTION constexpr bool hardware_has() {
  if (sizeof(Word) < 16 || CUSMITH_HAS_WIDE_SYSTEM_ATOMICS) return true;
  return CUSMITH_HAS_WIDE_ATOMICS && !is_same<typename Access::scope, system_t>;
}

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
template <class Access, class Word>
CUSMITH_FUNCTION Word load_word(const Word* cell) {
  if constexpr (!hardware_has<Access, Word>()) {
    return refuse_wide_cell();
  } else if constexpr (sizeof(Word) == 16) {
    two<u64> value;
    CUSMITH_PTX_READ(CUSMITH_PTX_ANYWHERE, "{.reg .b128 v; ld", ".b128 v, [%2]; mov.b128 {%0, %1}, v;}",
                     : "=l"(value.low), "=l"(value.high) : "l"(address))
    return to_word(value);
  } else if constexpr (sizeof(Word) == 8) {
    u64 value;
    CUSMITH_PTX_READ(CUSMITH_PTX_ANYWHERE, "ld", ".b64 %0, [%1];", : "=l"(value) : "l"(address))
    return value;
  } else {
    u32 value;
    if constexpr (sizeof(Word) == 4) {
      CUSMITH_PTX_READ(CUSMITH_PTX_ANYWHERE, "ld", ".b32 %0, [%1];", : "=r"(value) : "l"(address))
    } else if constexpr (sizeof(Word) == 2) {
      CUSMITH_PTX_READ(CUSMITH_PTX_ANYWHERE, "ld", ".u16 %0, [%1];", : "=r"(value) : "l"(address))
    } else {
      CUSMITH_PTX_READ(CUSMITH_PTX_ANYWHERE, "ld", ".u8 %0, [%1];", : "=r"(value) : "l"(address))
    }
    return static_cast<Word>(value);
  }
}

template <class Access, class Word>
CUSMITH_FUNCTION void store_word([[maybe_unused]] Word* cell, [[maybe_unused]] Word value) {
  if constexpr (!hardware_has<Access, Word>()) {
    refuse_wide_cell();
  } else if constexpr (sizeof(Word) == 16) {
    const auto parts = same_bits<two<u64>>(value);
    CUSMITH_PTX_WRITE(CUSMITH_PTX_ANYWHERE, "{.reg .b128 v; mov.b128 v, {%1, %2}; st", ".b128 [%0], v;}",
                      : : "l"(address), "l"(parts.low), "l"(parts.high))
  } else if constexpr (sizeof(Word) == 8) {
    CUSMITH_PTX_WRITE(CUSMITH_PTX_ANYWHERE, "st", ".b64 [%0], %1;", : : "l"(address), "l"(value))
  } else if constexpr (sizeof(Word) == 4) {
    CUSMITH_PTX_WRITE(CUSMITH_PTX_ANYWHERE, "st", ".b32 [%0], %1;", : : "l"(address), "r"(value))
  } else if constexpr (sizeof(Word) == 2) {
    CUSMITH_PTX_WRITE(CUSMITH_PTX_ANYWHERE, "st", ".b16 [%0], %1;", : : "l"(address), "h"(value))
  } else {
    CUSMITH_PTX_WRITE(CUSMITH_PTX_ANYWHERE, "st", ".b8 [%0], %1;", : : "l"(address), "r"(u32{value}))
  }
}

/// For words of 4 bytes and more.
template <class Access, class Word>
CUSMITH_FUNCTION Word exchange_word(Word* cell, Word value) {
  if constexpr (!hardware_has<Access, Word>()) {
    return refuse_wide_cell();
  } else if constexpr (sizeof(Word) == 16) {
    auto parts = same_bits<two<u64>>(value);
    CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE, "{.reg .b128 v; mov.b128 v, {%0, %1}; atom",
                     ".exch.b128 v, [%2], v; mov.b128 {%0, %1}, v;}",
                     : "+l"(parts.low), "+l"(parts.high) : "l"(address))
    return to_word(parts);
  } else if constexpr (sizeof(Word) == 8) {
    CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE, "atom", ".exch.b64 %0, [%1], %0;", : "+l"(value) : "l"(address))
    return value;
  } else {
    CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE, "atom", ".exch.b32 %0, [%1], %0;", : "+r"(value) : "l"(address))
    return value;
  }
}

/// For words of 2 bytes and more; returns what the cell held. ptxas turns the 2-byte form into a
/// loop on the enclosing word, which compute-sanitizer knows to allow at an allocation's end.
template <class Access, class Word>
CUSMITH_FUNCTION Word compare_and_swap_word(Word* cell, Word expected, Word desired) {
  if constexpr (!hardware_has<Access, Word>()) {
    return refuse_wide_cell();
  } else if constexpr (sizeof(Word) == 16) {
    auto parts = same_bits<two<u64>>(expected);
    const auto next = same_bits<two<u64>>(desired);
    CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE,
                     "{.reg .b128 e, d; mov.b128 e, {%0, %1}; mov.b128 d, {%3, %4}; atom",
                     ".cas.b128 e, [%2], e, d; mov.b128 {%0, %1}, e;}",
                     : "+l"(parts.low), "+l"(parts.high) : "l"(address), "l"(next.low), "l"(next.high))
    return to_word(parts);
  } else {
    Word found;
    if constexpr (sizeof(Word) == 8) {
      CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE, "atom", ".cas.b64 %0, [%1], %2, %3;",
                       : "=l"(found) : "l"(address), "l"(expected), "l"(desired))
    } else if constexpr (sizeof(Word) == 4) {
      CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE, "atom", ".cas.b32 %0, [%1], %2, %3;",
                       : "=r"(found) : "l"(address), "r"(expected), "r"(desired))
    } else {
      CUSMITH_PTX_ATOM(CUSMITH_PTX_ANYWHERE, "atom", ".cas.b16 %0, [%1], %2, %3;",
                       : "=h"(found) : "l"(address), "h"(expected), "h"(desired))
    }
    return found;
  }
}

/// An instruction as a compare-and-swap loop, at a generic address.
template <class Instruction, class Access>
CUSMITH_FUNCTION u64 emulate_instruction(u64* cell, u64 operand) {
  u64 found;
  CUSMITH_PTX_GENERIC("ld.relaxed", ".b64 %0, [%1];", : "=l"(found) : "l"(address))
  for (;;) {
    const u64 seen = found;
    CUSMITH_PTX_ATOM(CUSMITH_PTX_GENERIC, "atom", ".cas.b64 %0, [%1], %2, %3;",
                     : "=l"(found) : "l"(address), "l"(seen), "l"(Instruction::result(seen, operand)))
    if (found == seen) return seen;
  }
}
// clang-format on

/// A read-modify-write instruction. `red` doesn't wait for memory, but it can't acquire.
template <class Instruction, class Access, class Word>
CUSMITH_FUNCTION Word modify_word(Word* cell, Word operand) {
  if constexpr (Instruction::loses_remote_updates) {
    if (!either(in_global(cell), in_shared(cell))) {
      return emulate_instruction<Instruction, Access>(cell, operand);
    }
  }
  if constexpr (Access::fetches || Access::acquires) {
    return Instruction::template atom<Access>(cell, operand);
  } else {
    Instruction::template red<Access>(cell, operand);
    return 0;
  }
}

}  // namespace cusmith::detail
