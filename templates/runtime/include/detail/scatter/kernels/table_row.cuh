// Where a segmented reduction's results go.
#pragma once

#include "../../platform/copy_chunk.cuh"
#include "teams.cuh"

namespace cusmith::detail::scattering {

template <class Element>
struct row_output {
  Element* table;
  /// For scatter_arg.
  u64* positions;
  u64 pitch;
  u32 width;
  initial old_values;
};

/// A thread's packets of a row of the table.
template <class A, class Columns>
class table_row {
  using element = typename A::element;
  using elements = packet<element, Columns::length>;
  using words = packed<element, Columns::length>;

 public:
  /// Starts to read the old values, if they take part and the thread is to store `some` terms.
  CUSMITH_DEVICE table_row(const row_output<element>& to, u32 row, Columns columns, bool some)
      : to_(to), columns_(columns), row_(row) {
    elements empty;
    CUSMITH_UNROLL
    for (element& value : empty.elements) value = A::empty();
    CUSMITH_UNROLL
    for (u32 k = 0; k < Columns::packets; ++k) {
      old_[k] = same_bits<words>(empty);
      if (!some || to.old_values != initial::included) continue;
      if constexpr (is_record<words>) {
        old_[k] = *address(k);
      } else {
        copy_chunk(old_ + k, reinterpret_cast<const words*>(address(k * Columns::length)));
      }
    }
  }

  /// That of the thread's `c`-th column.
  CUSMITH_DEVICE element* address(u32 c) const {
    return to_.table + columns_[c] + row_ * to_.pitch;
  }

  /// Gives a bit for each of the thread's columns that the accumulator couldn't settle, which is
  /// left with its old value.
  CUSMITH_DEVICE u32 store(const tally<A, Columns::count>& mine) const {
    u32 unsettled = 0;
    CUSMITH_UNROLL
    for (u32 k = 0; k < Columns::packets; ++k) {
      if (k != 0 && !columns_.has(k)) break;
      auto values = same_bits<elements>(old_[k]);
      if (mine.terms != 0) {
        CUSMITH_UNROLL
        for (u32 n = 0; n < Columns::length; ++n) {
          const u32 c = k * Columns::length + n;
          const bool includes_old = to_.old_values == initial::included;
          if (!A::finish(mine.sums[c], mine.terms, includes_old, values.elements[n]))
            unsettled |= 1U << c;
        }
      }
      if constexpr (finds_positions<A>) {
        CUSMITH_UNROLL
        for (u32 n = 0, c = k * Columns::length; n < Columns::length; ++n, ++c)
          to_.positions[address(c) - to_.table] = A::position(mine.sums[c], values.elements[n]);
      }
      if (mine.terms == 0 && to_.old_values != initial::ignored) continue;
      if constexpr (is_record<words>) {
        *address(k) = values.elements[0];
      } else {
        store_once(reinterpret_cast<words*>(address(k * Columns::length)),
                   same_bits<words>(values));
      }
    }
    return unsettled;
  }

 private:
  const row_output<element>& to_;
  Columns columns_;
  u32 row_;
  words old_[Columns::packets];
};

}  // namespace cusmith::detail::scattering
