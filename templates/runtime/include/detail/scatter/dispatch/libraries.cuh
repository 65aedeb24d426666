// The libraries that the host's side of a scatter uses.
#pragma once

// They don't compile under macros of these names, such as those of windows.h.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <mutex>
#include <vector>

// Clang doesn't look where CUDA 13 keeps CUB, and only a plan's `build` needs it.
#if !defined(CUSMITH_NO_CUB) && __has_include(<cub/device/device_radix_sort.cuh>)
#define CUSMITH_HAS_CUB
#include <cub/device/device_radix_sort.cuh>
#endif

#pragma pop_macro("min")
#pragma pop_macro("max")
