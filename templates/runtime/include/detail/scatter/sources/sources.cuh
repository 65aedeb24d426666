// Sources say what an update's terms are. Each has:
//
//   raw, and term(raw)           what a load gives, and the accumulator's term for it. Kernels
//                                convert late, so that loads in flight take few registers.
//   load<N>(update, column)      a packet of a row's raw values
//   loads_packets(n)             for the host: whether `load<n>` is allowed at multiples of n
//   after(updates, columns)      for the host: the source that starts so much further on
#pragma once

#include "../../warp/batch.cuh"
#include "conversions.cuh"

namespace cusmith::detail::scattering {

/// One of the `Part`s that make up a value. Selections keep them in registers, as an index
/// wouldn't.
template <class Part, class Whole>
CUSMITH_DEVICE Part part_at(Whole whole, u32 number) {
  constexpr u32 count = sizeof(Whole) / sizeof(Part);
  struct parts {
    Part each[count];
  };
  const auto all = same_bits<parts>(whole);
  Part found = all.each[0];
  CUSMITH_UNROLL
  for (u32 k = 1; k < count; ++k) found = number == k ? all.each[k] : found;
  return found;
}

/// Values in the format `From`, row after row, as terms in the format `To`.
template <class Raw, class From, class To>
struct array_source {
  using raw = Raw;
  static constexpr bool is_array = true;

  CUSMITH_DEVICE static auto term(raw value) { return convert<To, From>(value); }

  CUSMITH_DEVICE const raw* address(u32 update, u32 column) const {
    return reinterpret_cast<const raw*>(reinterpret_cast<const u8*>(data + column) +
                                        update * (pitch * sizeof(raw)));
  }

  template <u32 N>
  CUSMITH_DEVICE packet<raw, N> load(u32 update, u32 column) const {
    if constexpr (N == 1) {
      return {{*address(update, column)}};
    } else {
      // As whole words, which narrow values stay packed in.
      chunk<sizeof(raw) * N> words;
      load_once<sizeof(words) / 4>(words.parts,
                                   reinterpret_cast<const u32*>(address(update, column)));
      return same_bits<packet<raw, N>>(words);
    }
  }

  bool loads_packets(u32 n) const { return pitch % n == 0 && has_alignment(data, n * sizeof(raw)); }

  array_source after(u64 updates, u64 columns) const {
    return {data + (updates * pitch + columns), pitch};
  }

  const raw* data;
  u64 pitch;
};

/// Values of type `T`, which `get(update, column)` makes. A row has a `Raw` for each of their
/// parts.
template <class Get, class T, class Raw, class From, class To>
struct computed_source {
  using raw = Raw;
  static constexpr bool is_array = false;

  CUSMITH_DEVICE static auto term(raw value) { return convert<To, From>(value); }

  template <u32 N>
  CUSMITH_DEVICE packet<raw, N> load(u32 update, u32 column) const {
    constexpr u32 parts = sizeof(T) / sizeof(raw);
    packet<raw, N> made;
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j) {
      const u64 at = first_column + (column + j);
      made.elements[j] = part_at<raw>(assigned<T>(get(first_update + update, at / parts)),
                                      static_cast<u32>(at % parts));
    }
    return made;
  }

  bool loads_packets(u32) const { return true; }

  computed_source after(u64 updates, u64 columns) const {
    return {get, first_update + updates, first_column + columns};
  }

  Get get;
  u64 first_update = 0;
  u64 first_column = 0;
};

/// The source and the accumulator of a reader that only wants keys.
struct no_values {
  using raw = u32;
  using partial = u32;
  static constexpr bool is_array = false;

  CUSMITH_DEVICE static u32 term(u32) { return 0; }
  CUSMITH_DEVICE static u32 lift(u32) { return 0; }
  template <u32 N>
  CUSMITH_DEVICE packet<u32, N> load(u32, u32) const {
    return {};
  }
};

template <class T>
struct constant_value {
  CUSMITH_DEVICE T operator()(u64, u64) const { return value; }

  T value;
};

/// An iterator whose values are `V`s; it may give a proxy for each.
template <class Iterator, class V>
struct iterated_value {
  CUSMITH_DEVICE V operator()(u64 update, u64 column) const {
    return values[static_cast<ptrdiff_t>(update * width + column)];
  }

  Iterator values;
  u64 width;
};

/// What `cusmith::terms` gives. Only device code may ask what a device lambda takes and returns, so
/// the overloads are told apart there.
template <class Function>
class term_function {
 public:
  explicit term_function(Function function) : function_(function) {}

  CUSMITH_DEVICE auto operator()(size_t update, size_t column) const {
    return call(function_, update, column, 0);
  }

 private:
  template <class F>
  CUSMITH_DEVICE static auto call(const F& f, size_t i, size_t k, int) -> decltype(f(i, k)) {
    return f(i, k);
  }
  template <class F>
  CUSMITH_DEVICE static auto call(const F& f, size_t i, size_t, long) {
    return f(i);
  }

  Function function_;
};

}  // namespace cusmith::detail::scattering
