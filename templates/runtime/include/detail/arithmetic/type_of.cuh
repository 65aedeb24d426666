// From a C++ type to the config's type. Each header in types/ adds its own spellings.
//
// Look at `type_of` only in the body of a function template. Compilers instantiate those last, so
// the order of a program's includes doesn't matter.
#pragma once

#include "operands.cuh"

namespace cusmith::detail {

/// The integers' arithmetic, from integers.cuh. An operation that hardware has needs none.
template <class T>
struct integer;

/// `Tag` stands for the config's type, whichever way C++ spells it. A pair, vector or complex
/// number is made of `Parts` values of the type `Part`.
template <class Tag, class Arithmetic = void, class Part = void, int Parts = 1>
struct described {
  using tag = Tag;
  using arithmetic = Arithmetic;
  using part = Part;
  static constexpr int parts = Parts;
};

template <class T>
struct type_of : described<void> {};

template <class T>
using tag_of = typename type_of<T>::tag;

template <class T>
using arithmetic_of = typename type_of<T>::arithmetic;

/// False for a template that is only declared, and that no header has specialized.
template <class T, class = int>
inline constexpr bool is_defined = false;
template <class T>
inline constexpr bool is_defined<T, enable_if<sizeof(T) != 0>> = true;

}  // namespace cusmith::detail
