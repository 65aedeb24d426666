// A scatter as a contender.
#pragma once

#include <cusmith/api/scatter/scatter.cuh>

#include "groups.cuh"

namespace bench {

/// The public call under `name`, and if asked for, each method that can serve it.
template <class Op, class T, class Values>
std::vector<contender> scatters(const std::string& name, T* out, const groups& by, Values values) {
  namespace inside = cusmith::detail::scattering;
  const int* const index = by.index.data();
  std::vector<contender> all = {{name, [=, cells = by.cells, count = by.count()] {
                                   require(cusmith::scatter<Op>(out, cells, index, values, count));
                                 }}};
  const std::pair<const char*, inside::method> methods[] = {
      {"direct", inside::method::direct},
      {"chunked", inside::method::chunked},
      {"privatized", inside::method::privatized},
      {"partitioned", inside::method::partitioned},
      {"grouped", inside::method::grouped}};
  const inside::arguments given = inside::arguments_of(by.cells, by.count(), {});
  for (const auto& [method_name, method] : methods) {
    inside::tuning tuned;
    tuned.forced_method = method;
    const auto call = [=] { return inside::call<Op, T, Values>(given, tuned); };
    const double best = inside::call<Op, T, Values>(given).chosen().cost;
    if (forces_methods() && name == "cusmith" && call().chosen().cost < 12 * best)
      all.push_back({name + " " + method_name, [=] { require(call().run(out, index, values)); }});
  }
  return all;
}

}  // namespace bench
