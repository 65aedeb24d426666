// What a case gives the harness. Cases are compiled by the CUDA compiler and the harness by the
// host's, so this has neither Catch2 nor the standard library in it: they would slow every case.
#pragma once

#include <vector_types.h>

namespace cusmith::testing {

/// The bits of a cell of any type.
struct value {
  unsigned long long low;
  unsigned long long high;
};

/// Where the cells are. With a generic pointer, the compiler can't tell. `cluster` is the shared
/// memory of a cluster's first block, which all of its blocks update.
enum class place { host, global, shared, generic_global, generic_shared, cluster };

enum class form { idle, fetch, bare, row, stencil };

/// A stencil's terms go to its step's `cell`, the next element, and the one that its `a` says after
/// that. Its call has the second as its index.
constexpr int stencil_length = 3;
/// A block_reducer passes a stencil on term by term, so only the case of a type with the longest
/// rows has the code for that.
constexpr unsigned int row_bytes_with_block_stencils = 64;

/// How a bare step reaches the cell of a sum.
enum sum_route { by_a_reducer, by_the_cell, by_merging };

/// One call by one thread.
struct step {
  unsigned int cell;
  form how;
  value a;
  value b;
};

struct job {
  unsigned char* memory;
  unsigned int bytes;
  /// A reducer's range, in elements.
  unsigned int first;
  unsigned int count;
  const step* steps;
  value* results;
  unsigned int step_count;
  place where;
  /// The dynamic shared memory of a block_reducer; 0 if the steps go through none.
  unsigned int storage_bytes;
};

struct test_case {
  const char* name;
  /// The reference's names for the type and the operation.
  const char* type;
  const char* operation;
  unsigned int cell_size;
  /// Null for a case that needs a GPU.
  value (*on_host)(const job& work, unsigned int step);
  void (*launch)(const job& work, dim3 grid, dim3 block, unsigned int shared_bytes);
  /// False if the device, or the code compiled for it, lacks what the case needs.
  bool (*device_can)() = nullptr;
  /// The scope doesn't reach other blocks.
  bool one_block = false;
  /// The elements in a reducer's row.
  unsigned int row_length = 0;
  /// The bits that are no padding.
  value significant = {~0ULL, ~0ULL};
  /// A custom operation's reference.
  value (*expression)(value a, value b) = nullptr;
  /// The same on the device: it replaces the first of two results by the expression of both.
  void (*expression_kernel)(job) = nullptr;
};

using checker = void(const test_case& subject, bool on_device);
checker check_atomic, check_message, check_reducer, check_arg_cell, check_exact_sum,
    check_fixed_sum, check_routine;

/// Makes a case's two test cases, `[host]` and `[device]`.
bool add_case(const test_case& subject, checker* check, const char* file, int line);

/// Launches a case's kernel; as one cluster, if the cells are in one.
void launch_kernel(void (*kernel)(job), job work, dim3 grid, dim3 block, unsigned int shared_bytes);

/// The architecture that a kernel was compiled for, such as 90.
int compiled_for(void (*kernel)(job));

/// A Catch2 assertion, for host code in a case.
void expect_on_host(bool holds, const char* condition, const char* file, int line);

}  // namespace cusmith::testing

#define CUSMITH_TEST_JOIN_(a, b) a##b
#define CUSMITH_TEST_JOIN(a, b) CUSMITH_TEST_JOIN_(a, b)
#define CUSMITH_TEST_LOCAL(name) CUSMITH_TEST_JOIN(name, __LINE__)

#define CUSMITH_TEST_ADD(check, ...)                       \
  [[maybe_unused]] const bool CUSMITH_TEST_LOCAL(added_) = \
      add_case(__VA_ARGS__, check, __FILE__, __LINE__)
