// Each method's launches.
#pragma once

#include "../kernels/buckets.cuh"
#include "../kernels/elementwise.cuh"
#include "../kernels/partition.cuh"
#include "../kernels/segmented.cuh"
#include "../kernels/selection.cuh"
#include "../kernels/totals.cuh"
#include "choose.cuh"
#include "launcher.cuh"

namespace cusmith::detail::scattering {
namespace {

/// A problem with its arrays. The table has the rows from `first_row` of one with `all_cells`.
template <class A, class Index, class Source>
struct request {
  using element = typename A::element;
  using pass_type = pass<Index, Source>;

  /// Calls `work(request)` for each window of the table.
  template <class Work>
  cudaError_t for_each_window(const passes& cut, Work work) const {
    for (u64 row = 0; row == 0 || row < size.cells; row += cut.rows) {
      request window = *this;
      window.first_row += row;
      window.size.cells = smaller(size.cells - row, cut.rows);
      window.to.table += row * to.pitch;
      CUSMITH_TRY(work(window));
    }
    return cudaSuccess;
  }

  /// Calls `work(pass)` for each pass over the input, for a request of one window.
  template <class Work>
  cudaError_t for_each_pass(const passes& cut, Work work) const {
    const auto width = static_cast<u32>(size.width);
    for (u64 first = 0; first < size.count; first += cut.updates) {
      const auto count = static_cast<u32>(smaller(size.count - first, cut.updates));
      const pass_indices<Index> indices{index, first_update + first, count, static_cast<u32>(size.cells), first_row, all_cells, skip};
      CUSMITH_TRY(work(pass_type{indices, source.after(first, 0), width, divider(width)}));
    }
    return cudaSuccess;
  }

  /// Calls `work(output, pass)` for each pass of each window.
  template <class Work>
  cudaError_t for_each(const passes& cut, Work work) const {
    return for_each_window(cut, [&](const request& window) {
      return window.for_each_pass(cut, [&](const pass_type& in) { return work(window.to, in); });
    });
  }

  /// Whether threads can take rows in packets of `length`.
  bool takes_packets(u32 length) const {
    return size.width % length == 0 && to.pitch % length == 0 && source.loads_packets(length) &&
           has_alignment(to.table, smaller(length * sizeof(element), 16));
  }

