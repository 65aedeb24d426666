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

/// `Held` packets of `N` elements for each thread of a block, from number `first` of a grid.
/// Adjacent lanes have adjacent ones, so that the table sees any order that the input has.
template <class A, u32 N, int Held, class Pass>
class loaded_packets {
  using source = typename Pass::source_type;
  using loaded = packet<typename source::raw, N>;

 public:
  CUSMITH_DEVICE loaded_packets(const Pass& in, const packet_grid& grid, u32 first) : in_(&in) {
    CUSMITH_UNROLL
    for (u32 j = 0; j < Held; ++j) {
      if (j != 0) indices_[j] = indices_[0];
      if (j != 0 && first + j * blockDim.x + 32 * this_warp() >= grid.end) continue;
      const u32 number = first + j * blockDim.x + threadIdx.x;
      held_ = j + 1;
      const u32 read = smaller(number, grid.end - 1);
      const u32 update = grid.by_width(read);
      const u32 column = (grid.first_packet + read - update * grid.width) * N;
      indices_[j] = load_index(in.index, grid.first_update + update);
      values_[j] = same_bits<chunk<sizeof(loaded)>>(in.source.template load<N>(grid.first_update + update, smaller(column, in.width - N)));
      columns_[j] = both(number == read, column < in.width) ? column : no_key;
    }
  }

  /// Called by the whole warp. If rows `may_repeat`, its lanes look for that and merge.
  CUSMITH_DEVICE void send(const output<typename A::element>& to, bool may_repeat) const {
    u32 rows[Held];
    to_window(in_->index, indices_, rows);
    CUSMITH_UNROLL
    for (u32 j = 0; j < Held; ++j) {
      if (j == held_) break;
      const auto raw = same_bits<loaded>(values_[j]);
      typename A::partial values[N];
      CUSMITH_UNROLL
      for (u32 k = 0; k < N; ++k) values[k] = A::lift(source::term(raw.elements[k]));
      const bool sends = both(rows[j] != no_key, columns_[j] != no_key);
      const u64 at = rows[j] * to.pitch + columns_[j];
      if constexpr (N == 1) {
        // A lane that doesn't send has an address of its own before the table, and so merges with none.
        const bool leads = !may_repeat || merge_lanes<A::merge>(whole_warp, to.table + (sends ? at : ~u64{this_lane()}), values[0]);
        A::send_lanes(to.table, in_->index.rows * to.pitch - (to.pitch - in_->width), at, both(sends, leads), values[0]);
      } else {
        if (sends) A::send_row(to.table + at, values);
        sync_lanes(whole_warp);
      }
    }
  }

 private:
  const Pass* in_;
  /// How many of its packets exist for some lane of the warp.
  u32 held_ = 1;
  integer_of<decltype(Pass::index.array)> indices_[Held];
  u32 columns_[Held];
  /// As whole words, which narrow values stay packed in.
  chunk<sizeof(loaded)> values_[Held];
};

/// The whole block sends the packets of a grid from number `first` on.
template <class A, u32 N, int Held, class Pass>
CUSMITH_DEVICE void send_packets(const output<typename A::element>& to, const Pass& in, const packet_grid& grid, u32 first, bool may_repeat) {
  for (; first + 32 * this_warp() < grid.end; first += Held * blockDim.x) loaded_packets<A, N, Held, Pass>(in, grid, first).send(to, may_repeat);
}

}  // namespace cusmith::detail::scattering
