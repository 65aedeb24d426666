// Sequentially consistent atomics on 16 bytes, for GCC and clang. Their built-ins would need
// libatomic, and may load by a compare-and-swap, which faults on a constant.
#pragma once

#include "words.cuh"

namespace cusmith::detail {

#if defined(__x86_64__)

inline u128 compare_and_swap_wide(u128* cell, u128 expected, u128 desired) {
  auto found = same_bits<two<u64>>(expected);
  const auto next = same_bits<two<u64>>(desired);
  asm volatile("lock cmpxchg16b %0"
               : "+m"(*cell), "+a"(found.low), "+d"(found.high)
               : "b"(next.low), "c"(next.high)
               : "cc", "memory");
  return to_word(found);
}

/// Intel and AMD promise that an aligned 16-byte load is atomic on every processor with AVX.
inline u128 load_wide(const u128* cell) {
  if (!__builtin_cpu_supports("avx")) return compare_and_swap_wide(const_cast<u128*>(cell), {}, {});
  u128 value;
  asm volatile("movdqa %1, %%xmm0\n\tmovdqa %%xmm0, %0"
               : "=m"(value)
               : "m"(*cell)
               : "xmm0", "memory");
  return value;
}

#else

inline u128 compare_and_swap_wide(u128* cell, u128 expected, u128 desired) {
  return __sync_val_compare_and_swap(cell, expected, desired);
}

#if defined(__aarch64__) && defined(__linux__)

/// Arm's LSE2 makes a load of an aligned pair atomic. Linux lets programs read this register.
inline bool loads_pairs_atomically() {
  static const bool has_lse2 = [] {
    u64 features;
    asm volatile("mrs %0, S3_0_C0_C7_2" : "=r"(features));  // ID_AA64MMFR2_EL1
    return (features >> 32 & 0xF) != 0;
  }();
  return has_lse2;
}

/// Has the kernel add zero to the cell, by FUTEX_WAKE_OP. Where a program would fault, it says so.
inline bool is_writable(const void* cell) {
  constexpr long futex = 98, private_wake_op = 128 | 5, add_zero = 1 << 28, bad_address = -14;
  long result;
  asm volatile(
      "mov x0, %1\n\tmov x1, %2\n\tmov x2, xzr\n\tmov x3, xzr\n\tmov x4, %3\n\tmov x5, %4\n\t"
      "mov x8, %5\n\tsvc 0\n\tmov %0, x0"
      : "=r"(result)
      : "r"(&result), "r"(private_wake_op), "r"(cell), "r"(add_zero), "r"(futex)
      : "x0", "x1", "x2", "x3", "x4", "x5", "x8", "memory");
  return result != bad_address;
}

/// Without LSE2 only a write makes the load atomic; but a constant needs no atomic load.
inline u128 load_wide(const u128* cell) {
  if (!loads_pairs_atomically() && is_writable(cell)) {
    return compare_and_swap_wide(const_cast<u128*>(cell), 0, 0);
  }
  two<u64> value;
  asm volatile("dmb ish\n\tldp %0, %1, %2\n\tdmb ishld"
               : "=r"(value.low), "=r"(value.high)
               : "Q"(*cell)
               : "memory");
  return to_word(value);
}

#else

inline u128 load_wide(const u128* cell) {
  return compare_and_swap_wide(const_cast<u128*>(cell), 0, 0);
}

#endif
#endif

template <class Access>
struct word_memory<u128, Access> {
  static u128 load(const u128* cell) { return load_wide(cell); }
  static u128 compare_and_swap(u128* cell, u128 expected, u128 desired) {
    return compare_and_swap_wide(cell, expected, desired);
  }
};

}  // namespace cusmith::detail
