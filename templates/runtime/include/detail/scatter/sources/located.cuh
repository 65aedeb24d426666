// Sources whose rows take a load to find: gathered ones, and weighted ones.
//
// A kernel that walks through updates reads them in steps, so that it has several loads of each
// step in flight. Beside what sources.cuh lists, such a source has:
//
//   location, locate(update, later)     what must be read before the row of `update + later`
//   may_lack_rows, has_row(at)          an update without a row takes no part
//   readable(at)                        itself, or if it has no row one that may be fetched
//   ensure_row(at)                      stops the kernel unless there is one
//   stored, fetch<N>(at, column)        a packet of the row, as memory has it
//   term_at(at, stored)                 the accumulator's term
//   reused_rows(count)                  for the host: the rows that so many updates share, or 0
#pragma once

#include "../../arithmetic/complex.cuh"
#include "../sizes.cuh"
#include "indices.cuh"
#include "sources.cuh"

namespace cusmith::detail::scattering {

/// Gives any other source the same steps.
template <class Source>
struct numbered_source : Source {
  using stored = typename Source::raw;
  using location = u32;
  static constexpr bool may_lack_rows = false;

  CUSMITH_DEVICE static location locate(u32 update, u32 later = 0) { return update + later; }
  CUSMITH_DEVICE static location readable(location at) { return at; }
  CUSMITH_DEVICE static bool has_row(location) { return true; }
  CUSMITH_DEVICE static void ensure_row(location) {}
  CUSMITH_DEVICE static auto term_at(location, stored value) { return Source::term(value); }

  template <u32 N>
  CUSMITH_DEVICE packet<stored, N> fetch(location update, u32 column) const {
    return this->template load<N>(update, column);
  }

  static u64 reused_rows(u64) { return 0; }

  numbered_source after(u64 updates, u64 columns) const {
    return {Source::after(updates, columns)};
  }
};

template <class Source, class = int>
struct with_steps {
  using type = numbered_source<Source>;
};
template <class Source>
struct with_steps<Source, enable_if<sizeof(typename Source::location) != 0>> {
  using type = Source;
};

template <class Source>
using located = typename with_steps<Source>::type;

/// The rows `from[update]` of an `array_source` that has `row_count` of them, each under 4 GiB. Its
/// first may be read even if that is zero.
template <class Rows, class From>
struct gathered_source {
  using raw = typename Rows::raw;
  using stored = raw;
  using location = decltype(+integer_of<From>{});
  static constexpr bool is_array = false;
  static constexpr bool may_lack_rows = true;

  CUSMITH_DEVICE location locate(u32 update, u32 later = 0) const { return from.at(update, later); }
  CUSMITH_DEVICE location readable(location at) const { return has_row(at) ? at : 0; }
  CUSMITH_DEVICE bool has_row(location at) const {
    return is_same<location, int> ? static_cast<u32>(at) < rows_for_int : as_row(at) < row_count;
  }
  CUSMITH_DEVICE void ensure_row(location at) const { ensure_gathered(at, row_count); }
  CUSMITH_DEVICE static auto term_at(location, stored value) { return term(value); }
  CUSMITH_DEVICE static auto term(raw value) { return Rows::term(value); }

  /// Other updates are likely to want the same row, so it stays in the caches.
  template <u32 N>
  CUSMITH_DEVICE packet<raw, N> fetch(location at, u32 column) const {
    const auto row = static_cast<conditional<sizeof(at) == 4, u32, u64>>(at);
    const u8* const address =
        reinterpret_cast<const u8*>(rows.data + column) + u64{row} * row_bytes;
    if constexpr (N == 1) {
      return {{*reinterpret_cast<const raw*>(address)}};
    } else {
      return same_bits<packet<raw, N>>(load_constant<sizeof(raw) * N>(address));
    }
  }

  template <u32 N>
  CUSMITH_DEVICE packet<raw, N> load(u32 update, u32 column) const {
    return fetch<N>(readable(locate(update)), column);
  }

  bool loads_packets(u32 n) const { return rows.loads_packets(n); }
  u64 reused_rows(u64 count) const { return count / 2 >= row_count ? row_count : 0; }

  gathered_source after(u64 updates, u64 columns) const {
    return {rows.after(0, columns), row_count, from.after(updates)};
  }

