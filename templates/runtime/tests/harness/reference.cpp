#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include "pointee.hpp"

namespace cusmith::testing {
namespace {

using binary = std::function<bits(bits, bits)>;

template <class Value>
Value look_up(const std::map<std::string, Value>& table, const std::string& name) {
  const auto found = table.find(name);
  if (found == table.end()) throw std::invalid_argument("the reference doesn't know " + name);
  return found->second;
}

__int128_t sign_extended(const format& type, bits a) {
  return static_cast<__int128_t>(a << (128 - type.width)) >> (128 - type.width);
}

bits saturating_sum(const format& type, bits a, bits b) {
  if (!type.is_signed) return b > type.ones() - a ? type.ones() : a + b;
  const auto most = static_cast<__int128_t>(type.ones() >> 1);
  const __int128_t x = sign_extended(type, a);
  const __int128_t y = sign_extended(type, b);
  if (y > 0 && x > most - y) return most;
  if (y < 0 && x < -most - 1 - y) return -most - 1;
  return a + b;
}

binary on_integers(const format& type, const std::string& name) {
  const auto less = [type](bits a, bits b) { return is_less(type, a, b); };
  const std::map<std::string, binary> table = {
      {"add", [](bits a, bits b) { return a + b; }},
      {"sub", [](bits a, bits b) { return a - b; }},
      {"mul", [](bits a, bits b) { return a * b; }},
      {"add_sat", [type](bits a, bits b) { return saturating_sum(type, a, b); }},
      {"min", [less](bits a, bits b) { return std::min(a, b, less); }},
      {"max", [less](bits a, bits b) { return std::max(a, b, less); }},
      {"and", [](bits a, bits b) { return a & b; }},
      {"or", [](bits a, bits b) { return a | b; }},
      {"xor", [](bits a, bits b) { return a ^ b; }},
      {"not", [](bits a, bits) { return ~a; }},
      {"logical_and", [](bits a, bits b) { return bits{a != 0 && b != 0}; }},
      {"logical_or", [](bits a, bits b) { return bits{a != 0 || b != 0}; }},
      {"logical_xor", [](bits a, bits b) { return bits{(a == 0) != (b == 0)}; }},
      {"logical_not", [](bits a, bits) { return bits{a == 0}; }},
      {"set_bit", [](bits a, bits b) { return a | bits{1} << b; }},
      {"clear_bit", [](bits a, bits b) { return a & ~(bits{1} << b); }},
      {"inc", [less](bits a, bits b) { return less(a, b) ? a + 1 : 0; }},
      {"dec", [less](bits a, bits b) { return a == 0 || less(b, a) ? b : a - 1; }},
  };
  return look_up(table, type.kind == format::boolean && name == "add" ? "or" : name);
}

/// On one part. A double has over twice the precision of the others, so rounding twice is harmless.
binary on_floats(const format& type, const std::string& name) {
  const auto arithmetic = [type](auto function) -> binary {
    return [=](bits a, bits b) { return type.encode(function(type.decode(a), type.decode(b))); };
  };
  const auto extreme = [type](bool wants_least, bool nan_wins) -> binary {
    return [=](bits a, bits b) {
      if (std::isnan(type.decode(a))) return nan_wins ? a : b;
      if (std::isnan(type.decode(b))) return nan_wins ? b : a;
      return is_less(type, a, b) == wants_least ? a : b;
    };
  };
  const auto size = [type](bits a) { return a % (bits{1} << (type.part_width() - 1)); };
  const std::map<std::string, binary> table = {
      {"add", arithmetic(std::plus<>())},
      {"add_ftz", arithmetic(std::plus<>())},
      {"sub", arithmetic(std::minus<>())},
      {"mul", arithmetic(std::multiplies<>())},
      {"min", extreme(true, true)},
      {"max", extreme(false, true)},
      {"fmin", extreme(true, false)},
      {"fmax", extreme(false, false)},
      {"absmax", [=](bits a, bits b) { return extreme(false, true)(size(a), size(b)); }},
  };
  return look_up(table, name);
}

binary on_parts(const format& type, const std::string& name) {
  binary each = on_floats(type, name);
  if (type.kind == format::complex && name == "mul") {
    return [type, mul = each, add = on_floats(type, "add"), sub = on_floats(type, "sub")](bits x,
                                                                                          bits y) {
      const bits a = type.part(x, 0), b = type.part(x, 1), c = type.part(y, 0), d = type.part(y, 1);
      return type.join(sub(mul(a, c), mul(b, d)), add(mul(a, d), mul(b, c)));
    };
  }
  return [type, each](bits a, bits b) {
    return type.from_parts([&](int i) { return each(type.part(a, i), type.part(b, i)); });
  };
}

bool only_moves_bits(const test_case& subject) {
  static const std::set<std::string> names = {"load", "exchange", "compare_and_swap", "flip"};
  return subject.expression == nullptr && names.count(subject.operation) != 0;
}

}  // namespace

bits format::part(bits cell, int index) const {
  return cell >> (index * part_width()) & ((bits{1} << part_width()) - 1);
}

bits format::from_parts(const std::function<bits(int)>& part_at) const {
  bits cell = 0;
  for (int i = 0; i < parts(); ++i) cell |= part_at(i) << (i * part_width());
  return cell;
}

bits format::join(bits even, bits odd) const {
  return from_parts([=](int i) { return i % 2 == 0 ? even : odd; });
}

double format::decode(bits part) const {
  const int top = (1 << exponent_bits) - 1;
  const int exponent = static_cast<int>(part >> mantissa_bits) & top;
  const std::uint64_t all = (std::uint64_t{1} << mantissa_bits) - 1;
  const std::uint64_t mantissa = static_cast<std::uint64_t>(part) & all;
  double size = std::ldexp(static_cast<double>(exponent == 0 ? mantissa : mantissa + all + 1),
                           std::max(exponent, 1) - top / 2 - mantissa_bits);
  if (exponent == top && exponent_bits != 4) size = mantissa == 0 ? INFINITY : NAN;
  if (exponent == top && mantissa == all) size = NAN;  // e4m3 has only this NaN, and no infinity.
  return part >> (part_width() - 1) != 0 ? -size : size;
}

bits format::encode(double number) const {
  const bits sign = bits{1} << (part_width() - 1);
  if (std::isnan(number)) return sign - 1;
  const int top = (1 << exponent_bits) - 1;
  bits limit = bits(top) << mantissa_bits;
  if (part_width() == 8) limit = exponent_bits == 4 ? 0x7E : 0x7B;  // fp8 saturates.
  bits size = number == 0 ? 0 : limit;
  if (number != 0 && std::isfinite(number)) {
    const int least = 1 - top / 2;
    const int exponent = std::max(std::ilogb(number), least);
    const double units = std::nearbyint(std::ldexp(std::fabs(number), mantissa_bits - exponent));
    size = std::min((bits(exponent - least) << mantissa_bits) + std::uint64_t(units), limit);
  }
  return std::signbit(number) ? sign | size : size;
}

format format_of(const test_case& subject) {
  static const std::map<std::string, format> named = {
      {"bool", {format::boolean, 8}},
      {"f8e4m3", {format::floating, 8, true, 4, 3}},
      {"f8e5m2", {format::floating, 8, true, 5, 2}},
      {"f16", {format::floating, 16, true, 5, 10}},
      {"bf16", {format::floating, 16, true, 8, 7}},
      {"f32", {format::floating, 32, true, 8, 23}},
      {"f64", {format::floating, 64, true, 11, 52}},
      {"f16x2", {format::pair, 32, true, 5, 10}},
      {"bf16x2", {format::pair, 32, true, 8, 7}},
      {"f32x3", {format::vector, 96, true, 8, 23}},
      {"f32x4", {format::vector, 128, true, 8, 23}},
      {"pointer", {format::pointer, 64}},
      {"c64", {format::complex, 64, true, 8, 23}},
      {"c128", {format::complex, 128, true, 11, 52}},
  };
  const std::string name = subject.type;
  if (name.empty()) return {format::opaque, static_cast<int>(subject.cell_size) * 8};
  if (name[0] != 'i' && name[0] != 'u') return look_up(named, name);
  return {format::integer, std::stoi(name.substr(1)), name[0] == 'i'};
}

bool is_less(const format& type, bits a, bits b) {
  if (!type.has_floats()) {
    return type.is_signed ? sign_extended(type, a) < sign_extended(type, b) : a < b;
  }
  const double x = type.decode(a);
  const double y = type.decode(b);
  return x < y || (x == y && std::signbit(x) && !std::signbit(y));
}

effect effect_of(const test_case& subject) {
  const std::string name = subject.operation;
  if (subject.expression != nullptr) {
    return [expression = subject.expression](bits old, const step& call) {
      return to_bits(expression(to_value(old), call.a));
    };
  }
  if (name == "load") return [](bits old, const step&) { return old; };
  if (name == "exchange") return [](bits, const step& call) { return to_bits(call.a); };
  if (name == "flip") return [](bits old, const step& call) { return old ^ to_bits(call.a); };
  if (name == "compare_and_swap") {
    return
        [](bits old, const step& call) { return old == to_bits(call.b) ? to_bits(call.a) : old; };
  }
  const format type = format_of(subject);
  const binary compute = type.has_floats() ? on_parts(type, name) : on_integers(type, name);
  const bits kept = type.kind == format::boolean ? 1 : type.ones();
  const bits unit = type.kind == format::pointer ? sizeof(pointee) : 1;
  return [=](bits old, const step& call) { return compute(old, to_bits(call.a) * unit) & kept; };
}

bool is_flushed_sum(const test_case& subject, bits old, bits operand, bits stored) {
  if (subject.expression != nullptr || std::string(subject.operation) != "add_ftz") return false;
  const format type = format_of(subject);
  const binary add = on_floats(type, "add");
  const auto flushed = [&](bits part) {
    const double number = type.decode(part);
    const bool subnormal = std::fabs(number) < type.decode(bits{1} << type.mantissa_bits);
    return subnormal ? type.encode(std::copysign(0.0, number)) : part;
  };
  const auto canonical = canonical_for(subject);
  for (int i = 0; i < type.parts(); ++i) {
    const bits a = type.part(old, i), b = type.part(operand, i);
    const bits found = type.part(canonical(stored), i);
    if (found != add(a, b) && found != flushed(add(flushed(a), flushed(b)))) return false;
  }
  return true;
}

std::vector<bits> indivisible_pieces(const test_case& subject) {
  const format type = format_of(subject);
  if (type.kind != format::vector || only_moves_bits(subject) || subject.expression != nullptr) {
    return {type.ones()};
  }
  std::vector<bits> masks(type.parts());
  for (int i = 0; i < type.parts(); ++i) masks[i] = type.part(~bits{0}, 0) << i * type.part_width();
  return masks;
}

std::function<bits(bits)> canonical_for(const test_case& subject) {
  const format type = format_of(subject);
  if (!type.has_floats() || only_moves_bits(subject)) {
    return [mask = to_bits(subject.significant)](bits cell) { return cell & mask; };
  }
  return [type](bits cell) {
    return type.from_parts([&](int i) {
      const bits part = type.part(cell, i);
      return std::isnan(type.decode(part)) ? type.encode(NAN) : part;
    });
  };
}

}  // namespace cusmith::testing
