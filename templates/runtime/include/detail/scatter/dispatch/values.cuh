// Turns a call's indices and values into the few types that kernels are compiled for.
#pragma once

#include <type_traits>
#include <utility>

#include "../sources/gathered.cuh"
#include "../sources/located.cuh"
#include "../sources/weighted.cuh"
#include "../variant.cuh"

namespace cusmith::detail::scattering {

/// What `cusmith::gather` gives.
template <class V, class From>
struct gathered {
  const V* rows;
  u64 row_count;
  From from;
};

/// What `cusmith::weighted` gives.
template <class Values, class Weights>
struct weighted_values {
  Values values;
  Weights weights;
};

template <class Values>
inline constexpr bool is_gathered = false;
template <class V, class From>
inline constexpr bool is_gathered<gathered<V, From>> = true;
template <class Values, class Weights>
inline constexpr bool is_gathered<weighted_values<Values, Weights>> = is_gathered<Values>;

/// The type of an iterator's values. One that doesn't name it may give a proxy, which counts as
/// `T`.
template <class Iterator, class T, class = int>
struct iterated {
  using given = std::decay_t<decltype(std::declval<const Iterator&>()[0])>;
  using type = conditional<is_class<given> && !is_narrow_float<given>, T, given>;
};

template <class V, class T>
struct iterated<V*, T> {
  using type = std::remove_cv_t<V>;
};

template <class Iterator, class T>
struct iterated<Iterator, T, enable_if<sizeof(typename Iterator::value_type) != 0>> {
  using type = std::remove_cv_t<typename Iterator::value_type>;
};

/// All pointers to one type share their kernels.
template <class Iterator>
Iterator as_indices(Iterator index) {
  return index;
}

template <class Integer>
const Integer* as_indices(Integer* index) {
  return index;
}

/// The indices that a scatter of `values` into `cells` rows goes by.
template <class Index, class Values>
auto as_indices(Index index, u64, const Values&) {
  return as_indices(index);
}

template <class Index, class V, class From>
auto as_indices(Index index, u64 cells, const gathered<V, From>& values) {
  using paired = paired_indices<decltype(as_indices(index)), decltype(as_indices(values.from))>;
  return paired{index, cells, values.from, values.row_count};
}

template <class Index, class Values, class Weights>
auto as_indices(Index index, u64 cells, const weighted_values<Values, Weights>& product) {
  return as_indices(index, cells, product.values);
}

template <class Values>
inline constexpr bool is_term_function = false;
template <class Function>
inline constexpr bool is_term_function<term_function<Function>> = true;

template <class T, class Values>
inline constexpr bool is_constant = is_same<Values, T> || kind_of_type<Values>.is_number;

template <class T, class V>
constexpr void require_exact() {
  static_assert(is_same<V, T> || kind_of_type<T>.holds(kind_of_type<V>),
                "a scatter's values and its output have one type, unless the output's holds all "
                "the values exactly");
}

/// Makes the sources for a table of `T`, whose rows are `Element`s in the format `Format`.
template <class T, class Element, class Format, class To>
struct sources_for {
  static constexpr u32 parts = sizeof(T) / sizeof(Element);

  template <class Values>
  auto of(const Values& values) const {
    const auto computed = [](auto get) {
      return computed_source<decltype(get), T, Element, Format, To>{get};
    };
    if constexpr (is_constant<T, Values>) {
      return computed(constant_value<T>{assigned<T>(values)});
    } else if constexpr (is_term_function<Values>) {
      return computed(values);
    } else {
      using V = typename iterated<Values, T>::type;
      require_exact<T, V>();
      if constexpr (is_pointer<Values> && is_same<V, T>) {
        return array_source<Element, Format, To>{reinterpret_cast<const Element*>(values),
                                                 width * parts};
      } else if constexpr (is_pointer<Values> && parts == 1) {
        return array_source<word_of<V>, format_of<V>, To>{
            reinterpret_cast<const word_of<V>*>(values), width};
      } else {
        return computed(iterated_value<Values, V>{values, width});
      }
    }
  }

  template <class V, class From>
  auto of(const gathered<V, From>& values) const {
    const auto rows = of(values.row_count != 0 ? values.rows : static_cast<const V*>(any_row));
    using source =
        gathered_source<std::remove_const_t<decltype(rows)>, decltype(as_indices(values.from))>;
    return source{rows, values.row_count, {values.from}};
  }

  template <class Values, class Weights>
  auto of(const weighted_values<Values, Weights>& given) const {
    static_assert(!is_same<Format, void>,
                  "a type of your own has no product, so it takes no weights");
    constexpr bool widens = kind_of<Format>.is_float && sizeof(Element) < 4;
    using product = conditional<widens, f32, Format>;
    using W = typename iterated<Weights, T>::type;
    static_assert(
        is_same<W, T> || is_same<format_of<W>, product> || kind_of<product>.holds(kind_of_type<W>),
        "weights have the rows' type, or f32 beside narrower floats");
    constexpr u32 weight_parts = is_same<W, T> ? parts : 1;
    using factors = conditional<weight_parts == 1, sources_for<T, Element, Format, product>,
                                sources_for<T, word_of<T>, void, void>>;
    using rows = located<decltype(factors{width, any_row}.of(given.values))>;
    using source = weighted_source<rows, decltype(as_indices(given.weights)), W, weight_parts,
                                   conditional<widens, u32, Element>, product, To>;
    return source{rows{factors{width, any_row}.of(given.values)}, {given.weights}};
  }

  u64 width;
  /// Stands for the rows of a gather that has none, so that kernels needn't test for that.
  const void* any_row;
};

/// The source that the accumulator `A` reads a call's values by, for a table of `T`.
template <class A, class T, class Values>
auto as_source(const Values& values, const T* table, u64 width) {
  return sources_for<T, typename A::element, typename A::format, typename A::term_format>{width,
                                                                                          table}
      .of(values);
}

/// An exact sum of narrow floats takes their products as f32. The other accumulators that could
/// tell the difference keep their terms wider anyway.
template <class A, class Values>
struct adapted {
  using accumulator = A;
};
template <class Float, class Values, class Weights>
struct adapted<exact<Float>, weighted_values<Values, Weights>> {
  using accumulator = exact<Float, conditional<is_same<Float, f64>, f64, f32>>;
};

template <class Op, class T, class Values>
using accumulator_for =
    typename adapted<typename variant<Op, tag_of<T>>::accumulator, Values>::accumulator;

}  // namespace cusmith::detail::scattering
