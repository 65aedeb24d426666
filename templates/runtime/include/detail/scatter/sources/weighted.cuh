// The source of `cusmith::weighted`, on top of any other.
#pragma once

#include "../../arithmetic/complex.cuh"
#include "indices.cuh"
#include "sources.cuh"

namespace cusmith::detail::scattering {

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

/// A part of the product of two pairs, vectors, complex numbers or 128-bit integers, in the format
/// `Product`.
template <class Product, class T>
CUSMITH_DEVICE auto part_of_product(word_of<T> a, word_of<T> b, u32 part) {
  using part_type = typename type_of<T>::part;
  if constexpr (is_same<part_type, void>) {
    return part_at<u64>(multiply<arithmetic_of<T>>(a, b), part);
  } else {
    const auto pick = [part](word_of<T> whole) {
      return convert<Product, format_of<part_type>>(part_at<word_of<part_type>>(whole, part));
    };
    if constexpr (is_complex<arithmetic_of<T>>) {
      return pick(multiply<arithmetic_of<T>>(a, b));
    } else {
      return multiply<Product>(pick(a), pick(b));
    }
  }
}

/// Each of `Rows` times its update's `Weight`, rounded to a `Word` of the format `Product`, which
/// the terms of `Rows` have too. But where a weight has several `Parts`, `Rows` gives whole values
/// of its type.
template <class Rows, class Weights, class Weight, u32 Parts, class Word, class Product, class To>
struct weighted_source {
  using raw = Word;
  using stored = conditional<Parts == 1, typename Rows::stored, raw>;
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

  CUSMITH_DEVICE static raw weigh([[maybe_unused]] location at, stored value) {
    if constexpr (Parts == 1) {
      return multiply<Product, raw>(Rows::term(value),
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
