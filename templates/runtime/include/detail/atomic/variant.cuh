// How a call finds its variant. A type's header specializes these templates, so a call may stand
// in a template that is defined before that header is included.
#pragma once

#include "../arithmetic/type_of.cuh"
#include "../platform/memory.cuh"

namespace cusmith::detail {

/// Whether the config lists the type under `atomics`.
template <class Tag>
inline constexpr bool has_atomics = false;

/// A specialization has `apply(cell, operand, how)`, which works on words and returns the old one.
template <class Op, class Tag>
struct atomic_variant {
  static_assert(never<Tag>,
                "no such atomic was generated: add its type and operation to `atomics`");
};

template <class Access, class T>
CUSMITH_FUNCTION word_of<T>* open_atomic(const T* cell) {
  static_assert(has_atomics<tag_of<T>>, "no such atomic was generated: add its type to `atomics`");
  return open_cell<Access>(cell);
}

template <class Op, class T, class Access, class... Operand>
CUSMITH_FUNCTION T modify(T* cell, Access how, Operand... operand) {
  using variant = atomic_variant<Op, tag_of<T>>;
  return same_bits<T>(variant::apply(open_cell<Access>(cell), operand..., how));
}

}  // namespace cusmith::detail
