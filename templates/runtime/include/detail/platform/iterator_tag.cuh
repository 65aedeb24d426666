// The standard's tag for a random-access iterator, from the smallest header that has it.
#pragma once

#ifndef __CUDACC_RTC__
// libstdc++'s <iterator> also brings streams and strings, which is slow to compile.
#if __has_include(<bits/stl_iterator_base_types.h>)
#include <bits/stl_iterator_base_types.h>
#else
#include <iterator>
#endif
#endif

namespace cusmith::detail {

#ifdef __CUDACC_RTC__
/// NVRTC has no standard library, and so no algorithm that would look at this.
struct random_access_tag {};
#else
using random_access_tag = ::std::random_access_iterator_tag;
#endif

}  // namespace cusmith::detail
