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

}  // namespace cusmith::detail::scattering
