#include <cstdio>

#include "inputs.cuh"
#include "reference.cuh"
#include "superaccumulator.cuh"

namespace bench {
namespace {

using cell = reference::cell;

template <class T>
T fetch(const T* from) {
  T copy;
  require(cudaMemcpy(&copy, from, sizeof(T), cudaMemcpyDeviceToHost));
  return copy;
}

__device__ std::size_t element_of(const load& given, const arrays& memory, std::size_t term) {
  const std::size_t columns = given.columns();
  return static_cast<std::size_t>(memory.index[term / columns]) * columns + term % columns;
}

__device__ double term_at(const load& given, const arrays& memory, std::size_t i) {
  return given.counts() ? 1 : read_element(given.term_type(), memory.values, i);
}

/// Keys order as their doubles do, and lie above zero.
__device__ unsigned long long key_of(double value) {
  const auto bits = static_cast<unsigned long long>(__double_as_longlong(value));
  return bits >> 63 != 0 ? ~bits : bits | 1ULL << 63;
}

__device__ double value_of(unsigned long long key) {
  return __longlong_as_double(static_cast<long long>(key >> 63 != 0 ? key ^ 1ULL << 63 : ~key));
}

/// Looking first spares nearly all the atomics on a busy cell.
__device__ void raise_to(unsigned long long* greatest, unsigned long long candidate) {
  if (candidate > *greatest) atomicMax(greatest, candidate);
}

const unsigned int* count_rows(const load& given, const arrays& memory) {
  static reused_memory for_counts;
  auto* const counts = for_counts.zeros<unsigned int>(given.indices.cells);
  for_each(given.count, [=] __device__(std::size_t i) { atomicAdd(counts + memory.index[i], 1U); });
  return counts;
}

struct row_totals {
  unsigned long long count_and_row;
  unsigned int distinct;
};

index_statistics summarize(const unsigned int* counts, std::size_t cells) {
  static reused_memory for_totals;
  auto* const totals = for_totals.zeros<row_totals>(1);
  for_each(cells, [=] __device__(std::size_t row) {
    if (counts[row] == 0) return;
    atomicAdd(&totals->distinct, 1U);
    // Of rows that tie the lowest wins, so that later threads seldom have anything to raise.
    raise_to(&totals->count_and_row, std::size_t{counts[row]} << 32 | (~row & 0xFFFFFFFF));
  });
  const row_totals found = fetch(totals);
  return {found.distinct, ~static_cast<unsigned int>(found.count_and_row),
          static_cast<unsigned int>(found.count_and_row >> 32)};
}

const cell* reduce(const load& given, const arrays& memory) {
  static reused_memory for_cells;
  cell* const cells = for_cells.zeros<cell>(given.elements());
  for_each(given.terms(), [=] __device__(std::size_t i) {
    cell& to = cells[element_of(given, memory, i)];
    const double term = term_at(given, memory, i);
    if (given.sums()) {
      atomicAdd(&to.terms.sum, term);
      if (!is_integer(given.scalar())) atomicAdd(&to.terms.magnitudes, fabs(term));
    } else if (given.call.op == operation::mul) {
      const factor parts = factor::of_term(given, i);
      atomicAdd(&to.factors.power, parts.power);
      atomicAdd(&to.factors.negative, parts.negative);
    } else if (term >= initial_value(given)) {
      raise_to(&to.greatest.key, key_of(term));
    }
  });
  if (given.call.op == operation::arg_max) {
    for_each(given.terms(), [=] __device__(std::size_t i) {
      cell& to = cells[element_of(given, memory, i)];
      if (key_of(term_at(given, memory, i)) == to.greatest.key) {
        raise_to(&to.greatest.position, ~(i / given.columns()));
      }
    });
  }
  return cells;
}

/// Up to 2^14 elements, with one of the busiest row among them.
reference::exact_sample sum_exactly(const load& given, const arrays& memory,
                                    std::size_t busiest_row) {
  static reused_memory for_accumulators, for_sums;
  const std::size_t step = ((given.elements() >> 14) + 1) | 1;
  const std::size_t first = busiest_row * given.columns() % step;
  const std::size_t samples = (given.elements() - first - 1) / step + 1;
  auto* const accumulators = for_accumulators.zeros<superaccumulator>(samples);
  auto* const sums = for_sums.get<double>(samples);
  for_each(given.terms(), [=] __device__(std::size_t i) {
    const std::size_t element = element_of(given, memory, i);
    if (element % step == first) accumulators[element / step].add(term_at(given, memory, i));
  });
  for_each(samples, [=] __device__(std::size_t i) {
    sums[i] = accumulators[i].round_to(float_format::of(given.scalar()));
  });
  return {first, step, sums};
}

/// A float sum may be off by a share of its terms' magnitudes, a share of itself, and an amount.
struct tolerance {
  double of_magnitudes;
  double of_sum;
  double absolute;
};

/// Terms have random signs, so the error of a sum in any order is a few roundings of their
/// magnitudes' sum. In f32 this still shows one lost term among a hundred thousand.
tolerance tolerance_of(const load& given, bool is_peer) {
  const float_format format = float_format::of(given.scalar());
  const int digits = is_peer ? format.digits : std::max(format.digits, 24);
  // Beside an outlier, the reference's own additions are all rounded at the outlier's size.
  const int lost = given.values == distribution::outliers && digits == 53 ? 20 : 5;
  const int flushed = is_peer && given.scalar() == type::f32 ? format.digits + 2 : 0;
  return {std::ldexp(1.0, lost - digits), std::ldexp(1.0, -format.digits),
          std::ldexp(1.0, format.lowest + flushed)};
}

struct expectation {
  double value;
  double error;
};

__device__ expectation expected_of(const load& given, const cell& reduced, unsigned int row_count,
                                   tolerance allowed) {
  if (row_count == 0) return {initial_value(given), 0};
  expectation expected{reduced.terms.sum, 0};
  if (given.call.op == operation::mul) {
    expected.value = factor{reduced.factors.power, reduced.factors.negative}.value();
  } else if (!given.sums()) {
    const unsigned long long key = reduced.greatest.key;
    expected.value = key == 0 ? initial_value(given) : value_of(key);
  } else if (!is_integer(given.scalar())) {
    // The old value is one of a mean's terms.
    const double divisor = given.call.op == operation::mean ? row_count + 1.0 : 1;
    expected.value /= divisor;
    expected.error = allowed.of_magnitudes * reduced.terms.magnitudes / divisor +
                     allowed.of_sum * fabs(expected.value) + allowed.absolute;
  }
  if (is_integer(given.scalar())) {
    const long long whole = llrint(expected.value);
    if (given.scalar() == type::u8) expected.value = static_cast<unsigned char>(whole);
    if (given.scalar() == type::i32) expected.value = static_cast<int>(whole);
    if (given.scalar() == type::u32) expected.value = static_cast<unsigned int>(whole);
  }
  return expected;
}

__device__ bool meets(double found, expectation expected, type scalar) {
  if (found == expected.value || fabs(found - expected.value) <= expected.error) return true;
  // A sum that may be past the type's range may be infinite.
  const double beyond = ldexp(1.0, float_format::of(scalar).beyond);
  return isinf(found) && copysign(1.0, found) * expected.value + expected.error >= beyond;
}

/// How many elements are wrong, and one of them.
struct faults {
  unsigned int count;
  std::size_t element;
  double found;
  double expected;