  problem size;
  output<element> to;
  Index index;
  Source source;
  bool skip;
  u64 all_cells;
  u64 first_row = 0;
  u64 first_update = 0;
};

template <class Element>
cudaError_t fill(Element* array, u64 count, same<Element> value, launcher& on) {
  return on.launch(fill_kernel<Element>, {on.blocks_for(count, 2 * simple_threads, 8), simple_threads}, array, count, value);
}

/// Gives `totals` the bits that they are cleared to.
template <class A>
totals_table with_cleared_bits(totals_table totals) {
  if constexpr (A::shares == sharing::dense_totals) {
    packet<typename A::total, 16 / sizeof(typename A::total)> cleared;
    for (auto& each : cleared.elements) each = A::no_total();
    totals.cleared = same_bits<chunk<16>>(cleared);
  }
  return totals;
}

inline launch_shape shape_for(const totals_table& totals, u32 held, const machine& on) {
  return {on.blocks_for(u64{totals.slots} * totals.slot_cells, u64{held} * simple_threads, 8), simple_threads};
}

/// The slots of `to.totals` are `pitch` elements apart in a table that ends after `size`.
template <class A>
cudaError_t finish_totals(const output<typename A::element>& to, u64 pitch, u64 size, launcher& on) {
  if constexpr (A::shares != sharing::in_place) {
    const launch_shape shape = shape_for(to.totals, A::shares == sharing::dense_totals ? held_for_finishing : 1, on);
    if (to.totals.slots != 0) return on.launch(finish_totals_kernel<A>, shape, to, pitch, size);
  }
  return cudaSuccess;
}

template <class A, class Index, class Source>
cudaError_t run_privatized(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  const privatized_plan plan(all.size, on, scratch);
  return all.for_each_window(plan.cut, [&](request<A, Index, Source> window) {
    window.to.totals = plan.totals;
    if (plan.totals.slots != 0)
      CUSMITH_TRY(on.launch(clear_totals_kernel<totals_table>, shape_for(plan.totals, 2, on), plan.totals));
    CUSMITH_TRY(window.for_each_pass(plan.cut, [&](const auto& in) {
      const dim3 grid(plan.blocks, divide_up(in.keys(), plan.layout.band));
      return on.launch(privatized_kernel<A, pass<Index, Source>>, {grid, most_threads, plan.layout.shared_bytes}, window.to, in, plan.layout);
    }));
    return finish_totals<A>(window.to, window.to.pitch, window.size.keys(), on);
  });
}

/// The second half of `partitioned`. `between()` runs once the totals are clear.
template <class A, class Between>
cudaError_t reduce_buckets(output<typename A::element> to, u64 keys, const partitioned_plan& plan, launcher& on, Between between) {
  const u32 blocks = on.gpu.multiprocessors;
  to.totals = plan.totals;
  if constexpr (A::shares != sharing::in_place) {
    if (plan.totals.slots != 0)
      CUSMITH_TRY(on.launch(split_buckets_kernel<u32>, {blocks, most_threads, plan.list_bytes}, plan.layout, plan.totals, blocks));
  }
  CUSMITH_TRY(between(to));
  CUSMITH_TRY(on.launch(buckets_kernel<A>, {blocks, most_threads, plan.bucket_bytes + plan.list_bytes}, to, static_cast<u32>(keys), plan.layout, plan.bucket_bytes));
  return finish_totals<A>(to, plan.layout.bucket_keys, keys, on);
}

/// Takes the segments of a pass that are better not partitioned, and leaves its verdicts in `plan`.
template <class A, class Pass>
cudaError_t run_survey(const output<typename A::element>& to, const Pass& in, const problem& size, partitioned_plan& plan, launcher& on) {
  survey_results& survey = plan.survey;
  // A segment has whole tiles of every kernel.
  survey.length = static_cast<u32>(round_up(divide_up(in.elements(), on.gpu.multiprocessors), larger(plan.layout.tile_size, 256)));
  survey.segments = divide_up(in.elements(), survey.length);
  survey.by_length = divider(survey.length);
  table_footprint with_owners = size.traits.table;
  with_owners.bits_per_key += 32;
  const survey_model model = cost_model(size, on).for_survey(plan);
  const u32 room = with_owners.keys_in(smaller(on.shared_bytes(), on.tuned.most_copied_bytes));
  const u32 slots = model.takes_skewed ? room : smaller(room, 2 * most_threads);
  return on.launch(survey_kernel<A, Pass>, {survey.segments, most_threads, with_owners.bytes_for(slots)}, to, in, plan.layout, survey,
                        model, slots);
}

template <class A, class Index, class Source>
cudaError_t run_partitioned(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  partitioned_plan plan(all.size, on, scratch, false);
  return all.for_each(plan.cut, [&](const auto& to, const auto& in) {
    plan.layout.tiles = divide_up(in.elements(), plan.layout.tile_size);
    if constexpr (A::shares == sharing::in_place) {
      CUSMITH_TRY(run_survey<A>(to, in, all.size, plan, on));
    } else {
      plan.survey = {};
      CUSMITH_TRY(fill(plan.layout.sizes, plan.layout.counters(), 0, on));
    }
    const launch_shape shape{plan.blocks, plan.threads, tile_sorter_bytes(plan.layout, sizeof(typename A::partial))};
    if (A::shares == sharing::in_place) on.drain();
    CUSMITH_TRY(on.launch(partition_kernel<A, pass<Index, Source>>, shape, to.table, in, plan.layout, plan.survey));
    return reduce_buckets<A>(to, in.keys(), plan, on, [](const auto&) { return cudaSuccess; });
  });
}

template <class A, class Index, class Source>
cudaError_t plan_windows(const request<A, Index, Source>& window, const partitioned_plan& plan, launcher& on) {
  CUSMITH_TRY(fill(plan.bucket_sizes, plan.all_buckets, 0, on));
  CUSMITH_TRY(fill(plan.windows, plan.rounds, {}, on));
  const u32 band = smaller(plan.all_buckets, on.shared_bytes() / 4);
  CUSMITH_TRY(window.for_each_pass(plan.cut, [&](const auto& in) {
    const dim3 grid(on.gpu.multiprocessors, divide_up(plan.all_buckets, band));
    return on.launch(histogram_kernel<pass<Index, no_values>>, {grid, most_threads, band * 4}, {in.index, {}, in.width, in.by_width},
                     plan.layout.by_bucket, plan.bucket_sizes, band);
  }));
  return on.launch(plan_windows_kernel<u64>, {1, 32}, plan.bucket_sizes, static_cast<u32>(window.size.keys()), plan.layout, plan.capacity, plan.windows);
}

template <class A, class Index, class Source>
cudaError_t run_selected(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  partitioned_plan plan(all.size, on, scratch, true);
  const launch_shape sorting{plan.blocks, plan.threads, tile_sorter_bytes(plan.layout, sizeof(typename A::partial))};
  return all.for_each_window(plan.cut, [&](const auto& window) {
    CUSMITH_TRY(plan_windows(window, plan, on));
    for (u32 round = 0; round < plan.rounds; ++round) {
      plan.layout.window = plan.windows + round;
      CUSMITH_TRY(fill(plan.layout.sizes, plan.layout.counters(), 0, on));
      on.drain();
      CUSMITH_TRY(window.for_each_pass(plan.cut, [&](const auto& in) {
        return on.launch(selecting_partition_kernel<A, pass<Index, Source>>, sorting, in, plan.layout);
      }));
      // A bucket that overflows scratch by itself is reduced straight from the input.
      const privatized_layout oversize{plan.layout.bucket_keys, plan.bucket_bytes, false, plan.layout.window};
      CUSMITH_TRY(reduce_buckets<A>(window.to, window.size.keys(), plan, on, [&](const auto& to) {
        return window.for_each_pass(plan.cut, [&](const auto& in) {
          return on.launch(privatized_kernel<A, pass<Index, Source>>, {on.gpu.multiprocessors, most_threads, plan.bucket_bytes}, to, in, oversize);
        });
      }));
    }
    return cudaSuccess;
  });
}

template <u32 N, class A, class Index, class Source>
cudaError_t run_direct(const request<A, Index, Source>& all, launcher& on) {
  const auto packets = static_cast<u32>(all.size.width / N);
  const direct_plan plan(all.size, on, packets);
  return all.for_each(plan.cut, [&](const auto& to, const auto& in) {
    const launch_shape shape{divide_up(in.index.count * packets, plan.threads), plan.threads, plan.shared_bytes};
    return on.launch(direct_kernel<A, N, pass<Index, Source>>, shape, to.table, in, packets, divider(packets), plan.enough);
  });
}

template <u32 N, class A, class Index, class Source>
cudaError_t run_chunked(const request<A, Index, Source>& all, launcher& on) {
  chunked_plan plan(all.size, on, all.size.width / N);
  // Grouping leaves out the updates of other windows before their rows are read.
  if (all.size.width >= 8 && plan.cut.rows < all.all_cells) plan.layout.local_votes = 0;
  return all.for_each(plan.cut, [&](const auto& to, const auto& in) {
    const dim3 grid(divide_up(in.index.count, plan.layout.chunk), plan.bands);
    const u32 bytes = plan.layout.shared_bytes(N * sizeof(typename A::total));
    return on.launch(chunked_kernel<A, N, pass<Index, Source>>, {grid, row_threads, bytes}, to, in, plan.layout);
  });
}

template <u32 N, class A, class Index, class Source>
cudaError_t run_grouped(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  const grouped_plan plan(all.size, on, scratch);
  const grouping_layout& layout = plan.layout;
  const auto team = static_cast<u32>(all.size.width / N);
  const u32 teams = clamped(u64{on.gpu.multiprocessors} * most_threads * on.tuned.segmented_waves / team, 1, layout.most_segments);
  return all.for_each(plan.cut, [&](output<typename A::element> to, const auto& in) {
    to.totals = with_cleared_bits<A>(plan.totals);
    if (A::shares == sharing::sparse_totals) to.totals.packet = N, to.totals.packets = team;
    // A later pass must see what the earlier ones have stored.
    to.includes_old |= plan.cut.for_each_window > 1;
    CUSMITH_TRY(fill(reinterpret_cast<chunk<16>*>(layout.counts), plan.cleared_chunks, {}, on));
    CUSMITH_TRY(on.launch(rank_kernel<Index>, {divide_up(in.index.count, simple_threads * held_for_ranking), simple_threads}, in.index, layout));
    CUSMITH_TRY(on.launch(allot_kernel<totals_table>, {divide_up(layout.group_count, simple_threads), simple_threads}, layout, to.totals));
    // Few updates may have large totals to clear.
    const u32 placing = larger(divide_up(in.index.count, simple_threads * held_for_placing), on.blocks_for(to.totals.plane_chunks, simple_threads));
    CUSMITH_TRY(on.launch(place_kernel<Index>, {placing, simple_threads}, in.index, layout, to.totals));
    CUSMITH_TRY(on.launch(segmented_kernel<A, N, Source>, {divide_up(teams * team, segmented_threads), segmented_threads}, to, in.source, layout, team, divider(team), teams));
    return finish_totals<A>(to, to.pitch, in.index.rows * to.pitch, on);
  });
}

}  // namespace
}  // namespace cusmith::detail::scattering
