// Sums with limbs of 64 bits for all of a float's places, which lose nothing whatever the terms:
// in scratch, where blocks meet, and in a thread's local memory, for the rare hard case.
#pragma once

#include "../../../platform/instructions/add_u64.cuh"
#include "../../../platform/instructions/or_b64.cuh"
#include "limb_table.cuh"

namespace cusmith::detail::scattering {

template <class Float>
inline constexpr int all_limbs = (term<Float>::places + term<Float>::precision + 31) / 32 + 1;

/// Moves the `count` limbs that `limb(i)` gives to the place `base`, and calls `add(k, digit)` with
/// a digit of 32 bits for each limb `k` of a superaccumulator that they reach.
template <class Limb, class Add>
CUSMITH_DEVICE void for_each_digit(Limb limb, int count, int base, Add add) {
  amount carry = 0;
  amount shifted = 0;
  CUSMITH_NO_UNROLL
  for (int i = 0; i < count || carry != 0 || shifted != 0; ++i) {
    amount digit = carry + (i < count ? limb(i) : 0);
    carry = carry_out(digit);
    digit = shifted_up(digit, base % 32) + shifted;
    shifted = carry_out(digit);
    if (digit != 0) add(base / 32 + i, digit);
  }
}

/// `round_sum` to a `Float`, for limbs of terms that may be wider. Those are rounded to odd first,
/// which loses nothing that the second rounding needs.
template <class Float, class Term, class Limb>
CUSMITH_DEVICE typename Float::bits round_terms(Limb limb, int count, int base, u32 marks,
                                                typename Float::bits old) {
  const u32 seen = marks & both_infinities;
  if constexpr (is_same<Float, Term>) {
    return round_sum<Float>(limb, count, base, seen, old);
  } else {
    return Float::narrow(
        round_sum<Term, rounding::to_odd>(limb, count, base, seen, Float::widen(old)));
  }
}

/// A cell of a `totals_table`: a plane for each limb, and one for the marks.
template <class Float>
struct shared_sum {
  static constexpr int limbs = all_limbs<Float>;

  CUSMITH_DEVICE u64* word(int k) const { return totals->word<u64>(cell, static_cast<u32>(k)); }

  /// A call adds one digit to a limb, so a limb has room for 2^30 calls.
  template <class Limb>
  CUSMITH_DEVICE void add(Limb limb, int count, int base, u32 marks) const {
    for_each_digit(limb, count, base, [this](int k, amount digit) {
      native<add_u64>(word(k), static_cast<u64>(digit), on_device{});
    });
    native<or_b64>(word(limbs), marks, on_device{});
  }

  /// Adds a finite f64 that is a multiple of the least subnormal of `Float`.
  CUSMITH_DEVICE void add(u64 number) const {
    const term<f64> wide(number);
    const int place = wide.digits != 0 ? wide.place - term<f64>::point + term<Float>::point : 0;
    add([&](int) { return wide.digits >> larger(-place, 0); }, 1, larger(place, 0), touched);
  }

  CUSMITH_DEVICE u32 marks() const { return static_cast<u32>(*word(limbs)); }

  template <class Result>
  CUSMITH_DEVICE typename Result::bits rounded_with(typename Result::bits old) const {
    // One pass with all its loads in flight finds the few limbs that matter.
    span used;
    CUSMITH_UNROLL
    for (int k = 0; k < limbs; ++k) {
      if (*word(k) != 0) used.include(k);
    }
    if (used.empty()) used.include(0);
    const auto limb = [&](int i) { return static_cast<amount>(*word(used.lowest + i)); };
    return round_terms<Result, Float>(limb, used.highest - used.lowest + 1, 32 * used.lowest,
                                      marks(), old);
  }

  const totals_table* totals;
  u32 cell;
};

template <class Float>
class local_sum {
  using bits = typename Float::bits;
  using format = term<Float>;
  static constexpr int count = all_limbs<Float>;

 public:
  /// The limbs start as zeros. As a member, they would draw the others into local memory too.
  CUSMITH_DEVICE explicit local_sum(amount (&limbs)[count]) : limbs_(limbs) {}

  CUSMITH_DEVICE void add(bits value) {
    const format next(value);
    if (next.place == format::places) {
      marks_ |= format::special_of(value);
      return;
    }
    const auto added = next.at(next.place);
    CUSMITH_UNROLL
    for (int k = 0; k < format::parts; ++k) limbs_[next.place / 32 + k] += added.each[k];
    if (++terms_ % terms_between_carries != 0) return;
    CUSMITH_NO_UNROLL
    for (int k = 0; k + 1 < count; ++k) limbs_[k + 1] += carry_out(limbs_[k]);
  }

  template <class Limb>
  CUSMITH_DEVICE void add(Limb limb, int limbs, int base, u32 marks) {
    for_each_digit(limb, limbs, base, [this](int k, amount digit) { limbs_[k] += digit; });
    marks_ |= marks;
  }

  /// Rounds into `element`; or if that is null, adds to `total`.
  template <class Result>
  CUSMITH_DEVICE void store(typename Result::bits* element, shared_sum<Float> total) const {
    const auto limb = [this](int k) { return limbs_[k]; };
    if (element == nullptr) return total.add(limb, count, 0, marks_ | touched);
    *element = round_terms<Result, Float>(limb, count, 0, marks_, *element);
  }

 private:
  /// An amount is below 2^55, and a limb must stay below 2^62.
  static constexpr u32 terms_between_carries = 64;

  amount (&limbs_)[count];
  u32 marks_ = 0;
  u32 terms_ = 0;
};

}  // namespace cusmith::detail::scattering
