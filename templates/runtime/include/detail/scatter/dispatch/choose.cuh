// Picks the method that is expected to be fastest. It is a pure function, which calls no CUDA.
#pragma once

#include "cost_model.cuh"

namespace cusmith::detail::scattering {

struct schedule {
  bool exists() const { return how != method::automatic; }

  method how = method::automatic;
  /// For `partitioned`: whether the device chooses its windows.
  bool selects = false;
  /// Whether the method updates dense totals in scratch, not the table.
  bool on_totals = false;
  double cost = HUGE_VAL;
  /// The scratch that it takes, and the limit under which it was set up.
  size_t scratch_bytes = 0;
  size_t scratch_limit = 0;
  /// Whether the method deals with the old values itself. Otherwise those that take no part are
  /// made empty beforehand.
  bool applies_initial = false;
};

/// The best method that updates the problem's own table, with what is left of `scratch`.
inline schedule choose_method(const problem& size, const machine& on, const arena& scratch) {
  const tuning& tuned = on.tuned;
  const cost_model cost(size, on);
  const bool in_place = size.traits.shares == sharing::in_place;
  const bool of_records = size.traits.shares == sharing::own_tables;
  const bool by_elements = size.traits.shares != sharing::dense_totals && !size.sliced &&
                           size.traits.table.bits_per_key != 0;
  schedule best;
  // `set_up(arena, schedule)` gives a method's cost, which is infinite if it can't be set up.
  const auto consider = [&](method how, bool serves, auto set_up) {
    if (!serves || (tuned.forced_method != method::automatic && tuned.forced_method != how)) return;
    arena taken = scratch;
    schedule tried{how};
    tried.cost = set_up(taken, tried);
    if (!tried.applies_initial) tried.cost += cost.of_preparing();
    tried.scratch_bytes = taken.bytes();
    if (taken.fits() && tried.cost < best.cost) best = tried;
  };
  const auto cost_of = [&](const auto& setup) {
    return setup.possible ? cost.of(setup) : HUGE_VAL;
  };

  consider(
      method::direct,
      by_elements && (in_place || (of_records && size.traits.atomic != atomic_kind::none)),
      [&](arena&, schedule&) { return cost.of(direct_setup(size, on, packets_in_row(size))); });
  // No other method could be as fast, and a small call should cost the host little too.
  if (best.cost <= tuned.costs.chunked_call + cost.of_preparing()) return best;
  consider(method::chunked, in_place, [&](arena&, schedule&) {
    return cost.of(chunked_setup(size, on, packets_in_row(size)));
  });
  consider(method::privatized, by_elements,
           [&](arena& taken, schedule&) { return cost_of(privatized_setup(size, on, taken)); });
  for (const bool selects : {false, true}) {
    const bool allowed = tuned.forced_selecting != (selects ? when::never : when::always);
    consider(method::partitioned, by_elements && allowed && !(selects && of_records),
             [&](arena& taken, schedule& tried) {
               tried.selects = selects;
               return cost_of(partitioned_setup(size, on, taken, selects));
             });
  }
  consider(method::grouped, !size.is_inner, [&](arena& taken, schedule& tried) {
    const grouped_setup setup(size, on, taken);
    tried.applies_initial = setup.applies_initial;
    return cost_of(setup);
  });
  return best;
}

/// The best schedule that needs at most `scratch_limit` bytes. It may not exist.
inline schedule choose(const problem& size, const device& gpu, const tuning& tuned,
                       size_t scratch_limit) {
  const machine on{gpu, tuned};
  arena scratch(scratch_limit);
  schedule best = choose_method(size, on, scratch);
  if (size.traits.shares == sharing::dense_totals) {
    const dense_totals_setup dense(size, on, scratch);
    schedule inner = choose_method(size.of_totals(dense.cut.rows), on, scratch);
    inner.on_totals = true;
    const cost_model cost(size, on);
    inner.cost =
        inner.cost * static_cast<double>(dense.cut.windows) + cost.of(dense) + cost.of_preparing();
    if (inner.cost < best.cost) best = inner;
  }
  best.scratch_limit = scratch_limit;
  return best;
}

}  // namespace cusmith::detail::scattering
