#include <cusmith/scatter/bf16.cuh>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/f64.cuh>

#include "product.cuh"

namespace bench {
namespace {

namespace op = cusmith::op;
using shared_plan = std::shared_ptr<cusmith::scatter_plan>;

shared_plan plan_by_index(const graph& given) {
  const auto plan = std::make_shared<cusmith::scatter_plan>();
  require(plan->build(given.rows, given.to.data(), given.count()));
  return plan;
}

shared_plan plan_by_offsets(const graph& given) {
  const auto plan = std::make_shared<cusmith::scatter_plan>();
  require(plan->build_from_offsets(given.rows, given.offsets.data(), given.count()));
  return plan;
}

cusmith::scatter_options overwriting(std::size_t width) {
  cusmith::scatter_options options;
  options.width = width;
  options.initial = cusmith::initial::ignored;
  return options;
}

template <class Op, class Product, class Values>
contender applying(const shared_plan& plan, const Product& given, Values values,
                   const char* name = "cusmith") {
  return {name, [=] {
            require(cusmith::scatter<Op>(given.out, *plan, values, overwriting(given.width)));
          }};
}

template <class Op, class T>
std::vector<contender> gather_by(const product<T>& given) {
  const graph& of = given.of;
  return {applying<Op>(
              plan_by_offsets(of), given,
              cusmith::gather(given.x, of.sources, of.sorted_from.data(), given.sorted_weights)),
          applying<Op>(plan_by_index(of), given,
                       cusmith::gather(given.x, of.sources, of.from.data(), given.weights),
                       "cusmith unsorted")};
}

template <class Product, class Values>
contender scattering(const Product& given, Values values, const cusmith::scatter_options& options) {
  return {"cusmith", [=] {
            require(cusmith::scatter<op::add>(given.out, given.of.rows, given.of.to.data(), values,
                                              given.of.count(), options));
          }};
}

}  // namespace

template <>
std::vector<contender> gather_by_plans(const product<float>& given, bool exact) {
  return exact ? gather_by<op::exact_sum>(given) : gather_by<op::add>(given);
}

template <>
std::vector<contender> gather_by_plans(const product<bf16>& given, bool) {
  return gather_by<op::add>(given);
}

std::vector<contender> gather_without_plan(const product<float>& given) {
  return {scattering(
      given, cusmith::gather(given.x, given.of.sources, given.of.from.data(), given.weights),
      {given.width})};
}

std::vector<contender> combine_by_plan(const product<bf16, float>& given) {
  return {
      applying<op::add>(plan_by_index(given.of), given, cusmith::weighted(given.x, given.weights))};
}

std::vector<contender> combine_without_plan(const product<bf16, float>& given) {
  return {scattering(given, cusmith::weighted(given.x, given.weights), overwriting(given.width))};
}

std::vector<contender> assemble_by_plan(const product<double>& given) {
  return {applying<op::add>(plan_by_index(given.of), given, given.x)};
}

std::vector<contender> sum_by_offsets(const product<float>& given) {
  return {applying<op::add>(plan_by_offsets(given.of), given, given.x)};
}

contender build_plan(const graph& given) {
  return {"cusmith", [&given, plan = plan_by_index(given)] {
            require(plan->build(given.rows, given.to.data(), given.count()));
          }};
}

}  // namespace bench
