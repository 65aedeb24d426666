// What each operation should store, written from the definitions and apart from the generator:
// floats are decoded to double and integers widened to 128 bits.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "run.hpp"

namespace cusmith::testing {

struct format {
  enum family { boolean, integer, floating, pair, vector, complex, pointer, opaque };

  family kind;
  /// Of the whole cell.
  int width;
  bool is_signed = false;
  /// Of a float, or of each part of a pair, vector or complex number.
  int exponent_bits = 0;
  int mantissa_bits = 0;

  bits ones() const { return ~bits{0} >> (128 - width); }
  int part_width() const { return 1 + exponent_bits + mantissa_bits; }
  int parts() const { return has_floats() ? width / part_width() : 1; }
  bool has_floats() const { return exponent_bits != 0; }

  /// One float part.
  double decode(bits part) const;
  bits encode(double number) const;
  bits part(bits cell, int index) const;

  /// The cell whose parts are `part_at(0)`, `part_at(1)` and so on.
  bits from_parts(const std::function<bits(int)>& part_at) const;
  /// The cell whose parts are these two in turn.
  bits join(bits even, bits odd) const;
};

format format_of(const test_case& subject);

/// The value stored by `call` on a cell that held `old`.
using effect = std::function<bits(bits old, const step& call)>;
effect effect_of(const test_case& subject);

/// Whether `add_ftz` may store this too: each part is the exact sum, or the sum for which every
/// subnormal, going in or coming out, is a zero of its sign. False for every other operation.
bool is_flushed_sum(const test_case& subject, bits old, bits operand, bits stored);

/// Masks for the pieces of a cell that each change in one step: the whole, or a vector's parts.
std::vector<bits> indivisible_pieces(const test_case& subject);

/// Gives one value for all that count as the same: any NaN from arithmetic, and any padding.
std::function<bits(bits)> canonical_for(const test_case& subject);

/// Whether `a` comes before `b`, with -0 before +0. Neither is a NaN.
bool is_less(const format& type, bits a, bits b);

}  // namespace cusmith::testing
