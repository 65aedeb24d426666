// A few type traits and helpers. NVRTC has no standard library, so nothing here includes one.
#pragma once

#include "checks.cuh"
#include "features.cuh"

namespace cusmith::detail {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using size_t = decltype(sizeof(0));
using ptrdiff_t = decltype(static_cast<char*>(nullptr) - static_cast<char*>(nullptr));

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <class T, class... Candidates>
inline constexpr bool is_any_of = (is_same<T, Candidates> || ...);

/// False, but only once a template is instantiated.
template <class...>
inline constexpr bool never = false;

template <bool Condition, class Then, class Else>
struct choice {
  using type = Then;
};
template <class Then, class Else>
struct choice<false, Then, Else> {
  using type = Else;
};
template <bool Condition, class Then, class Else>
using conditional = typename choice<Condition, Then, Else>::type;

/// `T`, in a parameter that takes no part in deduction.
template <class T>
using same = conditional<true, T, void>;

template <bool Condition>
struct enabler {};
template <>
struct enabler<true> {
  using type = int;
};
template <bool Condition>
using enable_if = typename enabler<Condition>::type;

// `||` and `&&` without a branch, as all arguments are worked out first. Tests of an address
// space need that too: where a branch on one leads, nvcc takes the address to lie in that space,
// even if another branch leads there as well.
CUSMITH_FUNCTION constexpr bool either(bool a, bool b) { return a | b; }
CUSMITH_FUNCTION constexpr bool both(bool a, bool b) { return a & b; }

CUSMITH_FUNCTION constexpr bool is_power_of_two(size_t n) { return n != 0 && (n & (n - 1)) == 0; }

CUSMITH_FUNCTION size_t address_of(const void* pointer) {
  return reinterpret_cast<size_t>(pointer);
}

CUSMITH_FUNCTION bool has_alignment(const void* pointer, size_t alignment) {
  return address_of(pointer) % alignment == 0;
}

}  // namespace cusmith::detail
