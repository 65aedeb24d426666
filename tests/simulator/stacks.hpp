// Switches between stacks. The C library's ways take several times as long, and a simulated kernel
// spends most of its time switching.
#pragma once

#include <cstdint>

namespace simulator {

/// Saves the caller's registers on its stack and that stack's top in `*from`, and resumes `to`.
extern "C" void switch_stack(void** from, void* to);

/// A stack that calls `start` when it is resumed. `top` is a multiple of 16.
void* fresh_stack(void* top, void (*start)());

}  // namespace simulator
