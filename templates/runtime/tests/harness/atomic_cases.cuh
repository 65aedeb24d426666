// Cases for atomic operations. Their calls name `cell`, the operands `a` and `b`, and `number`: a
// bit's index, or the elements by which a pointer moves.
#pragma once

#include <cusmith/api/atomic/basic.cuh>

#include "pointee.hpp"
#include "steps.cuh"

namespace cusmith::testing {

template <class T, class Forms>
struct atomic_call {
  using cell_type = T;
  static constexpr bool wide = sizeof(T) == 16 && !Forms::part_by_part;
  static constexpr bool can_privatize = false;

  template <bool Generic>
  CUSMITH_FUNCTION static value run(T* cells, const job& work, unsigned int i) {
    const step call = work.steps[i];
    const auto number = static_cast<long long>(call.a.low);
    return Forms::call(cells + call.cell, from_value<T>(call.a), from_value<T>(call.b), number,
                       call.how == form::fetch);
  }
};

template <class T, class Forms>
test_case atomic_case(const char* name, const char* type, const char* operation, bool one_block) {
  test_case made = case_of_steps<atomic_call<T, Forms>>(name, type, operation);
  made.one_block = one_block;
  made.significant = significant_bits<T>();
  return made;
}

template <class T, auto Function>
CUSMITH_FUNCTION value evaluate(value a, value b) {
  return value_of(Function(from_value<T>(a), from_value<T>(b)));
}

template <class T, auto Function>
__global__ void evaluate_on_device(job work) {
  work.results[0] = evaluate<T, Function>(work.results[0], work.results[1]);
}

template <class T, auto Function>
test_case with_expression(test_case made) {
  made.expression = evaluate<T, Function>;
  made.expression_kernel = evaluate_on_device<T, Function>;
  return made;
}

/// Step i of the first half sends a message and sets flag i; that of the second half waits for the
/// flag and reads the message. It has read it before, so a stale copy is in its cache.
template <class T, class Forms>
CUSMITH_FUNCTION value pass_message(const job& work, unsigned int i) {
  const unsigned int flag = work.steps[i].cell;
  unsigned long long& message = work.results[flag].low;
  auto* const cells = reinterpret_cast<T*>(work.memory);
  if (work.steps[i].how == form::bare) {
#if CUSMITH_SM
    __nanosleep(50000);
#endif
    message = flag + 1;
    return atomic_call<T, Forms>::template run<false>(cells, work, i);
  }
#if CUSMITH_SM
  asm volatile("ld.ca.u64 %0, [%1];" : "=l"(work.results[i].high) : "l"(&message) : "memory");
#endif
  value seen = work.steps[i].b;
  while (seen.low == work.steps[i].b.low && seen.high == work.steps[i].b.high) {
    seen = atomic_call<T, Forms>::template run<false>(cells, work, i);
  }
  work.results[i].low = message;
  return {};
}

template <class T, class Forms>
__global__ void pass_messages(job work) {
  for_each_step(work, [&](unsigned int i) { pass_message<T, Forms>(work, i); });
}

template <class T, class Forms>
test_case message_case(const char* name, const char* type, const char* operation) {
  const auto launch = [](const job& work, dim3 grid, dim3 block, unsigned int) {
    launch_kernel(pass_messages<T, Forms>, work, grid, block, 0);
  };
  test_case made{name, type, operation, sizeof(T), nullptr, launch};
  if constexpr (has_host_side) {
    made.on_host = [](const job& work, unsigned int i) { return pass_message<T, Forms>(work, i); };
  }
  return made;
}

/// The function for `fetch_update`: the reference calls it "flip".
template <class T>
struct flip {
  T operand;

  CUSMITH_FUNCTION T operator()(T old) const {
    return reinterpret<T>(static_cast<detail::word_of<T>>(as_word(old) ^ as_word(operand)));
  }
};

/// What the cell held, going by compare_exchange's two outputs; garbage if they disagree.
template <class T>
CUSMITH_FUNCTION T held(bool swapped, const T& expected_after, T expected_before) {
  const bool agrees = swapped == (as_word(expected_after) == as_word(expected_before));
  return agrees ? expected_after : flip<T>{from_value<T>({1, 0})}(expected_after);
}

/// A swap that changes nothing. A type with padding has no `compare_and_swap`, and takes a load.
template <class T>
CUSMITH_FUNCTION T swap_for_itself(T* cell, [[maybe_unused]] T guess) {
  if constexpr (!detail::swaps_by_value<T>) {
    return atomic::load(cell);
  } else {
    return atomic::compare_and_swap(cell, guess, guess);
  }
}

template <class T, class... Options>
CUSMITH_FUNCTION T then_fence(T loaded, Options... options) {
  atomic::fence(options...);
  return loaded;
}

/// The cases of the bare forms call through this, so every operation is run on a volatile cell too.
template <class T>
CUSMITH_FUNCTION volatile T* as_volatile(T* cell) {
  return cell;
}

}  // namespace cusmith::testing

#define CUSMITH_TEST_FORMS(parts, fetch_form, bare_form)                                    \
  struct CUSMITH_TEST_LOCAL(forms_) {                                                       \
    enum : bool { part_by_part = (parts) };                                                 \
    CUSMITH_FUNCTION static value call(T* cell, [[maybe_unused]] T a, [[maybe_unused]] T b, \
                                       [[maybe_unused]] long long number, bool fetches) {   \
      if (fetches) return value_of<T>(fetch_form);                                          \
      static_cast<void>(bare_form);                                                         \
      return {};                                                                            \
    }                                                                                       \
  }

// The enclosing namespace gives `T` and `reference_type`.
#define CUSMITH_ATOMIC_CASE_IN(one_block, by_parts, name, operation, fetch_form, bare_form)       \
  CUSMITH_TEST_FORMS(by_parts, fetch_form, bare_form);                                            \
  CUSMITH_TEST_ADD(check_atomic, atomic_case<T, CUSMITH_TEST_LOCAL(forms_)>(name, reference_type, \
                                                                            operation, one_block))

#define CUSMITH_ATOMIC_CASE(...) CUSMITH_ATOMIC_CASE_IN(false, false, __VA_ARGS__)
#define CUSMITH_ONE_BLOCK_CASE(...) CUSMITH_ATOMIC_CASE_IN(true, false, __VA_ARGS__)
/// For an operation on each part of a vector, which needs no atomic on 16 bytes.
#define CUSMITH_BY_PARTS_CASE(...) CUSMITH_ATOMIC_CASE_IN(false, true, __VA_ARGS__)

/// `function` is the config's expression, which is its own reference.
#define CUSMITH_CUSTOM_CASE(name, function, fetch_form, bare_form)                          \
  CUSMITH_TEST_FORMS(false, fetch_form, bare_form);                                         \
  CUSMITH_TEST_ADD(check_atomic,                                                            \
                   with_expression<T, function>(atomic_case<T, CUSMITH_TEST_LOCAL(forms_)>( \
                       name, reference_type, "", false)))

/// `receive` must leave a flag that still holds `b` as it is.
#define CUSMITH_MESSAGE_CASE(name, operation, receive, send) \
  CUSMITH_TEST_FORMS(false, receive, send);                  \
  CUSMITH_TEST_ADD(check_message,                            \
                   message_case<T, CUSMITH_TEST_LOCAL(forms_)>(name, reference_type, operation))
