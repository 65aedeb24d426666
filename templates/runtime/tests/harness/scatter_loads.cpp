#include "scatter_loads.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "exact_reference.hpp"

namespace cusmith::testing {
namespace {

/// What the terms of a float sum are like.
enum class terms_size { ordinary, mostly_zero, subnormal };

struct load_shape {
  const char* name;
  std::size_t cells;
  std::size_t count;
  std::size_t width;
  /// The number of a row, before it is wrapped into the table.
  std::size_t (*row)(std::size_t i, random_bits& random);
  bool padded = false;
  terms_size terms = terms_size::ordinary;
};

std::size_t anywhere(std::size_t, random_bits& random) { return random(); }
std::size_t skewed(std::size_t, random_bits& random) {
  return (random() % 4096 >> random() % 13) * 37;
}
std::size_t sorted(std::size_t i, random_bits&) { return i * i / 40000; }

std::size_t strided(std::size_t i, random_bits&) { return i % 150 * 908; }
std::size_t banded(std::size_t i, random_bits& random) { return i / 4 + random() % 16; }
std::size_t falling(std::size_t i, random_bits&) { return 100000 - i / 3; }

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
    {"changing", 9004, 17003, 1, changing},
    {"busy keys", 20011, 9011, 1, skewed},
    {"few cells", 3, 2047, 1, anywhere},
    {"skewed and padded", 701, 4099, 1, skewed, true},
    {"sorted", 1500, 5121, 1, sorted},
    {"one update", 40, 1, 1, anywhere},
    {"a stride of 908", 70001, 601, 1, strided},
    {"a band of zeros", 600, 2051, 1, banded, false, terms_size::mostly_zero},
    {"tiny terms", 64, 1031, 1, anywhere, false, terms_size::subnormal},
    {"rows of 2", 2003, 5501, 2, changing},
    {"rows of 3", 301, 1303, 3, skewed, true},
    {"falling rows of 4", 211, 517, 4, falling, false, terms_size::mostly_zero},
    {"tiny rows of 8", 19, 131, 8, skewed, true, terms_size::subnormal},
    {"rows of 16", 97, 611, 16, skewed},
    {"rows of 37", 50, 83, 37, anywhere, true},
    {"rows of 256", 7, 41, 256, skewed},
    {"rows of 2100", 3, 3, 2100, anywhere},
};

/// A few sixteenths or units; or a few of the least subnormals.
bits term_of_sum(const format& type, terms_size size, bool is_old, random_bits& random) {
  const bits sign = bits{random() % 2} << (type.part_width() - 1);
  if (size == terms_size::subnormal) return sign | (1 + random() % 7);
  if (size == terms_size::mostly_zero && !is_old && random() % 4 != 0) return 0;
  return sign | type.encode(static_cast<double>(1 + random() % 7) / (random() % 2 == 0 ? 1 : 16));
}

/// Terms that all count, around a level at which `exp` may overflow or vanish. A few are -inf.
bits term_of_logsumexp(const format& type, std::size_t element, random_bits& random) {
  const double levels[] = {0, 20, -100, 100, type.exponent_bits > 8 ? -1000.0 : -200.0, 1000};
  const double level = levels[element % (type.part_width() > 8 ? 6 : 2)];
  if (random() % 50 == 0) return type.encode(-HUGE_VAL);
  return type.encode(level + static_cast<double>(random() % 32) / 16 - 1);
}

/// The `nth` value of an element, of which the 0th is the old one. Floats sum and multiply exactly
/// in f32, but need more precision on the way than the narrower ones have.
bits value_for(const format& type, const std::string& operation, const load_shape& shape,
               std::size_t element, unsigned int nth, const std::vector<bits>& edges,
               random_bits& random) {
  if (operation == "logsumexp") {
    return type.from_parts([&](int) { return term_of_logsumexp(type, element, random); });
  }
  if (type.has_floats() && is_sum(operation)) {
    // add_ftz may flush subnormals at any step.
    const bool flushes = operation == "add_ftz" && shape.terms == terms_size::subnormal;
    const terms_size size = flushes ? terms_size::ordinary : shape.terms;
    return type.from_parts([&](int) { return term_of_sum(type, size, nth == 0, random); });
  }
  if (!type.has_floats() || operation != "mul") {
    const bool at_edge = operation != "mul" && nth < 4 && random() % 8 == 0;
    return at_edge ? edges[random() % edges.size()] : lively_value(type, operation, random);
  }
  const auto sign = [&] { return random() % 2 == 0 ? 1.0 : -1.0; };
  if (type.kind == format::complex) {
    const bits unit = type.encode(sign());
    if (nth < 9) return type.join(unit, type.encode(sign()));
    return random() % 2 == 0 ? type.join(unit, 0) : type.join(0, unit);
  }
  return type.from_parts([&](int) {
    return type.encode(sign() * (nth >= 8 ? 1 : random() % 2 == 0 ? 1.75 : 0.75));
  });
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
      load.values.push_back(
          value_for(type, operation, shape, row * shape.width + k, updates[row], edges, random));
    }
  }
  for (std::size_t at = 0; at < shape.cells * shape.width; ++at) {
    load.before.push_back(updates[at / shape.width] == 0
                              ? edges[random() % edges.size()]
                              : value_for(type, operation, shape, at, 0, edges, random));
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
  const auto places = load.places();
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (places[at].empty()) continue;
    const std::vector<bits> terms = some_terms(type, pick(), places[at].size() + 1, random);
    load.before[at] = terms.back();
    for (std::size_t k = 0; k < places[at].size(); ++k) load.values[places[at][k]] = terms[k];
  }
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

