// From a `cusmith_call` to a scatter.
#pragma once

#include <cstring>

#include "entry.cuh"
#include "strided_index.cuh"

namespace cusmith::detail::scattering {
namespace {

template <class T>
const T* array_of(const cusmith_call& given) {
  return static_cast<const T*>(given.values);
}

template <class T>
auto constant_of(const cusmith_call& given) {
  conditional<is_integer<T>, T, double> constant;
  std::memcpy(&constant, given.values, sizeof constant);
  return constant;
}

template <class T, class From>
auto gathered_of(const cusmith_call& given) {
  return gather(array_of<T>(given), given.value_rows, static_cast<const From*>(given.from));
}

template <class Weight, class Values>
auto weighted_by(const cusmith_call& given, Values values) {
  return weighted(values, static_cast<const Weight*>(given.weights));
}

template <class Index>
auto index_of(const cusmith_call& given) {
  if constexpr (is_same<Index, strided_index>) {
    return strided_index(*static_cast<const cusmith_strided_index*>(given.index));
  } else {
    return static_cast<const Index*>(given.index);
  }
}

inline plan_layout layout_of(const cusmith_call& given) {
  const auto& plan = *static_cast<const cusmith_plan*>(given.index);
  const bool has_order = plan.bytes == plan_bytes(given.cells, given.count, true);
  arena memory(plan.bytes, plan.memory);
  plan_layout layout(memory, given.cells, given.count, has_order, {});
  static_cast<void>(cudaGetDevice(&layout.device));
  std::memcpy(static_cast<void*>(&layout.report), plan.report, sizeof plan.report);
  return layout;
}

template <class Op, class T, class Index, class Values>
std::int64_t scatter_by_index(const cusmith_call& given, Values values) {
  call<Op, T, Values> made(arguments_of(given));
  return enter(
      given, [&] { return made.scratch_bytes(); },
      [&] { return made.run(static_cast<T*>(given.out), index_of<Index>(given), values); });
}

template <class Op, class T, class Values>
std::int64_t scatter_by_plan(const cusmith_call& given, Values values) {
  const auto with_call = [&](auto use) {
    const plan_layout layout = layout_of(given);
    return use(planned_call<Op, T, Values>(layout, arguments_of(given)));
  };
  const auto run = [&](auto made) { return made.run(static_cast<T*>(given.out), nullptr, values); };
  return enter(
      given, [&] { return with_call([](auto made) { return made.scratch_bytes(); }); },
      [&] { return with_call(run); });
}

}  // namespace
}  // namespace cusmith::detail::scattering
