// Inputs on which reducers and their cells go wrong, each with its right value spelt out.
#include <cmath>

#include "known_fault.cuh"

namespace cusmith::testing {
namespace {

KNOWN_FAULT(signed_zeros, "an arg cell takes -0 for +0") {
  const float values[] = {-0.0F, 0.0F};
  auto* const greatest = on.cell<arg_max<float>>();
  together(2, [&](u32 i) { greatest->update(values[i], i); });
  CUSMITH_EXPECT(greatest->index() == 1);
  auto* const least = on.cell<arg_min<float>>();
  together(2, [&](u32 i) { least->update(values[1 - i], i); });
  CUSMITH_EXPECT(least->index() == 1);
}

KNOWN_FAULT(narrow_terms, "a sum of narrow floats stalls") {
  float* const cells = on.cell<float>();
  const auto sums = make_reducer<op::add>(cells, 6);
  aligned_buffer<__half, 2> row;
  row.fill(reinterpret<__half>(static_cast<unsigned short>(0x3800)));
  together(5000, [&](u32) {
    sums.update(0, reinterpret<__half>(static_cast<unsigned short>(0x3C00)));
    sums.update(1, reinterpret<__nv_bfloat16>(static_cast<unsigned short>(0x3F80)));
    sums.update(2, reinterpret<__nv_fp8_e4m3>(u8{0x38}));
    sums.update(3, reinterpret<__nv_fp8_e5m2>(u8{0x3C}));
    sums.update(4, row);
  });
  for (u32 k = 0; k < 6; ++k) CUSMITH_EXPECT(on.word(k) == as_word(k < 4 ? 5000.0F : 2500.0F));
}

KNOWN_FAULT(widened_terms, "a narrower term is rounded or flushed on its way into an exact sum") {
  auto* const cell = on.cell<exact_sum<float>>();
  alone([&] {
    cell->update(reinterpret<__half>(static_cast<unsigned short>(1)));
    cell->update(short{-3});
    cell->update(3.0F);
  });
  CUSMITH_EXPECT(cell->value() == 0x1p-24F);
  CUSMITH_EXPECT(detail::as_term<double>(reinterpret<float>(0x80000005U)) == as_word(-0x5p-149));
  CUSMITH_EXPECT(detail::as_term<double>(0.1F) == as_word(0x1.99999ap-4));
  CUSMITH_EXPECT(detail::as_term<double>(-INFINITY) == 0xFFF0000000000000);
  CUSMITH_EXPECT(detail::as_term<double>((1 << 24) + 1) == as_word(16777217.0));
}

KNOWN_FAULT(bounds, "a fixed-point sum overflows at its bound, or in silence beyond it") {
  const fixed_scale scale = fixed_scale::for_bound(1000);
  CUSMITH_EXPECT(scale.exponent() == -46 && fixed_scale::for_bound(1024).exponent() == -45);
  auto* const sums = on.cell<fixed_sum<float>>();
  together(100, [&](u32 i) {
    sums[0].update(i == 0 ? 1000.0F : 0x1p-47F, scale);
    sums[1].update(i == 0 ? -1024.0F : 1.0F, scale);
    sums[2].update(1000.0F, scale);
  });
  CUSMITH_EXPECT(sums[0].value(scale) == 1000);
  CUSMITH_EXPECT(as_word(sums[1].value(scale)) == 0xFF800000);
  CUSMITH_EXPECT((as_word(sums[2].value(scale)) & 0x7F800000) == 0x7F800000);
}

/// The block's threads take turns at `count` updates of one cell, through a block_reducer with
/// `bytes` of storage, or with one element for none.
template <class Op, class T>
cusmith_DEVICE T through_a_block(probe test, T old, T operand, u32 count, u32 bytes) {
  __shared__ aligned_buffer<u8, 1024> storage;
  T* const cell = bench(test.scratch).cell<T>(old);
  const auto target = make_reducer<Op>(cell, 1);
  const auto mine = bytes != 0 ? block_reducer(target, storage.data(), bytes)
                               : block_reducer(target, reinterpret_cast<T*>(storage.data()));
  mine.clear();
  for (u32 i = thread_in_block(); i < count; i += threads_in_block()) mine.update(0, operand);
  mine.flush();
  return atomic::load(cell);
}

struct false_identity : routine_defaults {
  static constexpr bool runs_on_host = false;

