// A call's optional order and scope, as one type.
#pragma once

#include "base.cuh"

namespace cusmith::detail {

// Enumerations, since a kernel may use a constexpr scalar of the host but no constexpr struct.
enum class relaxed_t {};
enum class acquire_t {};
enum class release_t {};
enum class acq_rel_t {};
enum class seq_cst_t {};

enum class block_t {};
enum class cluster_t {};
enum class device_t {};
enum class system_t {};

template <bool Fetches, class Order = relaxed_t, class Scope = device_t>
struct access {
  using order = Order;
  using scope = Scope;

  static constexpr bool fetches = Fetches;
  static constexpr bool acquires = is_any_of<Order, acquire_t, acq_rel_t, seq_cst_t>;
  static constexpr bool releases = is_any_of<Order, release_t, acq_rel_t, seq_cst_t>;
  static constexpr bool relaxed = is_same<Order, relaxed_t>;
};

template <class T>
inline constexpr bool is_order =
    is_any_of<T, relaxed_t, acquire_t, release_t, acq_rel_t, seq_cst_t>;

template <class T>
inline constexpr bool is_scope = is_any_of<T, block_t, cluster_t, device_t, system_t>;

template <bool Fetches, class... Options>
struct parse_options {
  static_assert(sizeof...(Options) == 0, "after its operands a call takes an order and a scope");
  using type = access<Fetches>;
};

template <bool Fetches, class Option>
struct parse_options<Fetches, Option> {
  static_assert(is_order<Option> || is_scope<Option>,
                "after its operands a call takes an order and a scope");
  using type =
      conditional<is_order<Option>, access<Fetches, Option>, access<Fetches, relaxed_t, Option>>;
};

template <bool Fetches, class Order, class Scope>
struct parse_options<Fetches, Order, Scope> {
  static_assert(is_order<Order> && is_scope<Scope>,
                "after its operands a call takes an order, then a scope");
  using type = access<Fetches, Order, Scope>;
};

/// The access of a call that returns the old value.
template <class... Options>
using fetching = typename parse_options<true, Options...>::type;

/// The access of a call that returns nothing.
template <class... Options>
using discarding = typename parse_options<false, Options...>::type;

}  // namespace cusmith::detail
