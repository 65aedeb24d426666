// Holds exact_sum and fixed_sum against exact arithmetic.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>

#include "exact_reference.hpp"

namespace cusmith::testing {
namespace {

using term_lists = std::vector<std::vector<bits>>;

/// Where the terms go, and by what.
struct route {
  place where;
  /// Of a block_reducer; as `through_block_reducer` reads them.
  unsigned int storage_bytes;
};

std::vector<route> routes(const test_case& subject, bool on_device, std::size_t cells) {
  std::vector<route> all;
  for (const place where : places(on_device)) all.push_back({where, 0});
  const auto own_type = static_cast<unsigned int>(cells * subject.cell_size);
  for (const unsigned int bytes : {own_type, 11U, 201U, 3001U, 49001U}) {
    if (on_device) all.push_back({place::global, bytes});
  }
  return all;
}

class cells {
 public:
  cells(const test_case& subject, std::size_t count, int unit = 0) : subject_(subject) {
    work_.memory.resize(count * subject.cell_size);
    work_.count = static_cast<unsigned int>(count);
    work_.first = static_cast<unsigned int>(unit);
  }

  /// Adds each list to its cell: some terms by the cell, some by a reducer, and some in rows.
  void add(term_lists lists, route way, bool shuffled, random_bits& random) {
    std::vector<step> operands;
    std::vector<step> calls;
    for (unsigned int cell = 0; cell < lists.size(); ++cell) {
      for (const bits term : lists[cell]) {
        if (cell + 1 == lists.size() || lists[cell + 1].empty() || random() % 8 != 0) {
          calls.push_back({cell,
                           form::bare,
                           to_value(term),
                           {random() % 2 == 0 ? by_the_cell : by_a_reducer, 0}});
          continue;
        }
        calls.push_back({cell, form::row, {}, {operands.size(), 0}});
        operands.push_back({0, form::idle, to_value(term), {}});
        operands.push_back({0, form::idle, to_value(lists[cell + 1].back()), {}});
        lists[cell + 1].pop_back();
      }
    }
    if (shuffled) std::shuffle(calls.begin(), calls.end(), random);
    operands.insert(operands.end(), calls.begin(), calls.end());
    work_.launch = shapes[random() % shapes.size()];
    const bool storage_overran = make(operands, way)[0].high != 0;
    REQUIRE(!storage_overran);
  }

  void merge(unsigned int into, unsigned int from, place where) {
    make({{into, form::bare, {from, 0}, {by_merging, 0}}}, {where, 0});
  }

  /// What an all-reduce of 64-bit integers does.
  void add_as_integers(const cells& other) {
    for (std::size_t at = 0; at < work_.memory.size(); at += 8) {
      std::uint64_t words[2];
      std::memcpy(&words[0], &work_.memory[at], 8);
      std::memcpy(&words[1], &other.work_.memory[at], 8);
      words[0] += words[1];
      std::memcpy(&work_.memory[at], &words[0], 8);
    }
  }

  std::vector<bits> values(place where) {
    std::vector<step> reads;
    reads.reserve(work_.count);
    for (unsigned int cell = 0; cell < work_.count; ++cell)
      reads.push_back({cell, form::fetch, {}, {}});
    std::vector<bits> found;
    for (const value read : make(reads, {where, 0})) found.push_back(to_bits(read));
    return found;
  }

 private:
  std::vector<value> make(const std::vector<step>& steps, route way) {
    work_.steps = steps;
    work_.where = way.where;
    work_.storage_bytes = way.storage_bytes;
    return run(subject_, work_);
  }

