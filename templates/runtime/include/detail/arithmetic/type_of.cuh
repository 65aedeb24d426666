// From a C++ type to the config's type. Each header in types/ adds its own spellings.
#pragma once

#include "../platform/words.cuh"

namespace cusmith::detail {

/// An operand of an integer cell: a `T` that refuses to be made by truncating a float.
template <class T>
struct whole {
  CUSMITH_FUNCTION constexpr whole(T operand) : value(operand) {}
  template <class Float, enable_if<is_any_of<Float, float, double, long double>> = 0>
  CUSMITH_FUNCTION whole(Float an_integer_cell_takes_no_floating_operand) = delete;
  CUSMITH_FUNCTION constexpr operator T() const { return value; }

  T value;
};

/// `Tag` stands for the config's type, whichever way C++ spells it; `Operand` is what calls take.
template <class Tag, class Operand, class Arithmetic = void>
struct described {
  using tag = Tag;
  using operand = Operand;
  using arithmetic = Arithmetic;
};

template <class T>
struct type_of : described<void, T> {};

template <class T>
using tag_of = typename type_of<T>::tag;

template <class T>
using operand_of = typename type_of<T>::operand;

template <class T>
using arithmetic_of = typename type_of<T>::arithmetic;

}  // namespace cusmith::detail
