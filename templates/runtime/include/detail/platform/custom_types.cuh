// What the header of a user's own type needs from the compiler.
#pragma once

#include "compiler.cuh"

// Before the function of a custom operation. The generated tests replace it.
#define CUSMITH_EXPRESSION CUSMITH_FUNCTION

namespace cusmith::detail {

template <class T>
inline constexpr bool is_trivially_copyable = __is_trivially_copyable(T);

}  // namespace cusmith::detail
