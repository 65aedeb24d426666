#include "stacks.hpp"

#include <algorithm>

#if defined(__x86_64__)

asm(R"(
  .pushsection .text
  .globl switch_stack
switch_stack:
  .irp saved, rbp, rbx, r12, r13, r14, r15
  push %\saved
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp saved, r15, r14, r13, r12, rbx, rbp
  pop %\saved
  .endr
  ret
  .popsection
)");

// The last word is the null address to which `start` would return.
constexpr int frame_words = 8;
constexpr int return_word = 6;

#elif defined(__aarch64__)

asm(R"(
  .pushsection .text
  .globl switch_stack
  .macro each_pair move
  \move x29, x30, [sp]
  \move x19, x20, [sp, 16]
  \move x21, x22, [sp, 32]
  \move x23, x24, [sp, 48]
  \move x25, x26, [sp, 64]
  \move x27, x28, [sp, 80]
  \move d8, d9, [sp, 96]
  \move d10, d11, [sp, 112]
  \move d12, d13, [sp, 128]
  \move d14, d15, [sp, 144]
  .endm
switch_stack:
  sub sp, sp, 160
  each_pair stp
  mov x2, sp
  str x2, [x0]
  mov sp, x1
  each_pair ldp
  add sp, sp, 160
  ret
  .popsection
)");

constexpr int frame_words = 20;
constexpr int return_word = 1;

#else
#error "the simulator runs on x86-64 and on 64-bit Arm"
#endif

void* simulator::fresh_stack(void* top, void (*start)()) {
  auto* const frame = static_cast<std::uintptr_t*>(top) - frame_words;
  std::fill_n(frame, frame_words, 0);
  frame[return_word] = reinterpret_cast<std::uintptr_t>(start);
  return frame;
}
