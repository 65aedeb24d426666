// Cases for block_appender.
#pragma once

#include <cusmith/appender.cuh>

#include "routines.cuh"

namespace cusmith::testing {

/// It has no default constructor and no assignment. Each of its bytes tells `number` from the next.
template <unsigned int Bytes, unsigned int Align>
struct alignas(Align) numbered_item {
  CUSMITH_FUNCTION explicit numbered_item(unsigned int number) : first(number % 251) {
    for (unsigned int k = 1; k < Bytes; ++k) rest[k - 1] = marker(first + k);
  }

  const unsigned char first;
  unsigned char rest[Bytes - 1];
};

struct byte_item {
  CUSMITH_FUNCTION explicit byte_item(unsigned int number) : first(number % 251) {}
  unsigned char first;
};

using word_item = numbered_item<4, 4>;
using triple_item = numbered_item<6, 2>;
using wide_item = numbered_item<32, 32>;

/// Two queues share the pushes, which come from lanes that have parted, with storage and capacity
/// that range from none to plenty.
template <class Item, class Size>
struct appends : routine_defaults {
  static constexpr unsigned int most = 4096;
  static constexpr unsigned int guard = 0x5A;
  static constexpr unsigned int earlier = 3;

  /// One queue, and how often each number was pushed to it less how often it is there.
  struct queue_memory {
    Size size;
    unsigned int pushes;
    unsigned int missing[251];
    alignas(Item) unsigned char items[(most + 1) * sizeof(Item)];
  };

  static constexpr unsigned int storage_each = 20000;
  static constexpr unsigned int scratch_bytes = 2 * sizeof(queue_memory);
  static constexpr unsigned int shared_bytes = 2 * storage_each;
  static constexpr bool runs_on_host = false;

  CUSMITH_DEVICE static void run(probe test) {
    for (const unsigned int room : {0, 1, 40, 600}) {
      for (const unsigned int capacity : {0U, 37U, most}) {
        run_with(test, static_cast<unsigned int>(block_appender<Item>::storage_bytes(room)),
                 capacity);
      }
    }
  }

  CUSMITH_DEVICE static void run_with(probe test, unsigned int bytes, unsigned int capacity) {
    auto* const queues = reinterpret_cast<queue_memory*>(test.scratch);
    const unsigned int me = thread_in_block();
    for (unsigned int i = me; i < scratch_bytes; i += threads_in_block()) test.scratch[i] = guard;
    for (unsigned int i = me; i < shared_bytes; i += threads_in_block()) staging()[i] = guard;
    __syncthreads();
    if (me < 2) {
      queues[me].size = queues[me].pushes = earlier;
      for (unsigned int& count : queues[me].missing) count = 0;
    }
    const auto appender = [&](unsigned int which) {
      return block_appender<Item>(reinterpret_cast<Item*>(queues[which].items), capacity,
                                  &queues[which].size, staging() + which * storage_each + 1, bytes);
    };
    appender(0).clear();
    appender(1).clear();
    CUSMITH_NO_UNROLL
    for (unsigned int round = 0; round < 3; ++round) {
      // The second round has no pushes.
      CUSMITH_NO_UNROLL
      for (unsigned int turn = 0; turn < (round == 1 ? 0 : (me * 5 + round) % 7); ++turn) {
        const unsigned int which = (me / 3 + turn) % 2;
        const Item item(me * 7 + turn + round);
        appender(which).push(item);
        atomicAdd(&queues[which].pushes, 1U);
        atomicAdd(&queues[which].missing[item.first], 1U);
      }
      appender(0).flush();
      appender(1).flush();
    }
    for (unsigned int which = 0; which < 2; ++which) {
      expect_queue(test, queues[which], capacity);
      const unsigned char* const storage = staging() + which * storage_each;
      CUSMITH_EXPECT(storage[0] == guard && storage[1 + bytes] == guard);
    }
    __syncthreads();
  }

  CUSMITH_DEVICE static void expect_queue(probe test, queue_memory& queue, unsigned int capacity) {
    CUSMITH_EXPECT(queue.size == queue.pushes);
    const unsigned int end = queue.pushes < capacity ? queue.pushes : capacity;
    bool intact = true;
    for (unsigned int place = thread_in_block(); place <= most; place += threads_in_block()) {
      const unsigned char* const found = queue.items + place * sizeof(Item);
      const bool written = place >= earlier && place < end;
      const Item expected(found[0]);
      for (unsigned int k = 0; k < sizeof(Item); ++k) {
        intact &=
            found[k] == (written ? reinterpret_cast<const unsigned char*>(&expected)[k] : guard);
      }
      if (written) atomicAdd(&queue.missing[expected.first], ~0U);
    }
    CUSMITH_EXPECT(intact);
    __syncthreads();
    if (thread_in_block() != 0) return;
    // No item is there more often than it was pushed, and only those past the end are missing.
    unsigned int missing = 0;
    for (const unsigned int count : queue.missing) {
      intact &= count <= queue.pushes;
      missing += count;
    }
    CUSMITH_EXPECT(intact && missing == queue.pushes - (end > earlier ? end : earlier));
  }
};

}  // namespace cusmith::testing
