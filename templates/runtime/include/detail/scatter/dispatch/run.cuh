// Runs a schedule. Only the methods that an accumulator can take are compiled for it.
#pragma once

#include "methods.cuh"
#include "partitioned.cuh"

namespace cusmith::detail::scattering {
namespace {

/// The methods that take updates element by element.
template <class A, class Index, class Source>
cudaError_t run_by_elements(const request<A, Index, Source>& all, const schedule& chosen,
                            arena scratch, launcher& on) {
  if (chosen.how == method::privatized) return run_privatized(all, scratch, on);
  return chosen.selects ? run_selected(all, scratch, on) : run_partitioned(all, scratch, on);
}

/// Any method but `grouped`, for a plain accumulator.
template <class A, class Index, class Source>
cudaError_t run_in_place(const request<A, Index, Source>& all, const schedule& chosen,
                         arena scratch, launcher& on) {
  const bool is_direct = chosen.how == method::direct;
  if (!is_direct && chosen.how != method::chunked) return run_by_elements(all, chosen, scratch, on);
  // Without an atomic for a whole packet, adjacent lanes had better send adjacent elements.
  constexpr u32 length = packet_length<A, typename Source::raw>;
  if constexpr (sizeof(typename A::element) < 4 || A::traits().has_vector_atomics) {
    const bool sends_packets = sizeof(typename A::element) < 4 || on.gpu.code.has_vector_atomics();
    if (sends_packets && all.takes_packets(length))
      return is_direct ? run_direct<length>(all, on) : run_chunked<length>(all, on);
  }
  return is_direct ? run_direct<1>(all, on) : run_chunked<1>(all, on);
}

/// Counts each row's updates for a mean, by a scatter of ones with whatever scratch there is.
template <class A, class Index, class Source>
cudaError_t count_terms(const request<A, Index, Source>& window, const totals_table& totals,
                        arena scratch, launcher& on) {
  using counter = typename A::counter;
  using ones = computed_source<constant_value<u32>, u32, u32, void, void>;
  machine unforced = on;
  unforced.tuned.forced_method = method::automatic;
  for (u64 plane = 0; plane < totals.count_planes; ++plane) {
    const u64 first = plane * dense_totals_setup::updates_in_plane;
    const u64 count = smaller(window.size.count - first, dense_totals_setup::updates_in_plane);
    const request<counter, Index, ones> counting{
        {window.size.cells, count, 1, false, counter::traits(), initial::included, true},
        {totals.counts + plane * totals.slots, 1, true, {}},
        window.index,
        {{1}},
        window.skip,
        window.all_cells,
        window.first_row,
        first};
    CUSMITH_TRY(
        run_in_place(counting, choose_method(counting.size, unforced, scratch), scratch, on));
  }
  return cudaSuccess;
}

template <class A, class Index, class Source>
cudaError_t run_on_totals(const request<A, Index, Source>& all, const schedule& chosen,
                          arena scratch, launcher& on) {
  const dense_totals_setup setup(all.size, on, scratch);
  const totals_table totals = with_cleared_bits<A>(setup.totals);
  return all.for_each_window(setup.cut, [&](request<A, Index, Source> window) {
    window.to.totals = totals;
    CUSMITH_TRY(on.launch(clear_totals_kernel<totals_table>, shape_for(totals, 8, on), totals));
    // The last window is set up as the others are. Its further rows are never finished.
    const request<typename A::wide, Index, Source> inner{
        all.size.of_totals(setup.cut.rows),
        {reinterpret_cast<typename A::total*>(totals.planes), all.size.width, true, {}},
        all.index,
        all.source,
        all.skip,
        all.all_cells,
        window.first_row};
    CUSMITH_TRY(run_in_place(inner, chosen, scratch, on));
    if constexpr (A::counts_terms)
      CUSMITH_TRY(count_terms(window, totals, scratch.limited_to(chosen.scratch_bytes), on));
    return finish_totals<A>(window.to, window.to.pitch, on);
  });
}

/// Any method but `grouped`, for records.
template <class A, class Index, class Source>
cudaError_t run_on_records(const request<A, Index, Source>& all, const schedule& chosen,
                           arena scratch, launcher& on) {
  if constexpr (A::has_atomics) {
    if (chosen.how == method::direct) return run_direct<1>(all, on);
  }
  if constexpr (A::has_table) {
    return chosen.how == method::privatized ? run_privatized(all, scratch, on)
                                            : run_by_numbers(all, scratch, on);
  } else {
    return cudaErrorNotSupported;
  }
}

template <class A, class Index, class Source>
cudaError_t run_schedule(const request<A, Index, Source>& all, const schedule& chosen,
                         void* scratch, launcher& on) {
  const arena all_scratch(chosen.scratch_limit, scratch);
  if (chosen.how == method::grouped) return run_grouped(all, all_scratch, on);
  if constexpr (A::shares == sharing::in_place) {
    return run_in_place(all, chosen, all_scratch, on);
  } else if constexpr (A::shares == sharing::dense_totals) {
    return run_on_totals(all, chosen, all_scratch, on);
  } else if constexpr (A::shares == sharing::own_tables) {
    return run_on_records(all, chosen, all_scratch, on);
  } else {
    return run_by_elements(all, chosen, all_scratch, on);
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
