// Accumulates into an array that nobody reads until the updates are over.
#pragma once

#include "../../detail/reducer/operands.cuh"
#include "../../detail/reducer/stencil.cuh"
#include "../../op.cuh"
#include "../../options.cuh"
#include "../memory/aligned_buffer.cuh"

namespace cusmith {
namespace detail {

/// The `update` calls of `Self`, a reducer or a block_reducer. They check the index, turn the
/// operands into words, and pass them to one of the two `Self::send`. Only their bodies name
/// the reduction, so the type's header may come later.
template <class Self, class Op, class T>
class updates {
 public:
  using value_type = T;

  /// `data[index] = data[index] op operand`, from any set of lanes.
  template <class Index>
  CUSMITH_FUNCTION void update(Index index, operand_of<T> operand) const {
    const T& value = operand;
    pass_on<1>(index, &value);
  }

  /// A reducer of f32 also takes f16, bf16 and fp8.
  template <class Index, class Given, enable_if<is_same<T, float> && is_class<Given>> = 0>
  CUSMITH_FUNCTION void update(Index index, Given operand) const {
    const conditional<widens<T, Given>, Given, T> value = operand;
    pass_on<1>(index, &value);
  }

  /// The same for each element of `row`, into `data[index]` and those after it.
  template <class Index, class Given, int N, int Align>
  CUSMITH_FUNCTION void update(Index index, const aligned_buffer<Given, N, Align>& row) const {
    static_assert(is_same<Given, T> || widens<T, Given>,
                  "a row has its reducer's type, or narrow floats for a reducer of f32");
    pass_on<N>(index, row.data());
  }

  /// `data[index + offsets[k]] op= terms[k]` for each `k`; both are aligned_buffers. Lanes with
  /// the same index and offsets merge all their terms at once.
  template <class Index, class Offset, class Given, int N, int OffsetsAlign, int Align>
  CUSMITH_FUNCTION void update(
      [[maybe_unused]] Index index, [[maybe_unused]] const buffer<Offset, N, OffsetsAlign>& offsets,
      [[maybe_unused]] const aligned_buffer<Given, N, Align>& terms) const {
    static_assert(is_integer<Offset> && sizeof(Offset) <= sizeof(size_t),
                  "offsets are integers of up to 64 bits: are the arguments swapped?");
    static_assert(is_same<Given, T> || widens<T, Given>,
                  "terms have their reducer's type, or narrow floats for a reducer of f32");
    if constexpr (!is_defined<reduction<Op, tag_of<T>>>) {
      [[maybe_unused]] missing_reducer<Op, T> error;
    } else if constexpr (N > 0) {
      const auto operand = operands_in(terms.data());
      ensure_stencil<N>(index, offsets.data(), self().size(), some_word_of(operand(0)));
      self().template send<N, parts_of<Op, T>::parts>(as_index(index), offsets.data(), operand);
    }
  }

  /// For a caller that has made sure of `index < size()`.
  template <class Index>
  CUSMITH_FUNCTION void update_unchecked(Index index, operand_of<T> operand) const {
    const T& value = operand;
    pass_on<1, false>(index, &value);
  }

 private:
  friend Self;
  updates() = default;

  template <int N, bool Checked = true, class Index, class Given>
  CUSMITH_FUNCTION void pass_on([[maybe_unused]] Index index,
                                [[maybe_unused]] const Given* values) const {
    if constexpr (!is_defined<reduction<Op, tag_of<T>>>) {
      [[maybe_unused]] missing_reducer<Op, T> error;
    } else if constexpr (N > 0) {
      constexpr int parts = parts_of<Op, T>::parts;
      const auto operand = operands_in(values);
      if constexpr (Checked) ensure_elements<N>(index, self().size(), some_word_of(operand(0)));
      self().template send<N * parts>(as_index(index) * parts, operand);
    }
  }

  CUSMITH_FUNCTION const Self& self() const { return static_cast<const Self&>(*this); }

  /// Starts an update, and gives the function from `k` to the k-th word of `values`.
  template <class Given>
  CUSMITH_FUNCTION auto operands_in(const Given* values) const {
    using bits = typename parts_of<Op, T>::element::bits;
    CUSMITH_REQUIRE(has_alignment(self().data(), alignof(bits)),
                    "a reducer's range is not aligned for its type");
    CUSMITH_REQUIRE(takes_atomics(self().data()),
                    "a reducer's range is in neither global nor shared memory");
    return [values](int k) { return operand_at<bits, T>(values, k); };
  }
};

}  // namespace detail

/// Accumulates into `[data, data + count)`, which it owns while threads update it: read the values
/// after the kernel, or after a barrier across all updaters. `Scope` includes all of those. Pass it
/// by value.
template <class Op, class T, auto Scope = scope::device>
class reducer : public detail::updates<reducer<Op, T, Scope>, Op, T> {
  friend detail::updates<reducer, Op, T>;

 public:
  reducer() = default;
  CUSMITH_FUNCTION reducer(T* data, detail::size_t count) : data_(data), count_(count) {
    // These are updated through the word around them, so the hardware wouldn't notice.
    CUSMITH_ENSURE(alignof(T) != 2 || detail::has_alignment(data, 2),
                   "a reducer's range is not aligned for its type");
  }

  CUSMITH_FUNCTION T* data() const { return data_; }
  CUSMITH_FUNCTION detail::size_t size() const { return count_; }

 private:
  template <int N, class Operand>
  CUSMITH_FUNCTION void send(detail::size_t index, Operand operand) const {
    detail::update_row<N>(detail::range_of<Op, decltype(Scope)>(data_, count_), index, operand);
  }

  template <int N, int Parts, class Offset, class Operand>
  CUSMITH_FUNCTION void send(detail::size_t index, const Offset* offsets, Operand operand) const {
    const auto target = detail::range_of<Op, decltype(Scope)>(data_, count_);
    detail::update_stencil<N, Parts>(target, index, offsets, operand);
  }

  T* data_;
  detail::size_t count_;
};

template <class Op, class T, class Scope = detail::device_t>
CUSMITH_FUNCTION reducer<Op, T, Scope{}> make_reducer(T* data, detail::size_t count, Scope = {}) {
  static_assert(detail::is_scope<Scope>, "after its range a reducer takes a scope");
  return {data, count};
}

}  // namespace cusmith
