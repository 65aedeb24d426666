// Sends updates straight to the table, by one atomic for each packet of a row.
#pragma once

#include "../accumulators/plain.cuh"
#include "../sources/updates.cuh"

namespace cusmith::detail::scattering {

/// Numbers packets row by row: `width` of each update from `first_update`, starting at its packet
/// `first_packet`. Numbers from `end` on don't exist, and nor do packets beyond a row.
struct packet_grid {
  u32 first_update;
  u32 first_packet;
  u32 width;
  divider by_width;
  u32 end;
};

/// An update a long way from this one, by a fraction of all that no period of the indices is likely
/// to have. A row that both have is probably hot, where one that neighbours share may only be
/// local.
CUSMITH_DEVICE u32 far_from(u32 update, u32 count) {
  const u32 beyond = update + static_cast<u32>(u64{count} * 0x61C88647U >> 32);
  return beyond < count ? beyond : beyond - count;
}

/// The whole warp merges the values of lanes that are `sending` to one element, where many do.
/// False if another lane has taken over this one's.
template <class A>
CUSMITH_DEVICE bool merge_sending_lanes(const typename A::element* table, u64 at, bool sending,
                                        typename A::partial& value) {
  // A lane that isn't sending has an address of its own before the table, and so merges with none.
  return merge_lanes<A::merge>(whole_warp, table + (sending ? at : ~u64{this_lane()}), value);
}

/// The whole block sends the packets of a grid from number `first` on, `Held` for each thread at a
/// time. Adjacent lanes have adjacent ones, so that the table sees any order that the input has. If
/// rows `may_repeat`, lanes look for that.
template <class A, u32 N, int Held, class Pass>
CUSMITH_DEVICE void send_packets(const output<typename A::element>& to, const Pass& in,
                                 const packet_grid& grid, u32 first, bool may_repeat) {
  using loaded = packet<typename Pass::source_type::raw, N>;
  for (first += 32 * Held * this_warp(); first < grid.end; first += Held * blockDim.x) {
    integer_of<decltype(in.index.array)> indices[Held];
    u32 columns[Held];
    chunk<sizeof(loaded)> words[Held];
    CUSMITH_UNROLL
    for (u32 j = 0; j < Held; ++j) {
      const u32 number = first + 32 * j + this_lane();
      const u32 read = smaller(number, grid.end - 1);
      const u32 update = grid.by_width(read);
      const u32 column = (grid.first_packet + read - update * grid.width) * N;
      indices[j] = load_index(in.index, grid.first_update + update);
      words[j] = same_bits<chunk<sizeof(loaded)>>(
          in.source.template load<N>(grid.first_update + update, smaller(column, in.width - N)));
      columns[j] = both(number == read, column < in.width) ? column : no_key;
    }
    u32 rows[Held];
    to_window(in.index, indices, rows);
    CUSMITH_UNROLL
    for (u32 j = 0; j < Held; ++j) {
      const auto raw = same_bits<loaded>(words[j]);
      typename A::partial values[N];
      CUSMITH_UNROLL
      for (u32 k = 0; k < N; ++k) values[k] = A::lift(in.source.term(raw.elements[k]));
      bool sends = both(rows[j] != no_key, columns[j] != no_key);
      const u64 at = rows[j] * to.pitch + columns[j];
      if constexpr (N == 1) {
        if (may_repeat) sends &= merge_sending_lanes<A>(to.table, at, sends, values[0]);
        A::send_lanes(to.table, to.size, at, sends, values[0]);
      } else {
        if (sends) A::send_row(to.table + at, values);
        sync_lanes(whole_warp);
      }
    }
  }
}

}  // namespace cusmith::detail::scattering
