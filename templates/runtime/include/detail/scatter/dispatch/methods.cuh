// The launches of the methods but `partitioned`.
#pragma once

#include "../kernels/segmented.cuh"
#include "request.cuh"

namespace cusmith::detail::scattering {
namespace {

template <class A, class Index, class Source>
cudaError_t run_privatized(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  const privatized_plan plan(all.size, on, scratch);
  return all.for_each_window(plan.cut, [&](request<A, Index, Source> window) {
    window.to.totals = plan.totals;
    if (plan.totals.slots != 0)
      CUSMITH_TRY(
          on.launch(clear_totals_kernel<totals_table>, shape_for(plan.totals, 2, on), plan.totals));
    CUSMITH_TRY(window.for_each_pass(plan.cut, [&](const auto& in) {
      const dim3 grid(plan.blocks, divide_up(in.keys(), plan.layout.band));
      return on.launch(privatized_kernel<A, pass<Index, Source>>,
                       {grid, most_threads, plan.layout.shared_bytes}, window.to, in, plan.layout);
    }));
    return finish_totals<A>(window.to, window.to.pitch, window.size.keys(), on);
  });
}

template <u32 N, class A, class Index, class Source>
cudaError_t run_direct(const request<A, Index, Source>& all, launcher& on) {
  const auto packets = static_cast<u32>(all.size.width / N);
  const direct_plan plan(all.size, on, packets);
  return all.for_each(plan.cut, [&](const auto& to, const auto& in) {
    const launch_shape shape{divide_up(in.index.count * packets, plan.threads), plan.threads,
                             plan.shared_bytes};
    return on.launch(direct_kernel<A, N, pass<Index, Source>>, shape, to.table, in, packets,
                     divider(packets), plan.enough);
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
    return on.launch(chunked_kernel<A, N, pass<Index, Source>>, {grid, row_threads, bytes}, to, in,
                     plan.layout);
  });
}

template <u32 N, class A, class Index, class Source>
cudaError_t run_grouped(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  const grouped_plan plan(all.size, on, scratch);
  const grouping_layout& layout = plan.layout;
  const auto team = static_cast<u32>(all.size.width / N);
  const u32 teams =
      clamped(u64{on.gpu.multiprocessors} * most_threads * on.tuned.segmented_waves / team, 1,
              layout.most_segments);
  return all.for_each(plan.cut, [&](output<typename A::element> to, const auto& in) {
    to.totals = with_cleared_bits<A>(plan.totals);
    if (A::shares == sharing::sparse_totals) to.totals.packet = N, to.totals.packets = team;
    // A later pass must see what the earlier ones have stored.
    to.includes_old |= plan.cut.for_each_window > 1;
    CUSMITH_TRY(fill(reinterpret_cast<chunk<16>*>(layout.counts), plan.cleared_chunks, {}, on));
    CUSMITH_TRY(
        on.launch(rank_kernel<Index>,
                  {divide_up(in.index.count, simple_threads * held_for_ranking), simple_threads},
                  in.index, layout));
    CUSMITH_TRY(on.launch(allot_kernel<totals_table>,
                          {divide_up(layout.group_count, simple_threads), simple_threads}, layout,
                          to.totals));
    // Few updates may have large totals to clear.
    const u32 placing = larger(divide_up(in.index.count, simple_threads * held_for_placing),
                               on.blocks_for(to.totals.plane_chunks, simple_threads));
    CUSMITH_TRY(
        on.launch(place_kernel<Index>, {placing, simple_threads}, in.index, layout, to.totals));
    CUSMITH_TRY(on.launch(segmented_kernel<A, N, Source>,
                          {divide_up(teams * team, segmented_threads), segmented_threads}, to,
                          in.source, layout, team, divider(team), teams));
    return finish_totals<A>(to, to.pitch, in.index.rows * to.pitch, on);
  });
}

}  // namespace
}  // namespace cusmith::detail::scattering
