// exact_sum: a sum of floats that is rounded once, so it has the same bits in any order.
#pragma once

#include "../../detail/reducer/exact_cells.cuh"
#include "block_reducer.cuh"

namespace cusmith {

/// All-zero bytes are an empty sum. The cell is a row of 64-bit integers, and adding those of up to
/// 2,048 cells, as an all-reduce does, merges them. A sum of more reads as NaN.
template <class T>
class exact_sum {
  static_assert(sizeof(detail::conditional<detail::has_cell<op::exact_sum, detail::tag_of<T>>, int,
                                           detail::missing_reducer<op::exact_sum, T>>) != 0);
  using format = detail::arithmetic_of<T>;
  using layout = detail::exact_layout<format>;

 public:
  /// How many terms a cell is sure to hold. With more, it has the right sum or a NaN.
  static constexpr unsigned long long capacity = 1ULL << layout::capacity_bits;

  /// From any threads within the scope. `value` has a type that a `T` holds exactly.
  template <class Given, class Scope = detail::device_t>
  CUSMITH_FUNCTION void update(Given value, Scope = {}) {
    detail::sum_updates<detail::direct_sums<range<Scope>>>(range<Scope>{words_, 1})
        .update(0, value);
  }

  /// Adds all the terms of `other`, which no thread is updating.
  template <class Scope = detail::device_t>
  CUSMITH_FUNCTION void merge(const exact_sum& other, Scope = {}) {
    range<Scope>{words_, 1}.merge(0, other.words_);
  }

  /// The sum, rounded to nearest even; a zero is +0. A NaN, or infinities of both signs, give NaN.
  CUSMITH_FUNCTION T value() const {
    const auto limb = [this](int i) { return static_cast<detail::amount>(words_[i]); };
    return detail::same_bits<T>(detail::round_sum<format>(
        limb, layout::limbs, layout::base, layout::special_in(words_[layout::limbs])));
  }

 private:
  template <class Scope>
  using range = detail::exact_range<T, detail::reducing<Scope>>;

  detail::u64 words_[layout::words];
};

/// `make_reducer<op::exact_sum>(cells, count)`: its `update` takes a term, or a row of them.
template <class T, auto Scope>
class reducer<op::exact_sum, exact_sum<T>, Scope>
    : public detail::sum_updates<
          detail::direct_sums<detail::exact_range<T, detail::reducing<decltype(Scope)>>>> {
 public:
  using value_type = exact_sum<T>;

  reducer() = default;
  CUSMITH_FUNCTION reducer(exact_sum<T>* data, detail::size_t count)
      : reducer::sum_updates(
            typename reducer::range_type{reinterpret_cast<detail::u64*>(data), count}) {}

  CUSMITH_FUNCTION exact_sum<T>* data() const {
    return reinterpret_cast<exact_sum<T>*>(this->sums().target.words);
  }
};

#ifdef __CUDACC__

template <class T, auto Scope>
class block_reducer<op::exact_sum, exact_sum<T>, Scope>
    : public detail::block_sum_updates<detail::exact_range<T, detail::reducing<decltype(Scope)>>> {
  using target_type = reducer<op::exact_sum, exact_sum<T>, Scope>;

 public:
  /// With less than a copy of the cells, it caches their busiest words, at 12 bytes each.
  CUSMITH_DEVICE block_reducer(target_type target, void* storage, detail::size_t bytes)
      : block_reducer::block_sum_updates(
            {reinterpret_cast<detail::u64*>(target.data()), target.size()}, storage, bytes) {}

  CUSMITH_DEVICE block_reducer(target_type target, detail::own_storage<exact_sum<T>> storage)
      : block_reducer(target, storage.for_elements(target.size()),
                      target.size() * sizeof(exact_sum<T>)) {}
};

#endif  // __CUDACC__

}  // namespace cusmith
