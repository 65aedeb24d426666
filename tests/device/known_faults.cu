// Faults that users have met in other libraries, each with its right value spelt out.
#include <cstdint>

#include "known_fault.cuh"

namespace cusmith::testing {
namespace {

KNOWN_FAULT(float_order, "floats compared as integers") {
  float* cell = on.cell<float>(-1.0F);
  together(512, [&](u32 i) { atomic::max(cell, static_cast<float>(i)); });
  CUSMITH_EXPECT(on.word() == as_word(511.0F));
  cell = on.cell<float>(0xFF7FFFFF);
  alone([&] { atomic::max(cell, -0.0F); });
  CUSMITH_EXPECT(on.word() == 0x80000000);
}

KNOWN_FAULT(nan_order, "the NaN rule depends on the order of threads") {
  const float nan = reinterpret<float>(0x7FC00000);
  for (int nan_first = 0; nan_first < 2; ++nan_first) {
    float* const cells = on.cell<float>();
    alone([&] {
      for (int k = 0; k < 2; ++k) {
        atomic::max(cells, k == nan_first ? 2.0F : nan);
        atomic::fmax(cells + 1, k == nan_first ? 2.0F : nan);
      }
    });
    CUSMITH_EXPECT((on.word() & 0x7FFFFFFF) > 0x7F800000 && on.word(1) == as_word(2.0F));
  }
}

KNOWN_FAULT(value_comparison, "a retry loop compares values") {
  float* cell = on.cell<float>(0x7FC00000);
  together(64, [&](u32) { atomic::mul(cell, 2.0F); });
  CUSMITH_EXPECT((on.word() & 0x7FFFFFFF) > 0x7F800000);
  cell = on.cell<float>(0x80000000);
  alone([&] {
    float expected = 0.0F;
    CUSMITH_EXPECT(!atomic::compare_exchange(cell, expected, 1.0F) &&
                   as_word(expected) == 0x80000000);
  });
  CUSMITH_EXPECT(on.word() == 0x80000000);
}

KNOWN_FAULT(truncation, "a half's operand is truncated") {
  __half* const cell = on.cell<__half>();
  alone([&] { atomic::max(cell, 42.0F); });
  CUSMITH_EXPECT(on.word() == 0x5140);
}

KNOWN_FAULT(spellings, "a 64-bit spelling is missing") {
  u8* const cells = on.cell<u8>();
  together(1024, [&](u32) {
    atomic::add(reinterpret_cast<long*>(cells), -1);
    atomic::add(reinterpret_cast<long long*>(cells) + 1, -1);
    atomic::add(reinterpret_cast<std::int64_t*>(cells) + 2, -1);
  });
  for (u32 k = 0; k < 3; ++k)
    CUSMITH_EXPECT(on.word(2 * k) == 0xFFFFFC00 && on.word(2 * k + 1) == ~0U);
}

template <class T>
cusmith_FUNCTION void wrap_at_three(probe test, bench on) {
  T* const cell = on.cell<T>();
  alone([&] {
    for (int k = 0; k < 5; ++k) CUSMITH_EXPECT(atomic::fetch_inc(cell, 3) == T(k % 4));
    for (int start = 0; start <= 7; start += 7) {
      atomic::store(cell, T(start));
      atomic::dec(cell, 3);
      CUSMITH_EXPECT(atomic::load(cell) == 3);
    }
  });
}

KNOWN_FAULT(wrapping, "the wrap rule differs by width") {
  wrap_at_three<u8>(test, on);
  wrap_at_three<short>(test, on);
  wrap_at_three<u32>(test, on);
  wrap_at_three<unsigned long>(test, on);
}

KNOWN_FAULT(neighbours, "neighbours are overwritten, or a sign or carry leaks") {
  u8* const bytes = on.cell<u8>(0xDDCCBBAA);
  alone([&] { atomic::compare_and_swap(bytes, 0xAA, 0xFF); });
  CUSMITH_EXPECT(on.word() == 0xDDCCBBFF);
  auto* const cells = on.cell<signed char>(0x44330011);
  alone([&] { atomic::add(cells + 1, -1); });
  CUSMITH_EXPECT(on.word() == 0x4433FF11);
  alone([&] { atomic::add(cells + 1, 1); });
  CUSMITH_EXPECT(on.word() == 0x44330011);
}

KNOWN_FAULT(saturation, "there is no saturating add") {
  u8* const cells = on.cell<u8>();
  together(6, [&](u32) {
    atomic::add_sat(cells, 50);
    atomic::add(cells + 1, 50);
  });
  CUSMITH_EXPECT(on.word() == (44 << 8 | 255));
}

KNOWN_FAULT(high_word, "the high word is lost") {
  const auto expect_sum = [&] {
    CUSMITH_EXPECT(on.word(0) == 0xFFFFFC00 && on.word(1) == ~0U && on.word(2) == 0x3FF &&
                   on.word(3) == 0);
  };
  auto* cell = on.cell<unsigned __int128>();
  together(1024, [&](u32) { make_reducer<op::add>(cell, 1).update(0, ~0ULL); });
  expect_sum();
#if !cusmith_SM || cusmith_HAS_WIDE_ATOMICS
  cell = on.cell<unsigned __int128>();
  together(1024, [&](u32) { atomic::add(cell, ~0ULL); });
  expect_sum();
#endif
}

KNOWN_FAULT(subnormals, "subnormals are flushed") {
  float* const cell = on.cell<float>();
  alone([&] { atomic::add(cell, reinterpret<float>(0x00010000)); });
  CUSMITH_EXPECT(on.word() == 0x00010000);
}

KNOWN_FAULT(complex_value, "a complex number isn't one value") {
  float2* const cell = on.cell<float2>(1.0F);
  together(4, [&](u32) { atomic::mul(cell, float2{1, 1}); });
  CUSMITH_EXPECT(on.word() == as_word(-4.0F) && on.word(1) == 0);
}

KNOWN_FAULT(paired_halves, "a paired half add leaves the array") {
  __half* const cells = on.cell<__half>(0x7C01);
  together(3, [&](u32 i) { make_reducer<op::add>(cells + 1, 3).update(i, 1.0F); });
  CUSMITH_EXPECT(on.word() == 0x3C007C01 && on.word(1) == 0x3C003C00 && on.word(2) == 0);
}

template <class T>
cusmith_FUNCTION void add_row_of_four(probe test, bench on) {
  for (u32 offset = 0; offset < 4; ++offset) {
    T* const cells = on.cell<T>() + offset;
    alone([&] {
      aligned_buffer<T, 4> row;
      for (int k = 0; k < 4; ++k) {
        cells[k] = T(10.0F * float(k + 1));
        row[k] = T(float(k + 1));
      }
      make_reducer<op::add>(cells, 4).update(0, row);
    });
    for (int k = 0; k < 4; ++k)
      CUSMITH_EXPECT(float(atomic::load(cells + k)) == 11.0F * float(k + 1));
  }
}

KNOWN_FAULT(vectors, "a vector add assumes alignment, or global memory") {
  add_row_of_four<__half>(test, on);
  add_row_of_four<float>(test, on);
}

KNOWN_FAULT(sum_order, "a sum depends on its order") {
  const float terms[] = {1, -1, 0x1p-60F};
  for (int order = 0; order < 6; ++order) {
    auto* const sum = on.cell<exact_sum<float>>();
    alone([&] {
      for (int k = 0; k < 3; ++k) sum->update(terms[(order + k * (1 + order / 3)) % 3]);
    });
    CUSMITH_EXPECT(as_word(sum->value()) == 0x21800000);
  }
}

KNOWN_FAULT(ties, "ties are unstable") {
  const float values[] = {3, -2, -2, 7};
  auto* const least = on.cell<arg_min<float>>();
  together(4, [&](u32 i) { least->update(values[3 - i], 3 - i); });
  CUSMITH_EXPECT(least->value() == -2 && least->index() == 1);
}

KNOWN_FAULT(packed_writes, "packed elements overrun or tear") {
  static_assert(sizeof(aligned_buffer<i4, 64>) == 32);
  auto& signed_nibbles = *on.cell<aligned_buffer<i4, 64>>();
  alone([&] { signed_nibbles[63] = i4(-1); });
  CUSMITH_EXPECT(on.word(7) == 0xF0000000 && on.word(8) == 0 && signed_nibbles[63] == -1);
  auto& nibbles = *on.cell<aligned_buffer<u4, 8>>();
  together(8, [&](u32 i) { nibbles[i] = u4(int(i)); });
  CUSMITH_EXPECT(on.word() == 0x76543210);
}

KNOWN_FAULT(destination_alignment, "only the source's alignment is checked") {
  u8* const bytes = on.cell<u8>();
  together(92, [&](u32 i) { bytes[i] = marker(i); });
  alone([&] { copy(bytes + 92, bytes, 46 * sizeof(__nv_bfloat16)); });
  together(256, [&](u32 i) { CUSMITH_EXPECT(bytes[i] == (i < 184 ? marker(i % 92) : 0)); });
}

}  // namespace
}  // namespace cusmith::testing
