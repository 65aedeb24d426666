// The launches of the method `partitioned`.
#pragma once

#include "../kernels/buckets.cuh"
#include "../kernels/order_check.cuh"
#include "../kernels/partition.cuh"
#include "../kernels/selection.cuh"
#include "request.cuh"

namespace cusmith::detail::scattering {
namespace {

inline launch_shape bucket_shape(const partitioned_plan& plan, const machine& on) {
  return {on.gpu.multiprocessors, most_threads, plan.bucket_bytes + plan.list_bytes};
}

/// The second half of `partitioned`. `between()` runs once the totals are clear.
template <class A, class Between>
cudaError_t reduce_buckets(output<typename A::element> to, u64 keys, const partitioned_plan& plan,
                           launcher& on, Between between) {
  const u32 blocks = on.gpu.multiprocessors;
  to.totals = plan.totals;
  if constexpr (A::shares != sharing::in_place) {
    if (plan.totals.slots != 0)
      CUSMITH_TRY(on.launch(split_buckets_kernel<u32>, {blocks, most_threads, plan.list_bytes},
                            plan.layout, plan.totals, blocks));
  }
  CUSMITH_TRY(between(to));
  CUSMITH_TRY(on.launch(buckets_kernel<A>, bucket_shape(plan, on), to, static_cast<u32>(keys),
                        plan.layout, plan.bucket_bytes));
  return finish_totals<A>(to, plan.layout.bucket_keys, keys, on);
}

/// Takes the sections of a pass that are better not partitioned, and leaves its verdicts in `plan`.
template <class A, class Pass>
cudaError_t run_survey(const output<typename A::element>& to, const Pass& in, const problem& size,
                       partitioned_plan& plan, launcher& on) {
  survey_results& survey = plan.survey;
  // A section has whole tiles of every kernel.
  survey.length = static_cast<u32>(round_up(divide_up(in.elements(), on.gpu.multiprocessors),
                                            larger(plan.layout.tile_size, 256)));
  survey.sections = divide_up(in.elements(), survey.length);
  survey.by_length = divider(survey.length);
  table_footprint with_owners = size.traits.table;
  with_owners.bits_per_key += 32;
  const survey_model model = cost_model(size, on).for_survey(plan);
  const u32 room = with_owners.keys_in(smaller(on.shared_bytes(), on.tuned.most_copied_bytes));
  const u32 slots = model.takes_skewed ? room : smaller(room, 2 * most_threads);
  return on.launch(survey_kernel<A, Pass>,
                   {survey.sections, most_threads, with_owners.bytes_for(slots)}, to, in,
                   plan.layout, survey, model, slots);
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
      CUSMITH_TRY(fill(plan.layout.sizes, plan.cleared_counters, 0, on));
      constexpr int held = held_for_partition(sizeof(typename A::partial));
      if (plan.layout.disorder != nullptr)
        CUSMITH_TRY(on.launch(order_check_kernel<held, pass<Index, no_values>>,
                              {2 * plan.blocks, plan.threads},
                              {in.index, {}, in.width, in.by_width}, plan.layout));
    }
    const launch_shape shape{plan.blocks, plan.threads,
                             tile_sorter_bytes(plan.layout, sizeof(typename A::partial))};
    if (A::shares == sharing::in_place) on.drain();
    CUSMITH_TRY(on.launch(partition_kernel<A, pass<Index, Source>>, shape, to, in, plan.layout,
                          plan.survey));
    return reduce_buckets<A>(
        to, in.keys(), plan, on, [&]([[maybe_unused]] const auto& with_totals) {
          if constexpr (A::shares != sharing::in_place) {
            if (plan.layout.disorder != nullptr)
              return on.launch(buckets_kernel<A, pass<Index, Source>>, bucket_shape(plan, on),
                               with_totals, in.keys(), plan.layout, plan.bucket_bytes, in);
          }
          return cudaSuccess;
        });
  });
}

template <class A, class Index, class Source>
cudaError_t plan_windows(const request<A, Index, Source>& window, const partitioned_plan& plan,
                         launcher& on) {
  CUSMITH_TRY(fill(plan.bucket_sizes, plan.all_buckets, 0, on));
  CUSMITH_TRY(fill(plan.windows, plan.rounds, {}, on));
  const u32 band = smaller(plan.all_buckets, on.shared_bytes() / 4);
  CUSMITH_TRY(window.for_each_pass(plan.cut, [&](const auto& in) {
    const dim3 grid(on.gpu.multiprocessors, divide_up(plan.all_buckets, band));
    return on.launch(histogram_kernel<pass<Index, no_values>>, {grid, most_threads, band * 4},
                     {in.index, {}, in.width, in.by_width}, plan.layout.by_bucket,
                     plan.bucket_sizes, band);
  }));
  return on.launch(plan_windows_kernel<u64>, {1, 32}, plan.bucket_sizes,
                   static_cast<u32>(window.size.keys()), plan.layout, plan.capacity, plan.windows);
}

template <class A, class Index, class Source>
cudaError_t run_selected(const request<A, Index, Source>& all, arena scratch, launcher& on) {
  partitioned_plan plan(all.size, on, scratch, true);
  const launch_shape sorting{plan.blocks, plan.threads,
                             tile_sorter_bytes(plan.layout, sizeof(typename A::partial))};
  return all.for_each_window(plan.cut, [&](const auto& window) {
    CUSMITH_TRY(plan_windows(window, plan, on));
    for (u32 round = 0; round < plan.rounds; ++round) {
      plan.layout.window = plan.windows + round;
      CUSMITH_TRY(fill(plan.layout.sizes, plan.layout.counters(), 0, on));
      on.drain();
      CUSMITH_TRY(window.for_each_pass(plan.cut, [&](const auto& in) {
        return on.launch(selecting_partition_kernel<A, pass<Index, Source>>, sorting, in,
                         plan.layout);
      }));
      // A bucket that overflows scratch by itself is reduced straight from the input.
      const privatized_layout oversize{plan.layout.bucket_keys, plan.bucket_bytes, false,
                                       plan.layout.window};
      CUSMITH_TRY(reduce_buckets<A>(window.to, window.size.keys(), plan, on, [&](const auto& to) {
        return window.for_each_pass(plan.cut, [&](const auto& in) {
          return on.launch(privatized_kernel<A, pass<Index, Source>>,
                           {on.gpu.multiprocessors, most_threads, plan.bucket_bytes}, to, in,
                           oversize);
        });
      }));
    }
    return cudaSuccess;
  });
}

}  // namespace
}  // namespace cusmith::detail::scattering