  cusmith_DEVICE static void run(probe test) {
    for (const u32 bytes : {0U, 16U, 1024U}) {
      const float2 product =
          through_a_block<op::mul>(test, float2{2, 1}, float2{INFINITY, 0}, 1, bytes);
      CUSMITH_EXPECT(product.x == INFINITY && product.y == INFINITY);
      using fp8 = __nv_fp8_e5m2;
      const fp8 narrow = through_a_block<op::mul>(test, reinterpret<fp8>(u8{0}),
                                                  reinterpret<fp8>(u8{0x7C}), 1, bytes);
      CUSMITH_EXPECT((as_word(narrow) & 0x7F) > 0x7C);
    }
  }
};
CUSMITH_ROUTINE_CASE("known fault: a block_reducer's identity isn't neutral", false_identity);

struct narrow_block_sum : routine_defaults {
  static constexpr bool runs_on_host = false;

  cusmith_DEVICE static void run(probe test) {
    for (const u32 bytes : {4U, 1024U}) {
      CUSMITH_EXPECT(
          float(through_a_block<op::add>(test, __half(0.0F), __half(1.0F), 5000, bytes)) == 5000);
      using bf16 = __nv_bfloat16;
      CUSMITH_EXPECT(float(through_a_block<op::add>(test, bf16(0.0F), bf16(1.0F), 5000, bytes)) ==
                     4992);
    }
  }
};
CUSMITH_ROUTINE_CASE("known fault: a block_reducer's sum of narrow floats stalls",
                     narrow_block_sum);

/// Three nested sets of lanes: those that skip the call, those that the cache takes, and those that
/// loop on global memory. Each waiting for its own set hangs an sm_90.
struct nested_waits : routine_defaults {
  static constexpr bool runs_on_host = false;

  cusmith_DEVICE static void run(probe test) {
    __shared__ aligned_buffer<u8, 32> storage;
    const bench on(test.scratch);
    float* const cells = on.cell<float>();
    together(64, [&](u32 i) { cells[i] = 1; });
    const block_reducer mine(make_reducer<op::mul>(cells, 64), storage.data(), 32);
    mine.clear();
    for (u32 turn = 0; turn < 200; ++turn) {
      const u32 drawn = (thread_in_block() + 1000 * (turn / 2)) * 0x9E3779B1U >> 20;
      if (drawn % 9 != 0) mine.update(drawn % 2 == 0 ? 5 : drawn / 2 % 64, -1.0F);
      detail::warp::sync();
    }
    mine.flush();
    together(64, [&](u32 i) { CUSMITH_EXPECT(on.word(i) == as_word(1.0F)); });
  }
};
CUSMITH_ROUTINE_CASE("known fault: a reducer hangs in a divergent warp", nested_waits);

/// Retries part a warp, so that several sets of its lanes are merging at once, in different turns.
/// A branch within the merge would mix them.
struct parted_warp : routine_defaults {
  static constexpr bool runs_on_host = false;

  cusmith_DEVICE static void run(probe test) {
    using fp8 = __nv_fp8_e4m3;
    constexpr u32 count = 24, calls = 2048;
    __shared__ aligned_buffer<fp8, 32> storage;
    __shared__ u32 greatest[count];
    const bench on(test.scratch);
    for (u32 round = 0; round < 200; ++round) {
      fp8* const cells = on.cell<fp8>();
      const auto for_each_row = [round](auto function) {
        for (u32 i = thread_in_block(); i < calls; i += threads_in_block()) {
          const u32 mixed = (i + round * calls) * 0x9E3779B1U;
          const u32 drawn = (mixed ^ mixed >> 15) * 0x85EBCA6BU >> 8;
          if (drawn % 4 != 0) function(i / 11 % (count - 1), drawn / 4 % 30 + i / 22);
        }
      };
      together(count, [](u32 i) { greatest[i] = 0; });
      for_each_row([](u32 index, u32 bits) {
        atomicMax(greatest + index, bits);
        atomicMax(greatest + index + 1, bits + 1);
      });
      const block_reducer mine(make_reducer<op::max>(cells, count), storage.data());
      mine.clear();
      for_each_row([&](u32 index, u32 bits) {
        aligned_buffer<fp8, 2> row;
        for (u32 k = 0; k < 2; ++k) row[k] = reinterpret<fp8>(static_cast<u8>(bits + k));
        mine.update(index, row);
      });
      mine.flush();
      together(count, [&](u32 i) { CUSMITH_EXPECT(as_word(cells[i]) == greatest[i]); });
    }
  }
};
CUSMITH_ROUTINE_CASE("known fault: a reducer mixes the lanes of a parted warp", parted_warp);

}  // namespace
}  // namespace cusmith::testing
