// The cheapest read of a cell that other threads update.
#pragma once

#include "memory.cuh"

namespace cusmith::detail {

/// A value that the cell held at some time. It may come from the multiprocessor's own cache.
template <class Word>
CUSMITH_FUNCTION Word peek_word(const Word* cell) {
  return load_word<access<true, relaxed_t, block_t>>(cell);
}

}  // namespace cusmith::detail
