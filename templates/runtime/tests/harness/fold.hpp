// The reference for an operation that the config defines: that operation itself, applied to one
// term after another, by the processor under test.
#pragma once

#include <string>
#include <vector>

#include "cases.hpp"

namespace cusmith::testing {

/// A value of any size, or several end to end.
using bytes = std::vector<unsigned char>;

struct sample {
  bytes value;
  /// How a message names it.
  std::string words;
};

/// Chain `i` has the terms from `starts[i]` up to `starts[i + 1]`. Its first becomes its result.
struct fold_job {
  unsigned char* terms;
  const unsigned int* starts;
  unsigned int chains;
};

struct fold_subject {
  unsigned int size;
  /// The identity comes first.
  std::vector<sample> (*samples)();
  bool (*equal)(const unsigned char* a, const unsigned char* b);
  /// The same by bits, apart from padding.
  bool (*identical)(const unsigned char* a, const unsigned char* b);
  void (*fold_on_host)(const fold_job& work, unsigned int chain);
  int (*fold_on_device)(const fold_job& work);
};

/// Numbers of a built-in type, by the reference's name for it. Floats are short enough to add
/// exactly.
std::vector<sample> drawn_numbers(const char* type, unsigned int size);

class folder {
 public:
  folder(const fold_subject& subject, bool on_device);

  const fold_subject& subject() const { return subject_; }
  const std::vector<sample>& samples() const { return samples_; }

  /// The result of each chain, which has at least one term.
  std::vector<bytes> fold(const std::vector<bytes>& chains) const;

  /// The samples with these numbers, end to end.
  bytes chain_of(const std::vector<unsigned int>& numbers) const;

  /// The samples' numbers for an element with so many terms. Where rounding would make a long chain
  /// depend on its order, all but a few are the identity.
  std::vector<unsigned int> draw_terms(std::size_t count, unsigned long long seed) const;

  /// What an element should have become, for a message.
  std::string describe(const std::vector<unsigned int>& numbers) const;

 private:
  bool has_one_result(std::size_t length) const;

  const fold_subject& subject_;
  bool on_device_;
  std::vector<sample> samples_;
  std::size_t most_samples_ = 1;
};

/// Where a kernel's updates go: to global memory, alone or in rows of two; to a table in shared
/// memory; or through a block_reducer, with some bytes or with an array of the table's type.
enum class route { single, rows, shared, block, block_with_array };

struct update_job {
  unsigned char* table;
  unsigned int cells;
  /// A thread with a negative one takes no part.
  const int* index;
  const unsigned char* terms;
  unsigned int count;
  route way;
  unsigned int shared_bytes;
};

/// An atomic or a reducer.
struct level {
  std::vector<route> routes;
  void (*on_host)(const update_job& work, unsigned int update);
  int (*launch)(const update_job& work, dim3 grid, dim3 block);
  /// False where a block_reducer needs room for the whole table.
  bool may_cache = true;
};

/// `subject.operation` is the name that messages give it.
bool add_laws_case(test_case subject, const fold_subject& folds, const char* file, int line);
bool add_fold_case(test_case subject, const fold_subject& folds, const level& updates,
                   const char* file, int line);

}  // namespace cusmith::testing
