#include "scatter_reference.hpp"

#include "exact_reference.hpp"

namespace cusmith::testing {
namespace {

void solve_in_order(const test_case& subject, scatter_load& load) {
  const format type = format_of(subject);
  const std::string operation = subject.operation;
  const effect apply = effect_of(subject);
  const auto canonical = canonical_for(subject);
  const bool rounds_once =
      type.has_floats() && type.part_width() < 32 && (is_sum(operation) || operation == "mul");
  const std::size_t size = load.before.size();
  const auto for_each_update = [&](auto visit) {
    for (std::size_t i = 0; i < load.index.size(); ++i) {
      const auto row = static_cast<std::size_t>(load.index[i]);
      for (std::size_t k = 0; k < load.width && row < load.cells; ++k) {
        visit(row * load.width + k, load.values[i * load.width + k], i);
      }
    }
  };

  load.after = load.before;
  load.updates.assign(size, 0);
  load.last_operands.assign(size, 0);
  for_each_update([&](std::size_t at, bits operand, std::size_t) {
    ++load.updates[at];
    load.last_operands[at] = operand;
    if (!rounds_once)
      load.after[at] = apply(load.after[at], {0, form::bare, to_value(operand), {}});
  });
  for (int part = 0; rounds_once && part < type.parts(); ++part) {
    std::vector<double> totals(size);
    for (std::size_t at = 0; at < size; ++at)
      totals[at] = type.decode(type.part(load.before[at], part));
    for_each_update([&](std::size_t at, bits operand, std::size_t) {
      const double number = type.decode(type.part(operand, part));
      totals[at] = operation == "mul" ? totals[at] * number : totals[at] + number;
    });
    for (std::size_t at = 0; at < size; ++at) {
      const bits change = type.part(load.after[at], part) ^ type.encode(totals[at]);
      if (load.updates[at] != 0) load.after[at] ^= change << part * type.part_width();
    }
  }

  load.positions.assign(size, -1);
  if (operation != "min" && operation != "max") return;
  for_each_update([&](std::size_t at, bits operand, std::size_t i) {
    if (load.positions[at] < 0 && canonical(operand) == canonical(load.after[at])) {
      load.positions[at] = static_cast<long long>(i);
    }
  });
}

void solve_exactly(const format& type, scatter_load& load) {
  load.after = load.before;
  load.updates.assign(load.before.size(), 0);
  load.last_operands.assign(load.before.size(), 0);
  for_each_sum(load, [&](std::size_t at, const std::vector<std::size_t>& places) {
    std::vector<bits> terms = {load.before[at]};
    for (const std::size_t place : places) terms.push_back(load.values[place]);
    load.after[at] = exactly_rounded_sum(type, terms);
    load.updates[at] = static_cast<unsigned int>(places.size());
    load.last_operands[at] = terms.back();
  });
}

}  // namespace

void solve(const test_case& subject, scatter_load& load) {
  if (std::string(subject.operation) == "exact_sum") return solve_exactly(format_of(subject), load);
  solve_in_order(subject, load);
}

std::size_t first_wrong(const test_case& subject, const scatter_load& load,
                        const std::vector<bits>& found) {
  const format type = format_of(subject);
  const std::string operation = subject.operation;
  const auto canonical = canonical_for(subject);
  const bool product = operation == "mul";
  const auto allowed = [&](std::size_t at) {
    if (load.updates[at] == 0 || !type.has_floats() || operation == "exact_sum") return false;
    const bool single = load.updates[at] == 1;
    if (single && is_flushed_sum(subject, load.before[at], load.last_operands[at], found[at])) {
      return true;
    }
    const bool mixes_parts = type.kind == format::complex && product;
    for (int i = 0; i < type.parts(); ++i) {
      const bits got = type.part(canonical(found[at]), i);
      const bits wanted = type.part(canonical(load.after[at]), i);
      // The order decides the sign of a zero in a complex product.
      const bool zeros = mixes_parts && !single && type.decode(got) == type.decode(wanted);
      // A zero term or a factor of one may be skipped.
      const double operand = type.decode(type.part(load.last_operands[at], i));
      const bool skipped = single && !mixes_parts && got == type.part(load.before[at], i) &&
                           (product ? operand == 1 : is_sum(operation) && operand == 0);
      if (got != wanted && !zeros && !skipped) return false;
    }
    return true;
  };
  std::size_t at = 0;
  while (at < found.size() && (found[at] == load.after[at] || allowed(at))) ++at;
  return at;
}

}  // namespace cusmith::testing
