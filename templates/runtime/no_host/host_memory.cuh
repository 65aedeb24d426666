// The config has `host: false`, so these functions of device_memory.cuh refuse to run on the host.
#pragma once

#include "access.cuh"
#include "words.cuh"

namespace cusmith::detail {

/// Never defined, so only a call that reaches the host's machine code fails the build. A
/// static_assert would also reject kernels, which the host's pass compiles too.
#ifdef __GNUC__
__attribute__((error("cusmith: for atomics in host code, remove 'host: false' from the config")))
#endif
void the_config_has_host_false();

// clang-format off
template <class W = void> CUSMITH_FUNCTION W no_host() { return the_config_has_host_false(), W(); }

template <class> CUSMITH_FUNCTION void begin_access() {}
template <class> CUSMITH_FUNCTION void fence() { no_host(); }
template <class, class W> CUSMITH_FUNCTION W load_word(const W*) { return no_host<W>(); }
template <class, class W> CUSMITH_FUNCTION void store_word(W*, W) { no_host(); }
template <class, class W> CUSMITH_FUNCTION W exchange_word(W*, W) { return no_host<W>(); }
template <class, class W>
CUSMITH_FUNCTION W compare_and_swap_word(W*, W, W) { return no_host<W>(); }
template <class, class, class W> CUSMITH_FUNCTION W modify_word(W*, W) { return no_host<W>(); }
// clang-format on

}  // namespace cusmith::detail
