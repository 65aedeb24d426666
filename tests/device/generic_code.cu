// Programs as a library's author would write them, each with its right value spelt out.
#include <cuda/barrier>
#include <cusmith/atomic/i32.cuh>
#include <cusmith/atomic/pointer.cuh>
#include <cusmith/copy.cuh>
#include <cusmith/reducer/i32.cuh>

#include "together.cuh"

namespace cusmith::testing {
namespace {

struct volatile_flag : routine_defaults {
  cusmith_FUNCTION static void run(probe test) {
    volatile int* const flag = reinterpret_cast<int*>(test.scratch);
    together(100, [&](unsigned int) { atomic::add(flag, 1); });
    const volatile int* const seen = flag;
    CUSMITH_EXPECT(atomic::load(seen, order::acquire) == 100);
  }
};
CUSMITH_ROUTINE_CASE("a flag declared volatile", volatile_flag);

/// The remainder keeps the index in range, so the histogram does without the check.
struct unchecked_histogram : routine_defaults {
  cusmith_FUNCTION static void run(probe test) {
    int* const cells = reinterpret_cast<int*>(test.scratch);
    const auto bins = make_reducer<op::add>(cells + 1, 8);
    together(800, [&](unsigned int i) { bins.update_unchecked(i % 8, static_cast<int>(i)); });
    for (int k = 0; k < 8; ++k) CUSMITH_EXPECT(cells[1 + k] == 39600 + 100 * k);
    CUSMITH_EXPECT(cells[0] == 0 && cells[9] == 0);
  }
};
CUSMITH_ROUTINE_CASE("a histogram by update_unchecked", unchecked_histogram);

struct node {
  node* next;
  unsigned int number;
};

/// Nodes are taken from a pool by moving a pointer, and pushed on two lists.
struct linked_lists : routine_defaults {
  static constexpr unsigned int count = 200;

  cusmith_FUNCTION static void run(probe test) {
    node** const heads = reinterpret_cast<node**>(test.scratch);
    node* const pool = reinterpret_cast<node*>(test.scratch + 64);
    node** const free = heads + 2;
    alone([&] { atomic::store(free, pool); });
    together(count, [&](unsigned int i) {
      node* const mine = atomic::fetch_add(free, 1);
      mine->number = i + 1;
      if (i % 2 == 0) {
        mine->next = atomic::exchange(heads, mine);
      } else {
        while (!atomic::compare_exchange(heads + 1, mine->next, mine, order::release)) {
        }
      }
    });
    if (!test.is_first_thread()) return;
    unsigned int sum = 0;
    for (int list = 0; list < 2; ++list) {
      for (const node* at = atomic::exchange(heads + list, nullptr); at != nullptr; at = at->next) {
        sum += at->number;
      }
    }
    CUSMITH_EXPECT(sum == count * (count + 1) / 2);
    CUSMITH_EXPECT(atomic::fetch_sub(free, count) == pool + count && *free == pool);
  }
};
CUSMITH_ROUTINE_CASE("a linked list's head", linked_lists);

/// cusmith's own aligned size is in the generated cases; libcu++ is too slow to compile for those.
struct size_of_twenty : routine_defaults {
  static constexpr unsigned int shared_bytes = 64;

  template <class Copy>
  cusmith_FUNCTION static void expect_twenty(probe test, unsigned char* to, Copy copy_it) {
    const unsigned char* const from = test.scratch + 128;
    together(64, [&](unsigned int i) {
      to[i] = 0;
      test.scratch[128 + i] = marker(i);
    });
    copy_it(to, from, cuda::aligned_size_t<16>(20 + test.scratch[0]));
    together(64, [&](unsigned int i) { CUSMITH_EXPECT(to[i] == (i < 20 ? from[i] : 0)); });
  }

  cusmith_FUNCTION static void run(probe test) {
    expect_twenty(test, test.scratch + 64, [&](auto... arguments) {
      if (test.is_first_thread()) copy(arguments...);
    });
#if cusmith_SM
    expect_twenty(test, staging(), [](auto... arguments) {
      if (thread_in_block() < warp_size) warp_copy(arguments...);
    });
    expect_twenty(test, staging(), [](auto... arguments) { block_copy(arguments...); });
    expect_twenty(test, staging(), [](auto... arguments) {
      block_copy_async(arguments...);
      block_copy_wait();
    });
#endif
  }
};
CUSMITH_ROUTINE_CASE("libcu++'s aligned size that is no multiple", size_of_twenty);

}  // namespace
}  // namespace cusmith::testing