  const test_case& subject_;
  trial work_;
};

/// Seven lists of each kind, of which the first is empty and the last is long.
term_lists hard_lists(const format& type, random_bits& random) {
  term_lists lists;
  for (unsigned int kind = 0; kind < terms_kinds; ++kind) {
    for (const std::size_t count : {0, 1, 2, 3, 5, 43, 301}) {
      lists.push_back(some_terms(type, static_cast<terms_kind>(kind), count, random));
    }
  }
  return lists;
}

void require_sums(const format& type, const std::vector<bits>& found, const term_lists& lists,
                  int unit = -2000) {
  for (std::size_t cell = 0; cell < lists.size(); ++cell) {
    const bits expected = exactly_rounded_sum(type, lists[cell], unit);
    INFO("cell " << cell << ": " << hex{found[cell]} << ", not " << hex{expected});
    REQUIRE((found[cell] == expected));
  }
}

/// Terms in any number of parts give the same bits, added as plain integers or by `merge`.
void check_parts(const test_case& subject, place where, random_bits& random) {
  const format type = format_of(subject);
  const term_lists lists = hard_lists(type, random);
  for (const unsigned int parts : {1, 2, 7}) {
    cells total(subject, lists.size());
    std::vector<term_lists> shares(parts, term_lists(lists.size()));
    for (std::size_t cell = 0; cell < lists.size(); ++cell) {
      for (const bits term : lists[cell]) shares[random() % parts][cell].push_back(term);
    }
    for (const term_lists& share : shares) {
      cells part(subject, lists.size());
      part.add(share, {where, 0}, true, random);
      total.add_as_integers(part);
    }
    require_sums(type, total.values(where), lists);

    term_lists merged = lists;
    for (unsigned int from = 1; from < lists.size(); from += parts + 2) {
      total.merge(from - 1, from, where);
      merged[from - 1].insert(merged[from - 1].end(), lists[from].begin(), lists[from].end());
    }
    require_sums(type, total.values(where), merged);
  }
}

/// Two cells hold opposite sums and double at each step, so they fill every limb and then pass
/// their capacity. Merged with a third, they must give its value, or NaN.
void check_capacity(const test_case& subject, place where, random_bits& random) {
  const format type = format_of(subject);
  const bits largest = type.encode(INFINITY) - 1;
  for (const int doublings : {44, 80}) {
    cells sums(subject, 3);
    sums.add({{1}, {largest, 3}, {largest | type.encode(-0.0), 3 | type.encode(-0.0)}}, {where, 0},
             false, random);
    for (int i = 0; i < 2 * doublings; ++i) sums.merge(1 + i % 2, 1 + i % 2, where);
    const bits positive = sums.values(where)[1];
    sums.merge(0, 1, where);
    sums.merge(0, 2, where);
    REQUIRE((positive == type.encode(doublings == 44 ? INFINITY : NAN)));
    REQUIRE((sums.values(where)[0] == (doublings == 44 ? 1 : type.encode(NAN))));
  }
}

/// Each doubling as integers stands for twice as many equal parts. Up to 2,048 give the right sum,
/// also where `merge` comes between two such rounds, and more give NaN.
void check_headroom(const test_case& subject, place where, random_bits& random) {
  const format type = format_of(subject);
  const bits nan = type.encode(NAN);
  const double term = std::ldexp(-3, -12);
  for (const int doublings : {11, 12, 22, 33, 44, 55}) {
    INFO(doublings << " doublings");
    cells sums(subject, 4);
    sums.add({{}, {type.encode(term)}, {type.encode(INFINITY)}, {}}, {where, 0}, false, random);
    for (int i = 0; i < doublings; ++i) sums.add_as_integers(sums);
    sums.merge(0, 1, where);
    const bits sum = doublings == 11 ? type.encode(std::ldexp(term, 11)) : nan;
    const bits infinity = doublings == 11 ? type.encode(INFINITY) : nan;
    REQUIRE((sums.values(where) == std::vector<bits>{sum, sum, infinity, 0}));
    if (doublings != 11) continue;
    for (int i = 0; i < 11; ++i) sums.add_as_integers(sums);
    const bits again = type.encode(std::ldexp(term, 22));
    REQUIRE((sums.values(where) == std::vector<bits>{again, nan, nan, 0}));
  }
}

}  // namespace

void check_exact_sum(const test_case& subject, bool on_device) {
  const format type = format_of(subject);
  random_bits random(3);
  for (const route way : routes(subject, on_device, 63)) {
    INFO(way.where << ", with " << way.storage_bytes << " bytes of storage");
    for (const bool shuffled : {false, true}) {
      term_lists lists = hard_lists(type, random);
      // So many terms make a limb carry, and a block_reducer's slot too.
      lists[0].assign(shuffled ? 1 : 3000,
                      type.encode(std::ldexp(2, type.width == 32 ? 2 : 0)) - 1);
      lists[7].assign(shuffled ? 1 : 3000,
                      type.encode(-std::ldexp(1, type.width == 16 ? 3 : 19)) - 1);
      cells sums(subject, lists.size());
      sums.add(lists, way, shuffled, random);
      require_sums(type, sums.values(way.where), lists);
    }
  }
  check_parts(subject, on_device ? place::global : place::host, random);
  check_headroom(subject, on_device ? place::global : place::host, random);
  check_capacity(subject, on_device ? place::global : place::host, random);
}

void check_fixed_sum(const test_case& subject, bool on_device) {
  const format type = format_of(subject);
  random_bits random(4);
  for (const route way : routes(subject, on_device, 66)) {
    INFO(way.where << ", with " << way.storage_bytes << " bytes of storage");
    for (const int unit : {-1100, -35, 0}) {
      INFO("unit " << unit);
      term_lists lists = hard_lists(type, random);
      // The largest terms: 30 of them fit 8 bytes, and 3,000 don't.
      const bits largest =
          type.encode(std::ldexp(1, std::max(unit, type.width == 32 ? -149 : -1074) + 56)) - 1;
      const bits negated = largest | type.encode(-0.0);
      for (auto& list : lists) list.resize(std::min<std::size_t>(list.size(), 30));
      lists.push_back(std::vector<bits>(30, negated));
      term_lists too_large = {std::vector<bits>(3000, largest), std::vector<bits>(3000, negated)};
      lists.insert(lists.end(), too_large.begin(), too_large.end());
      cells sums(subject, lists.size(), unit);
      sums.add(lists, way, unit != 0, random);
      std::vector<bits> found = sums.values(way.where);
      if (subject.cell_size == 8) {
        lists.resize(lists.size() - 2);
        REQUIRE(!std::isfinite(type.decode(found[lists.size()])));
        REQUIRE(!std::isfinite(type.decode(found[lists.size() + 1])));
      }
      require_sums(type, found, lists, unit);
    }
  }
}

}  // namespace cusmith::testing