  Rows rows;
  u64 row_count;
  advanced<From> from;
  /// The rows that an `int` can name, for a shorter test.
  u32 rows_for_int = clamped(row_count, 0, 1U << 31);
  u32 row_bytes = static_cast<u32>(rows.pitch * sizeof(raw));
};

/// A product of two words of the format `Product`.
template <class Product, class Word>
CUSMITH_DEVICE Word multiply(Word a, Word b) {
  using operand = decltype(Product::mul({}, {}));
  return same_bits<Word>(Product::mul(same_bits<operand>(a), same_bits<operand>(b)));
}

template <class Format>
inline constexpr bool is_complex = false;
template <class Part>
inline constexpr bool is_complex<complex<Part>> = true;

/// A part of the product of two pairs, vectors or complex numbers, in the format `Product`.
template <class Product, class T>
CUSMITH_DEVICE auto part_of_product(word_of<T> a, word_of<T> b, u32 part) {
  using part_type = typename type_of<T>::part;
  const auto pick = [part](word_of<T> whole) {
    return convert<Product, format_of<part_type>>(part_at<word_of<part_type>>(whole, part));
  };
  if constexpr (is_complex<arithmetic_of<T>>) {
    return pick(multiply<arithmetic_of<T>>(a, b));
  } else {
    return multiply<Product>(pick(a), pick(b));
  }
}

/// Each of `Rows` times its update's `Weight`, rounded to a `Word` of the format `Product`, which
/// the terms of `Rows` have too. But where a weight has several `Parts`, `Rows` gives whole values
/// of its type.
template <class Rows, class Weights, class Weight, u32 Parts, class Word, class Product, class To>
struct weighted_source {
  using product = Word;
  using raw = product;
  using stored = conditional<Parts == 1, typename Rows::stored, product>;
  static constexpr bool is_array = false;
  static constexpr bool may_lack_rows = Rows::may_lack_rows;

  struct location {
    typename Rows::location row;
    word_of<Weight> weight;
  };

  CUSMITH_DEVICE location locate(u32 update, u32 later = 0) const {
    return {rows.locate(update, later), to_word<Weight>(weights.at(update, later))};
  }
  CUSMITH_DEVICE location readable(location at) const { return {rows.readable(at.row), at.weight}; }
  CUSMITH_DEVICE bool has_row(location at) const { return rows.has_row(at.row); }
  CUSMITH_DEVICE void ensure_row(location at) const { rows.ensure_row(at.row); }
  CUSMITH_DEVICE static auto term_at(location at, stored value) { return term(weigh(at, value)); }
  CUSMITH_DEVICE static auto term(raw value) { return convert<To, Product>(value); }

  template <u32 N>
  CUSMITH_DEVICE packet<stored, N> fetch(location at, u32 column) const {
    if constexpr (Parts == 1) {
      return rows.template fetch<N>(at.row, column);
    } else {
      packet<stored, N> made;
      CUSMITH_UNROLL
      for (u32 k = 0; k < N; ++k) {
        const u32 part = first_part + column + k;
        const auto whole = rows.template fetch<1>(at.row, part / Parts).elements[0];
        made.elements[k] = part_of_product<Product, Weight>(whole, at.weight, part % Parts);
      }
      return made;
    }
  }

  template <u32 N>
  CUSMITH_DEVICE packet<raw, N> load(u32 update, u32 column) const {
    const location at = locate(update);
    const auto fetched = fetch<N>(readable(at), column);
    packet<raw, N> made;
    CUSMITH_UNROLL
    for (u32 k = 0; k < N; ++k) made.elements[k] = weigh(at, fetched.elements[k]);
    return made;
  }

  bool loads_packets(u32 n) const { return Parts > 1 || rows.loads_packets(n); }
  u64 reused_rows(u64 count) const { return rows.reused_rows(count); }

  weighted_source after(u64 updates, u64 columns) const {
    return {rows.after(updates, (first_part + columns) / Parts), weights.after(updates),
            static_cast<u32>((first_part + columns) % Parts)};
  }

  CUSMITH_DEVICE static product weigh([[maybe_unused]] location at, stored value) {
    if constexpr (Parts == 1) {
      return multiply<Product, product>(Rows::term(value),
                                        convert<Product, format_of<Weight>>(at.weight));
    } else {
      return value;
    }
  }

  Rows rows;
  advanced<Weights> weights;
  u32 first_part = 0;
};

}  // namespace cusmith::detail::scattering