std::vector<scatter_load> loads_of_one_type(const test_case& subject) {
  random_bits random(12);
  if (std::string(subject.operation) == "exact_sum") return exact_loads(subject, random);
  std::vector<scatter_load> loads = {edge_load(subject)};
  for (const load_shape& shape : load_shapes) loads.push_back(load_of(subject, shape, random));
  return loads;
}

/// The same number in a type that holds it.
bits widened(const format& narrow, const format& wide, bits number) {
  if (narrow.has_floats()) {
    return wide.from_parts(
        [&](int i) { return wide.encode(narrow.decode(narrow.part(number, i))); });
  }
  const bool negative = narrow.is_signed && number >> (narrow.width - 1) != 0;
  return negative ? (number | ~narrow.ones()) & wide.ones() : number;
}

/// One that any number of updates may use, and still leave an exact result.
bits constant_for(const format& type, const std::string& operation, bits drawn) {
  if (!type.has_floats() || operation != "mul") return drawn;
  return type.join(type.encode(-1), type.encode(type.kind == format::complex ? 0 : 1));
}

/// Puts the rows in falling order, with weights of 1 and -1 that lead back to the same terms.
void make_gathered(const format& type, scatter_load& load) {
  const std::size_t count = load.index.size();
  const auto negated = [&](bits number) {
    if (!type.has_floats()) return (0 - number) & type.ones();
    return type.from_parts(
        [&](int i) { return type.part(number, i) ^ bits { 1 } << (type.part_width() - 1); });
  };
  const bits unit = type.has_floats() ? type.encode(1) : 1;
  const bits one = type.kind == format::complex ? type.join(unit, 0)
                                                : type.from_parts([&](int) { return unit; });
  for (std::size_t i = 0; i < count; ++i) {
    const bool negates = i % 3 == 0 && type.kind != format::boolean;
    load.weights.push_back(negates ? negated(one) : one);
    load.from.push_back(static_cast<int>(count - 1 - i));
    for (std::size_t k = 0; k < load.width; ++k) {
      const bits term = load.values[i * load.width + k];
      load.given[(count - 1 - i) * load.width + k] = negates ? negated(term) : term;
    }
    if (static_cast<std::size_t>(load.index[i]) < load.cells || i % 4 == 0) continue;
    // The first row is busy, and the last may have no other update.
    load.to[i] = i % 2 == 0 ? 0 : static_cast<int>(load.cells - 1);
    load.from[i] = load.index[i] < 0 ? load.index[i] : static_cast<int>(count);
  }
}

}  // namespace

std::vector<int> scatter_load::offsets() const {
  if (padded || !std::is_sorted(index.begin(), index.end())) return {};
  std::vector<int> all;
  for (int row = 0; all.size() <= cells; ++row) {
    all.push_back(
        static_cast<int>(std::lower_bound(index.begin(), index.end(), row) - index.begin()));
  }
  return all;
}

std::vector<std::vector<std::size_t>> scatter_load::places() const {
  std::vector<std::vector<std::size_t>> all(before.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto row = static_cast<std::size_t>(index[i / width]);
    if (row < cells) all[row * width + i % width].push_back(i);
  }
  return all;
}

std::vector<scatter_load> scatter_loads(const scatter_subject& subject) {
  test_case of_terms = subject.table;
  of_terms.type = subject.call.term_type;
  of_terms.cell_size = subject.call.term_size;
  const format narrow = format_of(of_terms);
  const format wide = format_of(subject.table);
  std::vector<scatter_load> loads;
  for (scatter_load& load : loads_of_one_type(of_terms)) {
    if (subject.call.from == term_source::function_of_update && load.width != 1) continue;
    if (subject.call.from == term_source::constant) {
      const bits constant = constant_for(narrow, of_terms.operation, load.values.back());
      std::fill(load.values.begin(), load.values.end(), constant);
    }
    load.given = load.values;
    load.to = load.index;
    if (subject.call.from == term_source::gathered) {
      // A complex product with an infinity has a NaN.
      if (narrow.kind == format::complex && load.name == "edge values") continue;
      make_gathered(narrow, load);
    }
    if (narrow.width != wide.width) {
      for (bits& term : load.values) term = widened(narrow, wide, term);
      for (bits& old : load.before) old = widened(narrow, wide, old);
    }
    loads.push_back(std::move(load));
  }
  return loads;
}

}  // namespace cusmith::testing
