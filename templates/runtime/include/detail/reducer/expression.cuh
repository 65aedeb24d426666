// The reduction of an operation that the config gives as C++, with an identity.
#pragma once

#include "../platform/padding.cuh"
#include "reduction.cuh"

namespace cusmith::detail {

/// On `Bits`, which is the word of a `T`, or has that in its low bits.
template <class T, auto Merge, auto Identity, bool Settles, class Bits>
struct expression_on : reduction_on<Bits, arithmetic_of<T>> {
  static constexpr bool is_expression = true;
  static constexpr bool settles = Settles;
  /// Taking and putting ends on the identity's very bits, which padding needn't keep.
  static constexpr bool takes_and_puts =
      !Settles && sizeof(Bits) >= 4 && (!is_same<arithmetic_of<T>, void> || lacks_padding<T>);

  CUSMITH_FUNCTION static Bits identity() { return to_word(Identity()); }
  CUSMITH_FUNCTION static Bits merge(Bits a, Bits b) {
    return apply<Merge>(static_cast<word_of<T>>(a), static_cast<word_of<T>>(b));
  }

  template <class Access>
  CUSMITH_FUNCTION static void update(Bits* cell, Bits operand, Access how) {
    if constexpr (takes_and_puts) {
      take_and_put<merge>(cell, operand, identity(), how);
    } else {
      swap_if_changed<merge>(cell, operand, how);
    }
  }
};

template <class T, auto Merge, auto Identity, bool Settles>
struct by_expression : expression_on<T, Merge, Identity, Settles, word_of<T>> {
  using in_slot = expression_on<T, Merge, Identity, Settles, word<larger(sizeof(T), 4)>>;

  struct partial : in_slot {
    static constexpr bool by_exchange = in_slot::takes_and_puts;
  };
};

}  // namespace cusmith::detail
