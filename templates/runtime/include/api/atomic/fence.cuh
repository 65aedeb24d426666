#pragma once

#include "../../detail/platform/memory.cuh"
#include "../../options.cuh"

namespace cusmith::atomic {

/// Orders this thread's accesses before it with those after it, as seen within the scope. A scope
/// may follow the order.
template <class Order, class... Scope,
          detail::enable_if<detail::is_order<Order> || detail::is_scope<Order>> = 0>
CUSMITH_FUNCTION void fence(Order, Scope...) {
  static_assert(detail::is_order<Order>, "a fence takes an order, then an optional scope");
  detail::fence<detail::discarding<Order, Scope...>>();
}

}  // namespace cusmith::atomic
