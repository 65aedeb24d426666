// For the config's types that are `like` no built-in one, and so may have padding.
#pragma once

#include "../platform/padding.cuh"
#include "basic.cuh"

namespace cusmith::detail {

template <class T>
inline constexpr bool swaps_by_value<T, void> = !may_have_padding<T>;

}  // namespace cusmith::detail
