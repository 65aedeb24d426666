// What a load's table must come to, found by plain atomics on doubles and long integers.
#pragma once

#include "load.cuh"

namespace bench {

struct index_statistics {
  /// The rows that get an update.
  unsigned int distinct;
  /// The row that gets the most, and how many.
  unsigned int busiest_row;
  unsigned int busiest;
};

/// Only the latest reference can be used, as they share their memory.
class reference {
 public:
  reference(const load& given, const arrays& memory);

  index_statistics statistics() const { return statistics_; }

  /// Says what is wrong in the table, or nothing. A peer may round at each update, and flush.
  std::string fault(bool is_peer) const;

  /// What the updates of one element come to.
  union cell {
    struct {
      double sum, magnitudes;
    } terms;
    struct {
      unsigned int power, negative;
    } factors;
    /// The greatest term's key, and the complement of its first position; zero is none of either.
    struct {
      unsigned long long key, position;
    } greatest;
  };

  /// Every element of an exact sum must be close, and every `step`th must have the right bits.
  struct exact_sample {
    std::size_t first;
    std::size_t step;
    const double* sums;
  };

 private:
  load given_;
  arrays memory_;
  const unsigned int* row_counts_;
  index_statistics statistics_;
  const cell* cells_;
  exact_sample sample_{};
};

}  // namespace bench
