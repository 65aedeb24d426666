// Stops a program that has broken a precondition, with a message.
#pragma once

#include "compiler.cuh"

#if !CUSMITH_SM
#include <stdio.h>
#include <stdlib.h>
#elif defined(__NVCC__) && !defined(__CUDACC_RTC__)
// The system call behind `assert`, which goes by another name for each host. NVRTC and clang
// declare it themselves.
extern "C" __device__ void __assertfail(const char* message, const char* file, unsigned int line,
                                        const char* function, decltype(sizeof(0)) char_size);
#endif

namespace cusmith::detail::checks {

#if CUSMITH_SM
CUSMITH_FUNCTION void hold(unsigned int word) { asm volatile("nanosleep.u32 %0;" ::"r"(word)); }

template <class... Words>
CUSMITH_FUNCTION void stop(const char* file, unsigned int line, const char* function,
                           const char* message, Words... words) {
  __assertfail(message, file, line, function, 1);
  // These never run. The trap tells ptxas that the caller's registers needn't survive the call.
  (hold(static_cast<unsigned int>(words)), ...);
  asm volatile("trap;");
#ifdef __clang_analyzer__
  __builtin_unreachable();
#endif
}
#else
template <class... Words>
[[noreturn]] CUSMITH_FUNCTION void stop(const char*, unsigned int, const char*, const char* message,
                                        Words...) {
  fprintf(stderr, "%s\n", message);
  abort();
}
#endif

}  // namespace cusmith::detail::checks

// CUSMITH_ENSURE(condition, message, words...) checks in every build, at the cost of a comparison
// and a branch. ptxas delays a load until after that branch unless both sides use it, so pass as
// `words` any operands that may still be on their way from memory.
#define CUSMITH_ENSURE(condition, ...) \
  ((condition)                         \
       ? void()                        \
       : ::cusmith::detail::checks::stop(__FILE__, __LINE__, __func__, "cusmith: " __VA_ARGS__))

// The same, but only where CUSMITH_CHECKED is defined.
#ifdef CUSMITH_CHECKED
#define CUSMITH_REQUIRE(condition, message) CUSMITH_ENSURE(condition, message)
#else
#define CUSMITH_REQUIRE(condition, message) static_cast<void>(sizeof(condition))
#endif
