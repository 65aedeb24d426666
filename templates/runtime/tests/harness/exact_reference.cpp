#include "exact_reference.hpp"

#include <algorithm>
#include <cmath>

namespace cusmith::testing {
namespace {

/// A natural number in base 256, the lowest digit first.
using natural = std::vector<unsigned char>;

void add_at(natural& sum, std::uint64_t number, int place) {
  bits carry = bits{number} << place % 8;
  for (std::size_t i = place / 8; carry != 0; ++i, carry >>= 8) {
    carry += sum.at(i);
    sum[i] = static_cast<unsigned char>(carry);
  }
}

void subtract(natural& larger, const natural& smaller) {
  int borrow = 0;
  for (std::size_t i = 0; i < larger.size(); ++i) {
    const int digit = larger[i] - smaller[i] - borrow;
    borrow = digit < 0 ? 1 : 0;
    larger[i] = static_cast<unsigned char>(digit);
  }
}

int top_exponent(const format& type) { return (1 << type.exponent_bits) - 1; }
bits sign_of(const format& type) { return bits{1} << (type.width - 1); }
bits infinity_of(const format& type) { return bits(top_exponent(type)) << type.mantissa_bits; }

/// `number` counts least subnormals.
bits nearest_float(const format& type, const natural& number) {
  const auto bit = [&](int place) {
    return place >= 0 && (number[place / 8] >> place % 8 & 1) != 0;
  };
  int top = static_cast<int>(number.size()) - 1;
  while (top > 0 && number[top] == 0) --top;
  for (top = 8 * top + 7; top > 0 && !bit(top);) --top;
  const int last = std::max(top - type.mantissa_bits, 0);
  bits digits = 0;
  for (int place = top; place >= last; --place) digits = 2 * digits + (bit(place) ? 1 : 0);
  bool above_half = false;
  for (int place = last - 2; place >= 0 && !above_half; --place) above_half = bit(place);
  if (bit(last - 1) && (above_half || digits % 2 != 0)) ++digits;
  return std::min((bits(last) << type.mantissa_bits) + digits, infinity_of(type));
}

std::uint64_t to_nearest_even(std::uint64_t digits, int dropped) {
  if (dropped > 60) return 0;
  const std::uint64_t unit = std::uint64_t{1} << dropped;
  const std::uint64_t twice_rest = digits % unit * 2;
  const bool up = twice_rest > unit || (twice_rest == unit && digits / unit % 2 != 0);
  return digits / unit + (up ? 1 : 0);
}

}  // namespace

bits exactly_rounded_sum(const format& type, const std::vector<bits>& terms, int unit) {
  const std::uint64_t one = std::uint64_t{1} << type.mantissa_bits;
  const int unit_place = unit + top_exponent(type) / 2 - 1 + type.mantissa_bits;
  const bool in_units = unit != -2000;
  natural sums[2] = {natural(top_exponent(type) / 8 + 20), natural(top_exponent(type) / 8 + 20)};
  bool infinite[2] = {};
  for (const bits term : terms) {
    const int side = (term & sign_of(type)) != 0 ? 1 : 0;
    const auto size = static_cast<std::uint64_t>(term & (sign_of(type) - 1));
    const int exponent = static_cast<int>(size / one);
    const int place = std::max(exponent, 1) - 1;
    const std::uint64_t digits = size % one + (exponent != 0 ? one : 0);
    if (size > infinity_of(type)) {
      infinite[0] = infinite[1] = true;
    } else if (size == infinity_of(type) ||
               (in_units && place + type.mantissa_bits >= std::max(unit_place, 0) + 56)) {
      infinite[side] = true;
    } else if (in_units && place < unit_place) {
      add_at(sums[side], to_nearest_even(digits, unit_place - place), unit_place);
    } else {
      add_at(sums[side], digits, place);
    }
  }
  if (infinite[0] && infinite[1]) return sign_of(type) - 1;
  if (infinite[0] || infinite[1]) return infinity_of(type) | (infinite[1] ? sign_of(type) : 0);
  const bool negative = std::lexicographical_compare(sums[0].rbegin(), sums[0].rend(),
                                                     sums[1].rbegin(), sums[1].rend());
  if (negative) std::swap(sums[0], sums[1]);
  subtract(sums[0], sums[1]);
  return nearest_float(type, sums[0]) | (negative ? sign_of(type) : 0);
}

std::vector<bits> some_terms(const format& type, terms_kind kind, std::size_t count,
                             random_bits& random) {
  const bits one = bits{1} << type.mantissa_bits;
  const auto sign = [&] { return random() % 2 == 0 ? 0 : sign_of(type); };
  const auto any_size = [&] { return random() % infinity_of(type); };
  const std::vector<bits> edges =
      kind == terms_kind::edges ? edge_values(type) : std::vector<bits>{};
  const bits heap = type.encode(std::ldexp(1, static_cast<int>(random() % 10))) - 1 + sign();
  std::vector<bits> terms;
  if (kind == terms_kind::tie) {
    const bits large = (type.mantissa_bits + 4) * one +
                       random() % (infinity_of(type) - (type.mantissa_bits + 4) * one);
    const bits half_its_last_place = large / one * one - (type.mantissa_bits + 1) * one;
    terms = {large | sign(), half_its_last_place | sign(), random() % 2 | sign()};
  }
  while (terms.size() < count) {
    switch (kind) {
      case terms_kind::ordinary:
        terms.push_back(type.encode(std::normal_distribution<>()(random)));
        break;
      case terms_kind::small_integers:
        terms.push_back(type.encode(static_cast<double>(random() % 3)) | sign());
        break;
      case terms_kind::heaped:
        terms.push_back(heap);
        break;
      case terms_kind::whole_range:
        terms.push_back(any_size() | sign());
        break;
      case terms_kind::subnormal:
        terms.push_back(random() % (2 * one) | sign());
        break;
      case terms_kind::edges:
        terms.push_back(edges[random() % edges.size()]);
        break;
      default:
        const bits size = kind == terms_kind::overflow_that_cancels
                              ? infinity_of(type) - 1 - random() % 3
                              : any_size();
        const bool has_partner = terms.size() + 1 < count;
        terms.push_back(has_partner || kind == terms_kind::overflow_that_cancels ? size : sign());
        if (has_partner) terms.push_back(size | sign_of(type));
    }
  }
  terms.resize(count);
  std::shuffle(terms.begin(), terms.end(), random);
  return terms;
}

}  // namespace cusmith::testing
