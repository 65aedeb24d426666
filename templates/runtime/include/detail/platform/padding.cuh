// Whether a type has bytes that are no part of its value. A copy of it needn't keep those.
#pragma once

#include "base.cuh"

// nvcc's pass for the device also sees host code, and can judge more types than a host compiler.
#if defined(__has_builtin) && (CUSMITH_SM || !defined(__NVCC__))
#if __has_builtin(__builtin_bit_cast)
#define CUSMITH_SEES_PADDING
#endif
#elif defined(_MSC_VER) && !defined(__NVCC__)
#define CUSMITH_SEES_PADDING
#endif

namespace cusmith::detail {

#ifdef CUSMITH_SEES_PADDING

template <size_t Size>
struct plain_bytes {
  u8 byte[Size];
};

/// Sends ones through a `T`. Padding comes back as something else, or as no constant at all.
template <class T>
CUSMITH_FUNCTION constexpr bool keeps_every_byte() {
  using bytes = plain_bytes<sizeof(T)>;
  bytes ones{};
  for (u8& byte : ones.byte) byte = 1;
  const bytes back = __builtin_bit_cast(bytes, __builtin_bit_cast(T, ones));
  size_t kept = 0;
  for (const u8 byte : back.byte) kept += byte;
  return kept == sizeof(T);
}

template <class T, class = int>
inline constexpr bool is_seen_to_keep_bytes = false;
template <class T>
inline constexpr bool is_seen_to_keep_bytes<T, enable_if<keeps_every_byte<T>()>> = true;

// These are aligned as cells are, since GCC compares that too.
template <class Member>
struct alignas(sizeof(Member)) members_1 {
  Member a;
};
template <class Member>
struct alignas(2 * sizeof(Member)) members_2 {
  Member a, b;
};
template <class Member>
struct alignas(4 * sizeof(Member)) members_4 {
  Member a, b, c, d;
};

#if defined(__has_builtin) && !defined(_MSC_VER)
#if __has_builtin(__is_layout_compatible)
#define CUSMITH_COMPARES_LAYOUTS
#endif
#endif

#ifdef CUSMITH_COMPARES_LAYOUTS
template <class T, class... Structs>
inline constexpr bool is_laid_out_as = (__is_layout_compatible(T, Structs) || ...);
#else
template <class T, class... Structs>
inline constexpr bool is_laid_out_as = false;
#endif

/// For GCC and clang, which can't make a constant of a type that has no constexpr constructor.
template <class T>
inline constexpr bool is_only_floats =
    is_laid_out_as<T, members_1<float>, members_1<double>, members_2<float>, members_2<double>,
                   members_4<float>, members_1<float[2]>, members_1<float[4]>,
                   members_1<double[2]>>;

/// False only for a type that is shown to have none.
template <class T>
inline constexpr bool may_have_padding =
    !__has_unique_object_representations(T) && !is_seen_to_keep_bytes<T> && !is_only_floats<T>;

template <class T>
inline constexpr bool lacks_padding = !may_have_padding<T>;

#else

template <class T>
inline constexpr bool may_have_padding = false;

/// Where the compiler can't tell, a type is taken neither to have padding nor to lack it.
template <class T>
inline constexpr bool lacks_padding = false;

#endif

}  // namespace cusmith::detail
