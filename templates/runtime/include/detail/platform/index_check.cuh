// Stops a program whose index is out of range, with one message that shows the index.
#pragma once

#include "numbers.cuh"
#include "opaque.cuh"
#include "words.cuh"

namespace cusmith::detail {

/// Room for "index INDEX, size SIZE", with an index of 128 bits.
using index_text = char[80];

/// The `prepend` functions write before `text`, and give its new start.
template <size_t N>
CUSMITH_FUNCTION char* prepend(char* text, const char (&words)[N]) {
  for (size_t k = N - 1; k-- > 0;) *--text = words[k];
  return text;
}

template <class Unsigned>
CUSMITH_FUNCTION char* prepend_digits(char* text, Unsigned number) {
  CUSMITH_NO_UNROLL
  do {
    *--text = static_cast<char>('0' + number % 10);
    number /= 10;
  } while (number != 0);
  return text;
}

/// `room` is all zeros.
template <class Integer>
CUSMITH_FUNCTION const char* describe_index(index_text& room, Integer index, size_t size) {
  char* text = prepend(prepend_digits(room + sizeof room - 1, size), ", size ");
  const bool negative = index != 0 && !(index > 0);
  const auto bits = static_cast<word_of<Integer>>(index);
  text = prepend_digits(text, negative ? 0 - bits : bits);
  if (negative) *--text = '-';
  return prepend(text, "index ");
}

#if CUSMITH_SM

/// Only the first thread to come asserts, which ends the kernel. The others wait for that, as their
/// own trap could come sooner and replace its error. The text is static because a stack frame here
/// would be one of every calling kernel.
template <class Integer>
CUSMITH_OUT_OF_LINE void report_index(const char* message, Integer index, size_t size) {
  static u32 reported;
  static index_text room;
  if (atomicExch(&reported, 1U) == 0) {
    __assertfail(message, __FILE__, __LINE__, describe_index(room, index, size), 1);
    asm volatile("trap;");
  }
  CUSMITH_NO_UNROLL
  while (atomicOr(&reported, 0U) != 0) __nanosleep(1000000);
}

template <class Integer, class... Words>
CUSMITH_FUNCTION void stop_at_index(const char* message, Integer index, size_t size,
                                    Words... words) {
  report_index(message, index, size);
  // The trap tells ptxas that the caller's other registers needn't survive the call.
  (__nanosleep(static_cast<u32>(words)), ...);
  asm volatile("trap;");
#ifdef __clang_analyzer__
  __builtin_unreachable();
#endif
}

#else

template <class Integer, class... Words>
[[noreturn]] CUSMITH_FUNCTION void stop_at_index(const char* message, Integer index, size_t size,
                                                 Words...) {
  index_text room{};
  fprintf(stderr, "%s: %s\n", message, describe_index(room, index, size));
  abort();
}

#endif

/// Unless `in_range`, stops with `message` and "index INDEX, size SIZE", once for the whole grid.
/// `index` is an integer of the user's own type, and `words` are as for CUSMITH_ENSURE.
template <class Index, class... Words>
CUSMITH_FUNCTION void ensure_index(bool in_range, const char* message, Index index, size_t size,
                                   Words... words) {
  // Narrow integers of either sign share the code of `long long`.
  if (!in_range) stop_at_index(message, index + 0LL, size, words...);
}

}  // namespace cusmith::detail
