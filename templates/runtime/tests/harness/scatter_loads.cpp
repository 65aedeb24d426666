#include "scatter_loads.hpp"

#include <climits>

#include "exact_reference.hpp"

namespace cusmith::testing {
namespace {

struct load_shape {
  const char* name;
  std::size_t cells;
  std::size_t count;
  std::size_t width;
  /// The number of a row, before it is wrapped into the table.
  std::size_t (*row)(std::size_t i, random_bits& random);
  bool padded = false;
};

std::size_t anywhere(std::size_t, random_bits& random) { return random(); }
std::size_t skewed(std::size_t, random_bits& random) {
  return (random() % 4096 >> random() % 13) * 37;
}
std::size_t sorted(std::size_t i, random_bits&) { return i * i / 40000; }

std::size_t changing(std::size_t i, random_bits& random) {
  switch (i / 2500 % 6) {
    case 0:
      return i;
    case 1:
      return random() % 2 == 0 ? 77 : random();
    case 2:
      return i / 7;
    case 3:
      return random() % 3 * 1000;
    case 4:
      return 5;
    default:
      return random();
  }
}

// The counts are ragged. The first load spans several tiles of full size.
const load_shape load_shapes[] = {
    {"changing", 9004, 17003, 1, changing},     {"busy keys", 20011, 20011, 1, skewed},
    {"few cells", 3, 2047, 1, anywhere},        {"skewed and padded", 701, 4099, 1, skewed, true},
    {"sorted", 1500, 5121, 1, sorted},          {"one update", 40, 1, 1, anywhere},
    {"rows of 2", 2003, 8501, 2, changing},     {"skewed rows of 2", 701, 4099, 2, skewed, true},
    {"rows of 3", 301, 1303, 3, skewed, true},  {"rows of 16", 97, 311, 16, skewed},
    {"rows of 37", 50, 83, 37, anywhere, true}, {"rows of 2100", 2, 3, 2100, anywhere},
};

/// The `nth` value of an element, of which the 0th is the old one. Floats sum and multiply exactly
/// in f32, but need more precision on the way than the narrower ones have.
bits value_for(const format& type, const std::string& operation, unsigned int nth,
               const std::vector<bits>& edges, random_bits& random) {
  if (!type.has_floats() || (!is_sum(operation) && operation != "mul")) {
    const bool at_edge = operation != "mul" && nth < 4 && random() % 8 == 0;
    return at_edge ? edges[random() % edges.size()] : lively_value(type, operation, random);
  }
  const auto sign = [&] { return random() % 2 == 0 ? 1.0 : -1.0; };
  if (type.kind == format::complex && operation == "mul") {
    const bits unit = type.encode(sign());
    if (nth < 9) return type.join(unit, type.encode(sign()));
    return random() % 2 == 0 ? type.join(unit, 0) : type.join(0, unit);
  }
  bits cell = 0;
  for (int part = 0; part < type.parts(); ++part) {
    const double factor = nth >= 8 ? 1 : random() % 2 == 0 ? 1.75 : 0.75;
    const double term = static_cast<double>(1 + random() % 7) / (random() % 2 == 0 ? 1 : 16);
    cell |= type.encode(sign() * (operation == "mul" ? factor : term)) << part * type.part_width();
  }
  return cell;
}

scatter_load load_of(const test_case& subject, const load_shape& shape, random_bits& random) {
  const format type = format_of(subject);
  const std::string operation = subject.operation;
  const std::vector<bits> edges = edge_values(type);
  scatter_load load;
  load.name = shape.name;
  load.cells = shape.cells;
  load.width = shape.width;
  load.padded = shape.padded;
  std::vector<unsigned int> updates(shape.cells);
  for (std::size_t i = 0; i < shape.count; ++i) {
    const std::size_t row = shape.row(i, random) % shape.cells;
    const int outside[] = {-1, static_cast<int>(shape.cells), INT_MIN, INT_MAX};
    const bool pads = shape.padded && random() % 5 == 0;
    load.index.push_back(pads ? outside[random() % 4] : static_cast<int>(row));
    updates[row] += pads ? 0 : 1;
    for (std::size_t k = 0; k < shape.width; ++k) {
      load.values.push_back(value_for(type, operation, updates[row], edges, random));
    }
  }
  for (std::size_t at = 0; at < shape.cells * shape.width; ++at) {
    load.before.push_back(updates[at / shape.width] == 0
                              ? edges[random() % edges.size()]
                              : value_for(type, operation, 0, edges, random));
  }
  return load;
}

/// Every edge value as the one update of every other, beside an element that gets none.
scatter_load edge_load(const test_case& subject) {
  const format type = format_of(subject);
  std::vector<bits> edges = edge_values(type);
  // A scatter marks an empty slot with these bits, where its operation has no true identity.
  if (type.has_floats()) edges.push_back(bits{0xFFF00000FF800001} & type.ones());
  scatter_load load;
  load.name = "edge values";
  for (const bits old : edges) {
    for (const bits operand : edges) {
      load.index.push_back(static_cast<int>(load.before.size()));
      load.values.push_back(operand);
      load.before.insert(load.before.end(), {old, operand});
    }
  }
  load.cells = load.before.size();
  return load;
}

/// Gives each element terms of the kind that `pick()` names.
template <class Pick>
scatter_load with_terms(const format& type, scatter_load load, const char* name, Pick pick,
                        random_bits& random) {
  load.name += name;
  for_each_sum(load, [&](std::size_t at, const std::vector<std::size_t>& places) {
    const std::vector<bits> terms = some_terms(type, pick(), places.size() + 1, random);
    load.before[at] = terms.back();
    for (std::size_t k = 0; k < places.size(); ++k) load.values[places[k]] = terms[k];
  });
  return load;
}

/// Each shape with ordinary terms, with a few that a sample is likely to miss, and with hard ones.
std::vector<scatter_load> exact_loads(const test_case& subject, random_bits& random) {
  const format type = format_of(subject);
  const auto usual = [&] { return static_cast<terms_kind>(random() % 3); };
  const auto any = [&] { return static_cast<terms_kind>(random() % terms_kinds); };
  std::vector<scatter_load> loads = {edge_load(subject)};
  for (const load_shape& shape : load_shapes) {
    const scatter_load indices = load_of(subject, shape, random);
    loads.push_back(with_terms(type, indices, "", usual, random));
    loads.push_back(with_terms(type, indices, ", with hard terms", any, random));
    loads.push_back(with_terms(type, indices, ", with outliers", usual, random));
    for (const bits outlier : some_terms(type, terms_kind::whole_range, 3, random)) {
      loads.back().values[random() % indices.values.size()] = outlier;
    }
  }
  return loads;
}

}  // namespace

std::vector<scatter_load> scatter_loads(const test_case& subject) {
  random_bits random(12);
  if (std::string(subject.operation) == "exact_sum") return exact_loads(subject, random);
  std::vector<scatter_load> loads = {edge_load(subject)};
  for (const load_shape& shape : load_shapes) loads.push_back(load_of(subject, shape, random));
  return loads;
}

}  // namespace cusmith::testing
