// The launches of the method `partitioned`.
#pragma once

#include "../kernels/buckets.cuh"
#include "../kernels/order_check.cuh"
#include "../kernels/partition.cuh"
#include "../kernels/selection.cuh"
#include "request.cuh"

namespace cusmith::detail::scattering {
namespace {

inline launch_shape bucket_shape(const partitioned_setup& setup, const machine& on) {
  return {on.gpu.multiprocessors, most_threads, setup.bucket_bytes + setup.list_bytes};
}

/// The second half of `partitioned`. `between()` runs once the totals are clear.
template <class A, class Between>
cudaError_t reduce_buckets(output<typename A::element> to, u64 keys, const partitioned_setup& setup,
                           launcher& on, Between between) {
  const u32 blocks = on.gpu.multiprocessors;
  to.totals = setup.totals;
  if constexpr (A::shares != sharing::in_place) {
    if (setup.totals.slots != 0)
      CUSMITH_TRY(on.launch(split_buckets_kernel<u32>, {blocks, most_threads, setup.list_bytes},
                            setup.layout, setup.totals, blocks));
  }
  CUSMITH_TRY(between(to));
  CUSMITH_TRY(on.launch(buckets_kernel<A>, bucket_shape(setup, on), to, static_cast<u32>(keys),
                        setup.layout, setup.bucket_bytes));
  return finish_totals<A>(to, setup.layout.bucket_keys, on);
}

/// Takes the sections of a pass that are better not partitioned, and leaves its verdicts in
/// `setup`.
template <class A, class Pass>
cudaError_t run_survey(const output<typename A::element>& to, const Pass& in, const problem& size,
                       partitioned_setup& setup, launcher& on) {
  survey_results& survey = setup.survey;
  // A section has whole tiles of every kernel.
  survey.length = static_cast<u32>(round_up(divide_up(in.elements(), on.gpu.multiprocessors),
                                            larger(setup.layout.tile_size, 256)));
  survey.sections = divide_up(in.elements(), survey.length);
  survey.by_length = divider(survey.length);
  table_footprint with_owners = size.traits.table;
  with_owners.bits_per_key += 32;
  const survey_model model = cost_model(size, on).for_survey(setup);
  const u32 room = with_owners.keys_in(smaller(on.shared_bytes(), on.tuned.most_copied_bytes));
  const u32 slots = model.takes_skewed ? room : smaller(room, 2 * most_threads);
  return on.launch(survey_kernel<A, Pass>,
                   {survey.sections, most_threads, with_owners.bytes_for(slots)}, to, in,
                   setup.layout, survey, model, slots);
}

template <class A, class Index, class Source>
cudaError_t run_partitioned(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  partitioned_setup setup(all.size, on, scratch, false);
  return all.for_each(setup.cut, [&](const auto& to, const auto& in) {
    setup.layout.tiles = divide_up(in.elements(), setup.layout.tile_size);
    if constexpr (A::shares == sharing::in_place) {
      CUSMITH_TRY(run_survey<A>(to, in, all.size, setup, on));
    } else {
      setup.survey = {};
      CUSMITH_TRY(fill(setup.layout.sizes, setup.cleared_counters, 0, on));
      constexpr int held = held_for_partition(sizeof(typename A::partial));
      if (setup.layout.disorder != nullptr)
        CUSMITH_TRY(on.launch(order_check_kernel<held, pass<Index, no_values>>,
                              {2 * setup.blocks, setup.threads},
                              {in.index, {}, in.width, in.by_width}, setup.layout));
    }
    const launch_shape shape{setup.blocks, setup.threads,
                             tile_sorter_bytes(setup.layout, sizeof(typename A::partial))};
    if (A::shares == sharing::in_place) on.drain();
    CUSMITH_TRY(on.launch(partition_kernel<A, pass<Index, Source>>, shape, to, in, setup.layout,
                          setup.survey));
    return reduce_buckets<A>(
        to, in.keys(), setup, on, [&]([[maybe_unused]] const auto& with_totals) {
          if constexpr (A::shares != sharing::in_place) {
            if (setup.layout.disorder != nullptr)
              return on.launch(buckets_kernel<A, pass<Index, Source>>, bucket_shape(setup, on),
                               with_totals, in.keys(), setup.layout, setup.bucket_bytes, in);
          }
          return cudaSuccess;
        });
  });
}

/// For records: see own_tables.cuh.
template <class A, class Index, class Source>
cudaError_t run_by_numbers(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  partitioned_setup setup(all.size, on, scratch, false);
  return all.for_each(setup.cut, [&](auto to, const auto& in) {
    setup.layout.tiles = divide_up(in.elements(), setup.layout.tile_size);
    to.totals = setup.totals;
    CUSMITH_TRY(fill(setup.layout.sizes, setup.cleared_counters, 0, on));
    CUSMITH_TRY(on.launch(partition_kernel<element_numbers, pass<Index, element_numbers>>,
                          {setup.blocks, setup.threads, tile_sorter_bytes(setup.layout, 4)}, {},
                          {in.index, {in.width}, in.width, in.by_width}, setup.layout, {}));
    launch_shape shape = bucket_shape(setup, on);
    shape.threads = numbered_threads;
    CUSMITH_TRY(on.launch(numbered_buckets_kernel<A, pass<Index, Source>>, shape, to, in,
                          setup.layout, setup.bucket_bytes));
    return finish_totals<A>(to, setup.layout.bucket_keys, on);
  });
}

template <class A, class Index, class Source>
cudaError_t choose_windows(const request<A, Index, Source>& window, const partitioned_setup& setup,
                           launcher& on) {
  CUSMITH_TRY(fill(setup.bucket_sizes, setup.all_buckets, 0, on));
  CUSMITH_TRY(fill(setup.windows, setup.rounds, {}, on));
  const u32 band = smaller(setup.all_buckets, on.shared_bytes() / 4);
  CUSMITH_TRY(window.for_each_pass(setup.cut, [&](const auto& in) {
    const dim3 grid(on.gpu.multiprocessors, divide_up(setup.all_buckets, band));
    return on.launch(histogram_kernel<pass<Index, no_values>>, {grid, most_threads, band * 4},
                     {in.index, {}, in.width, in.by_width}, setup.layout.by_bucket,
                     setup.bucket_sizes, band);
  }));
  return on.launch(choose_windows_kernel<u64>, {1, 32}, setup.bucket_sizes,
                   static_cast<u32>(window.size.keys()), setup.layout, setup.capacity,
                   setup.windows);
}

template <class A, class Index, class Source>
cudaError_t run_selected(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  partitioned_setup setup(all.size, on, scratch, true);
  const launch_shape sorting{setup.blocks, setup.threads,
                             tile_sorter_bytes(setup.layout, sizeof(typename A::partial))};
  return all.for_each_window(setup.cut, [&](const auto& window) {
    CUSMITH_TRY(choose_windows(window, setup, on));
    for (u32 round = 0; round < setup.rounds; ++round) {
      setup.layout.window = setup.windows + round;
      CUSMITH_TRY(fill(setup.layout.sizes, setup.layout.counters(), 0, on));
      on.drain();
      CUSMITH_TRY(window.for_each_pass(setup.cut, [&](const auto& in) {
        return on.launch(selecting_partition_kernel<A, pass<Index, Source>>, sorting, in,
                         setup.layout);
      }));
      // A bucket that overflows scratch by itself is reduced straight from the input.
      const privatized_layout oversize{setup.layout.bucket_keys, setup.bucket_bytes, false,
                                       setup.layout.window};
      CUSMITH_TRY(reduce_buckets<A>(window.to, window.size.keys(), setup, on, [&](const auto& to) {
        return window.for_each_pass(setup.cut, [&](const auto& in) {
          return on.launch(privatized_kernel<A, pass<Index, Source>>,
                           {on.gpu.multiprocessors, most_threads, setup.bucket_bytes}, to, in,
                           oversize);
        });
      }));
    }
    return cudaSuccess;
  });
}

}  // namespace
}  // namespace cusmith::detail::scattering
