// The launches of the methods but `partitioned`.
#pragma once

#include "request.cuh"
#include "segmented.cuh"

namespace cusmith::detail::scattering {
namespace {

template <class A, class Index, class Source>
cudaError_t run_privatized(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  const privatized_setup setup(all.size, on, scratch);
  return all.for_each_window(setup.cut, [&](request<A, Index, Source> window) {
    window.to.totals = setup.totals;
    // Blocks add to an exact sum's totals in every pass, and write their own tables afresh.
    constexpr bool adds = A::shares == sharing::sparse_totals;
    if (adds && setup.totals.slots != 0)
      CUSMITH_TRY(on.launch(clear_totals_kernel<totals_table>, shape_for(setup.totals, 2, on),
                            setup.totals));
    CUSMITH_TRY(window.for_each_pass(setup.cut, [&](const auto& in) {
      const dim3 grid(setup.blocks, divide_up(in.keys(), setup.layout.band));
      CUSMITH_TRY(on.launch(privatized_kernel<A, pass<Index, Source>>,
                            {grid, most_threads, setup.layout.shared_bytes}, window.to, in,
                            setup.layout));
      if (adds || setup.layout.alone) return cudaSuccess;
      window.to.totals.slots = grid.x * grid.y;
      return finish_totals<A>(window.to, window.to.pitch, on);
    }));
    return adds ? finish_totals<A>(window.to, window.to.pitch, on) : cudaSuccess;
  });
}

template <u32 N, class A, class Index, class Source>
cudaError_t run_direct(const request<A, Index, Source>& all, launcher& on) {
  const auto packets = static_cast<u32>(all.size.width / N);
  const direct_setup setup(all.size, on, packets);
  return all.for_each(setup.cut, [&](const auto& to, const auto& in) {
    const launch_shape shape{divide_up(in.index.count * packets, setup.threads), setup.threads,
                             setup.shared_bytes};
    return on.launch(direct_kernel<A, N, pass<Index, Source>>, shape, to.table, in, packets,
                     divider(packets), setup.enough);
  });
}

template <u32 N, class A, class Index, class Source>
cudaError_t run_chunked(const request<A, Index, Source>& all, launcher& on) {
  const chunked_setup setup(all.size, on, all.size.width / N);
  return all.for_each(setup.cut, [&](const auto& to, const auto& in) {
    const dim3 grid(divide_up(in.index.count, setup.layout.chunk), setup.bands);
    const u32 bytes = setup.layout.shared_bytes(N * sizeof(typename A::total));
    return on.launch(chunked_kernel<A, N, pass<Index, Source>>, {grid, row_threads, bytes}, to, in,
                     setup.layout);
  });
}

template <class A, class Index, class Source>
cudaError_t run_grouped(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  const grouped_setup setup(all.size, on, scratch);
  const grouping_layout& layout = setup.layout;
  // Otherwise the table has been prepared, and a later pass must see what earlier ones have stored.
  const initial old_values = setup.applies_initial           ? all.size.old_values
                             : setup.cut.for_each_window > 1 ? initial::included
                                                             : initial::replaced;
  return all.for_each(setup.cut, [&](const auto& to, const auto& in) {
    const auto blocks = [](u32 work, u32 held) { return divide_up(work, simple_threads * held); };
    CUSMITH_TRY(
        fill(reinterpret_cast<chunk<16>*>(layout.lists.header), setup.cleared_chunks, {}, on));
    CUSMITH_TRY(on.launch(rank_kernel<Index>,
                          {blocks(in.index.count, held_for_ranking), simple_threads}, in.index,
                          layout));
    CUSMITH_TRY(on.launch(allot_kernel<grouping_layout>,
                          {blocks(layout.group_count, held_for_listing), simple_threads}, layout));
    // Few updates may have large totals to clear.
    const u32 placing = larger(blocks(in.index.count, held_for_placing),
                               on.blocks_for(setup.pieces.exact.plane_chunks, simple_threads));
    CUSMITH_TRY(
        on.launch(place_kernel<Index>, {placing, simple_threads}, in.index, layout, setup.pieces));
    const segmented_reduction<A, located<Source>> reduction{
        {to.table, nullptr, to.pitch, in.width, old_values},
        located<Source>{in.source},
        in.index.count,
        in.index.skip,
        layout.sorted(in.index.rows),
        layout.lists.most,
        setup.order,
        setup.pieces};
    return reduction.run(on);
  });
}

}  // namespace
}  // namespace cusmith::detail::scattering
