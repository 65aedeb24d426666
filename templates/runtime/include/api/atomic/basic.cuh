// The calls that come with a type, each with an optional order and scope, and the fence.
#pragma once

#include "../../detail/atomic/basic.cuh"
#include "../../options.cuh"

namespace cusmith::atomic {

template <class T, class... Options>
CUSMITH_FUNCTION T load(const volatile T* cell, Options...) {
  return detail::basic<op::load, T>(const_cast<volatile T*>(cell), detail::fetching<Options...>{});
}

template <class T, class... Options>
CUSMITH_FUNCTION void store(volatile T* cell, detail::operand_of<T> value, Options...) {
  detail::basic<op::store, void>(cell, detail::discarding<Options...>{}, value);
}

template <class T, class... Options>
CUSMITH_FUNCTION T exchange(volatile T* cell, detail::operand_of<T> value, Options...) {
  return detail::basic<op::exchange, T>(cell, detail::fetching<Options...>{}, value);
}

/// Stores `desired` if the cell has the bits of `expected`; returns what it held.
template <class T, class... Options>
CUSMITH_FUNCTION T compare_and_swap(volatile T* cell, detail::operand_of<T> expected,
                                    detail::operand_of<T> desired, Options...) {
  return detail::basic<op::compare_and_swap, T>(cell, detail::fetching<Options...>{}, expected,
                                                desired);
}

/// The same, but returns whether it stored, and otherwise puts what the cell held in `expected`.
template <class T, class... Options>
CUSMITH_FUNCTION bool compare_exchange(volatile T* cell, detail::same<T>& expected,
                                       detail::operand_of<T> desired, Options...) {
  return detail::basic<op::compare_exchange, bool>(cell, detail::fetching<Options...>{}, expected,
                                                   desired);
}

/// Stores `function(old)` and returns `old`. The function may be called more than once.
template <class T, class Function, class... Options>
CUSMITH_FUNCTION T fetch_update(volatile T* cell, Function function, Options...) {
  return detail::basic<op::fetch_update, T>(cell, detail::fetching<Options...>{}, function);
}

/// Orders this thread's accesses before it with those after it, as seen within the scope. A scope
/// may follow the order.
template <class Order, class... Scope,
          detail::enable_if<detail::is_order<Order> || detail::is_scope<Order>> = 0>
CUSMITH_FUNCTION void fence(Order, Scope...) {
  static_assert(detail::is_order<Order>, "a fence takes an order, then an optional scope");
  detail::fence<detail::discarding<Order, Scope...>>();
}

}  // namespace cusmith::atomic
