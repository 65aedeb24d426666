// The float instructions that only global memory has.
#include <cusmith/detail/arithmetic/small_floats.cuh>
#include <string_view>

#include "device.hpp"

namespace {

using namespace cusmith::detail;

u32 flushed(u32 number) { return f32::magnitude(number) < 0x800000 ? number & f32::sign : number; }

/// The hardware gives one NaN for all, even in a half whose operand is only padding.
template <class Half>
u32 pair_result(std::string_view operation, u32 old, u32 operand) {
  u32 result = 0;
  for (const int shift : {0, 16}) {
    const auto function = operation == "add"   ? Half::add
                          : operation == "min" ? Half::fmin
                                               : Half::fmax;
    const u16 half = function(u16(old >> shift), u16(operand >> shift));
    result |= (Half::is_nan(half) ? 0x7FFFU : half) << shift;
  }
  return result;
}

}  // namespace

std::uint32_t simulated_result(const char* ptx, std::uint32_t old, std::uint32_t operand) {
  const std::string_view text = ptx;
  const auto has = [text](const char* part) { return text.find(part) != std::string_view::npos; };
  if (has(".f32")) return flushed(f32::add(flushed(old), flushed(operand)));
  return (has(".bf16") ? pair_result<bf16> : pair_result<f16>)(text.substr(0, 3), old, operand);
}

void simulated_vector(const char* ptx, void* cell, std::uint32_t* operands, std::size_t bytes) {
  if (simulator::space_of(cell) != simulator::space::global) {
    simulator::fault("a vector instruction outside global memory");
  }
  simulator::access(cell, bytes);
  auto* const words = static_cast<std::uint32_t*>(cell);
  for (std::size_t i = 0; i < bytes / 4; ++i) {
    const std::uint32_t old = words[i];
    words[i] = simulated_result(ptx, old, operands[i]);
    operands[i] = old;
    simulator::yield();  // It is atomic only element by element.
  }
}
