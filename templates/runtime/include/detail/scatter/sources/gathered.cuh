// The source of `cusmith::gather`.
#pragma once

#include "../sizes.cuh"
#include "indices.cuh"
#include "sources.cuh"

namespace cusmith::detail::scattering {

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

}  // namespace cusmith::detail::scattering
