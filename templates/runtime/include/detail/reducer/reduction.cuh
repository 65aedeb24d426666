// How a reducer finds its variant.
#pragma once

#include "../arithmetic/type_of.cuh"
#include "algorithms.cuh"

namespace cusmith::detail {

using discard = access<false>;

/// A type's header specializes this for each configured operation. All of it works on words:
///   identity(), and merge(a, b);
///   update(cell, operand, how), which changes no other element;
///   update_word(word, operands, how), if has_words: every narrow element of an aligned word at
///   once; forms_teams, if these look after the lanes with one address by themselves;
///   update_vector(address, chunk, how), optionally: 8 or 16 bytes at once, or false if it can't.
template <class Op, class Tag>
struct reduction {
  static_assert(never<Tag>,
                "no such reducer was generated: add its type and operation to `reducers`");
};

}  // namespace cusmith::detail
