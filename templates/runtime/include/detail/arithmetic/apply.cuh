// Calls an operation's function on words, whatever types it takes.
#pragma once

#include "../platform/words.cuh"

namespace cusmith::detail {

template <class Value>
CUSMITH_FUNCTION Value operand_type(Value (*)(Value, Value));

/// `Function(a, b)`, on the words that stand for its arguments.
template <auto Function, class Word>
CUSMITH_FUNCTION Word apply(Word a, Word b) {
  using value = decltype(detail::operand_type(Function));
  return same_bits<Word>(Function(same_bits<value>(a), same_bits<value>(b)));
}

}  // namespace cusmith::detail
