// fixed_sum: a sum of floats in whole units, for those who know their range.
#pragma once

#include "../../detail/reducer/fixed_cells.cuh"
#include "block_reducer.cuh"

namespace cusmith {

/// The unit of a fixed_sum: a power of two. A term is rounded to whole units, of which it may have
/// fewer than 2^56.
class fixed_scale {
 public:
  fixed_scale() = default;

  /// The unit 2^exponent.
  CUSMITH_FUNCTION static fixed_scale with_unit(int exponent) {
    CUSMITH_ENSURE(exponent >= -1200 && exponent <= 1023,
                   "a fixed_scale's unit is beyond any float");
    return fixed_scale(exponent);
  }

  /// The finest unit for terms and sums whose magnitude is at most `bound`.
  CUSMITH_FUNCTION static fixed_scale for_bound(double bound) {
    using format = detail::term<detail::f64>;
    const format size(detail::to_word(bound));
    CUSMITH_ENSURE(size.digits >= 0 && size.place != format::places,
                   "a fixed_scale's bound is negative or not finite");
    return fixed_scale(size.place + format::precision - format::point - detail::fixed_term_bits);
  }

  CUSMITH_FUNCTION int exponent() const { return exponent_; }

 private:
  CUSMITH_FUNCTION explicit fixed_scale(int exponent) : exponent_(exponent) {}

  int exponent_;
};

/// All-zero bytes are an empty sum. Every call on a cell takes the same scale. A term that is too
/// large counts as an infinity. With 8 bytes, so does a sum that reaches 2^61 units on its way;
/// with 16, no sum can overflow.
template <class T, int Bytes = 8>
class fixed_sum {
  static_assert(Bytes == 8 || Bytes == 16, "a fixed_sum has 8 or 16 bytes");
  static_assert(sizeof(detail::conditional<detail::has_cell<op::fixed_sum, detail::tag_of<T>>, int,
                                           detail::missing_reducer<op::fixed_sum, T>>) != 0);

 public:
  /// From any threads within the scope.
  template <class Given, class Scope = detail::device_t>
  CUSMITH_FUNCTION void update(Given value, fixed_scale scale, Scope = {}) {
    using range = detail::fixed_range<T, Bytes / 8, detail::reducing<Scope>>;
    detail::sum_updates<detail::direct_sums<range>>(range{words_, 1, scale.exponent()})
        .update(0, value);
  }

  /// The sum of the rounded terms, rounded to nearest even.
  CUSMITH_FUNCTION T value(fixed_scale scale) const {
    return detail::same_bits<T>(
        detail::fixed_value<detail::arithmetic_of<T>>(words_, scale.exponent()));
  }

 private:
  alignas(Bytes) detail::u64 words_[Bytes / 8];
};

/// Its `update` takes a term, or a row of them.
template <class T, int Bytes, auto Scope>
class reducer<op::fixed_sum, fixed_sum<T, Bytes>, Scope>
    : public detail::sum_updates<detail::direct_sums<
          detail::fixed_range<T, Bytes / 8, detail::reducing<decltype(Scope)>>>> {
 public:
  using value_type = fixed_sum<T, Bytes>;

  reducer() = default;
  CUSMITH_FUNCTION reducer(value_type* data, detail::size_t count, fixed_scale scale)
      : reducer::sum_updates(typename reducer::range_type{reinterpret_cast<detail::u64*>(data),
                                                          count, scale.exponent()}) {}

  CUSMITH_FUNCTION value_type* data() const {
    return reinterpret_cast<value_type*>(this->sums().target.words);
  }
  CUSMITH_FUNCTION fixed_scale scale() const {
    return fixed_scale::with_unit(this->sums().target.exponent);
  }
};

template <class Op, class T, int Bytes, class Scope = detail::device_t>
CUSMITH_FUNCTION reducer<Op, fixed_sum<T, Bytes>, Scope{}> make_reducer(fixed_sum<T, Bytes>* data,
                                                                        detail::size_t count,
                                                                        fixed_scale scale,
                                                                        Scope = {}) {
  return {data, count, scale};
}

#ifdef __CUDACC__

template <class T, int Bytes, auto Scope>
class block_reducer<op::fixed_sum, fixed_sum<T, Bytes>, Scope>
    : public detail::block_sum_updates<
          detail::fixed_range<T, Bytes / 8, detail::reducing<decltype(Scope)>>> {
  using target_type = reducer<op::fixed_sum, fixed_sum<T, Bytes>, Scope>;

 public:
  /// A copy of a cell takes 8 bytes of them.
  CUSMITH_DEVICE block_reducer(target_type target, void* storage, detail::size_t bytes)
      : block_reducer::block_sum_updates({reinterpret_cast<detail::u64*>(target.data()),
                                          target.size(), target.scale().exponent()},
                                         storage, bytes) {}

  CUSMITH_DEVICE block_reducer(target_type target, detail::own_storage<fixed_sum<T, Bytes>> storage)
      : block_reducer(target, storage.for_elements(target.size()), target.size() * Bytes) {}
};

#endif  // __CUDACC__

}  // namespace cusmith
