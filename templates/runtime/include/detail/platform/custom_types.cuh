// What the header of a user's own type needs from the compiler.
#pragma once

#include "words.cuh"

// Before the function of a custom operation. The generated tests replace it.
#define CUSMITH_EXPRESSION CUSMITH_FUNCTION

namespace cusmith::detail {

template <class T>
inline constexpr bool is_trivially_copyable = __is_trivially_copyable(T);

/// Fills a field of an aggregate with copies of `part`.
template <class Field, class Part>
CUSMITH_FUNCTION void repeat_into(Field& field, Part part) {
  struct copies {
    word_of<Part> each[sizeof(Field) / sizeof(Part)];
  } made;
  for (auto& copy : made.each) copy = to_word(part);
  field = same_bits<Field>(made);
}

template <class Element, size_t Count, class Part>
CUSMITH_FUNCTION void repeat_into(Element (&field)[Count], Part part) {
  for (Element& element : field) detail::repeat_into(element, part);
}

}  // namespace cusmith::detail
