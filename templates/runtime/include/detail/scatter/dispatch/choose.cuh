// Picks the method that is expected to be fastest. It is a pure function, which calls no CUDA.
#pragma once

#include "cost_model.cuh"

namespace cusmith::detail::scattering {

struct schedule {
  bool exists() const { return how != method::automatic; }

  method how = method::automatic;
  /// For `partitioned`: whether the device plans its windows.
  bool selects = false;
  /// Whether the method updates dense totals in scratch, not the table.
  bool on_totals = false;
  double cost = HUGE_VAL;
  /// The scratch that it takes, and the limit under which it was planned.
  size_t scratch_bytes = 0;
  size_t scratch_limit = 0;
};

/// The best method that updates the problem's own table, with what is left of `scratch`.
inline schedule choose_method(const problem& size, const machine& on, const arena& scratch) {
  const tuning& tuned = on.tuned;
  const cost_model cost(size, on);
  const bool in_place = size.traits.shares == sharing::in_place;
  const bool by_elements = size.traits.shares != sharing::dense_totals && !size.sliced;
  schedule best;
  // `plan(arena)` gives a method's cost, which is infinite if it can't be planned.
  const auto consider = [&](method how, bool serves, auto plan, bool selects = false) {
    if (!serves || (tuned.forced_method != method::automatic && tuned.forced_method != how)) return;
    arena taken = scratch;
    const double time = plan(taken);
    if (taken.fits() && time < best.cost) best = {how, selects, false, time, taken.bytes()};
  };
  const auto cost_of = [&](const auto& plan) { return plan.possible ? cost.of(plan) : HUGE_VAL; };

  consider(method::direct, in_place && by_elements,
           [&](arena&) { return cost.of(direct_plan(size, on, packets_in_row(size))); });
  // No other method could be as fast, and a small call should cost the host little too.
  if (best.cost <= tuned.costs.chunked_call) return best;
  consider(method::chunked, in_place,
           [&](arena&) { return cost.of(chunked_plan(size, on, packets_in_row(size))); });
  consider(method::privatized, by_elements,
           [&](arena& taken) { return cost_of(privatized_plan(size, on, taken)); });
  for (const bool selects : {false, true}) {
    consider(
        method::partitioned,
        by_elements && tuned.forced_selecting != (selects ? when::never : when::always),
        [&](arena& taken) { return cost_of(partitioned_plan(size, on, taken, selects)); }, selects);
  }
  consider(method::grouped, !size.is_inner,
           [&](arena& taken) { return cost_of(grouped_plan(size, on, taken)); });
  return best;
}

/// The best schedule that needs at most `scratch_limit` bytes. It may not exist.
inline schedule choose(const problem& size, const device& gpu, const tuning& tuned,
                       size_t scratch_limit) {
  const machine on{gpu, tuned};
  arena scratch(scratch_limit);
  schedule best = choose_method(size, on, scratch);
  if (size.traits.shares == sharing::dense_totals) {
    const dense_totals_plan dense(size, on, scratch);
    schedule inner = choose_method(size.of_totals(dense.cut.rows), on, scratch);
    inner.on_totals = true;
    inner.cost =
        inner.cost * static_cast<double>(dense.cut.windows) + cost_model(size, on).of(dense);
    if (inner.cost < best.cost) best = inner;
  }
  best.scratch_limit = scratch_limit;
  return best;
}

}  // namespace cusmith::detail::scattering