  __device__ void note(std::size_t at, double is, double should_be) {
    if (atomicAdd(&count, 1U) != 0) return;
    element = at;
    found = is;
    expected = should_be;
  }
};

faults compare(const load& given, const arrays& memory, const cell* cells,
               const unsigned int* row_counts, reference::exact_sample sample, tolerance allowed) {
  static reused_memory for_faults;
  auto* const wrong = for_faults.zeros<faults>(1);
  for_each(given.elements(), [=] __device__(std::size_t i) {
    const double found = read_element(given.scalar(), memory.out, i);
    expectation expected = expected_of(given, cells[i], row_counts[i / given.columns()], allowed);
    if (sample.sums != nullptr && i % sample.step == sample.first) {
      expected = {sample.sums[i / sample.step], 0};
    }
    if (!meets(found, expected, given.scalar())) {
      wrong->note(i, found, expected.value);
    } else if (given.call.op == operation::arg_max) {
      const auto position = static_cast<long long>(~cells[i].greatest.position);
      if (memory.positions[i] != position) {
        wrong->note(i, static_cast<double>(memory.positions[i]), static_cast<double>(position));
      }
    }
  });
  return fetch(wrong);
}

}  // namespace

reference::reference(const load& given, const arrays& memory)
    : given_(given),
      memory_(memory),
      row_counts_(count_rows(given, memory)),
      statistics_(summarize(row_counts_, given.indices.cells)),
      cells_(reduce(given, memory)) {
  if (given.call.op == operation::exact_sum) {
    sample_ = sum_exactly(given, memory, statistics_.busiest_row);
  }
  require(cudaGetLastError());
}

std::string reference::fault(bool is_peer) const {
  // An inexact sum of such terms may overflow on the way, so nothing can be asked of it.
  if (is_peer && given_.values == distribution::whole_range) return "";
  const faults wrong = compare(given_, memory_, cells_, row_counts_,
                               is_peer ? exact_sample{} : sample_, tolerance_of(given_, is_peer));
  if (wrong.count == 0) return "";
  char text[200];
  std::snprintf(text, sizeof text, "%u elements are wrong: row %zu, column %zu has %.17g for %.17g",
                wrong.count, wrong.element / given_.columns(), wrong.element % given_.columns(),
                wrong.found, wrong.expected);
  return text;
}

}  // namespace bench
