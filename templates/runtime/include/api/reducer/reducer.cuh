// Accumulates into an array that nobody reads until the updates are over.
#pragma once

#include "../../detail/reducer/operands.cuh"
#include "../../detail/reducer/row.cuh"
#include "../../op.cuh"
#include "../../options.cuh"
#include "../memory/aligned_buffer.cuh"

namespace cusmith {
namespace detail {

/// The `update` calls of `Self`, a reducer or a block_reducer. They check the index, turn the
/// operands into words, and pass them to `Self::send<N>(index, operand)`. Only their bodies name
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
      check_and_send<N, Checked>(index, values);
    }
  }

  template <int N, bool Checked, class Index, class Given>
  CUSMITH_FUNCTION void check_and_send(Index index, const Given* values) const {
    using bits = typename parts_of<Op, T>::element::bits;
    constexpr int parts = parts_of<Op, T>::parts;
    const auto& self = static_cast<const Self&>(*this);
    const auto operand = [values](int k) { return operand_at<bits, T>(values, k); };
    if constexpr (Checked) {
      ensure_elements<N>(index, self.size(), some_word_of(operand(0)));
    }
    CUSMITH_REQUIRE(has_alignment(self.data(), alignof(bits)),
                    "a reducer's range is not aligned for its type");
    CUSMITH_REQUIRE(takes_atomics(self.data()),
                    "a reducer's range is in neither global nor shared memory");
    self.template send<N * parts>(as_index(index) * parts, operand);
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

  T* data_;
  detail::size_t count_;
};

template <class Op, class T, class Scope = detail::device_t>
CUSMITH_FUNCTION reducer<Op, T, Scope{}> make_reducer(T* data, detail::size_t count, Scope = {}) {
  static_assert(detail::is_scope<Scope>, "after its range a reducer takes a scope");
  return {data, count};
}

}  // namespace cusmith
