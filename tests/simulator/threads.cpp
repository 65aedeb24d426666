// Runs a grid's threads as fibers: one block, or one cluster, at a time.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "runtime.hpp"
#include "stacks.hpp"

namespace simulator {
namespace {

constexpr std::size_t most_threads = 4096;
constexpr std::size_t stack_bytes = (1 << 17) + 64;  // Odd, or all stacks would share cache sets.

struct warp;

struct thread {
  void* stack;
  bool must_wait;
  uint3 index, block;
  warp* group;
  unsigned int bit;
  /// What it waits for, and what the wait gives.
  const char* kind;
  std::uint64_t key, value;
  unsigned int active;
};

struct warp {
  thread* lanes;
  unsigned int alive, exchanging, converging, running;
  /// The running lanes that wait for their turn.
  unsigned int ready;
  bool is_listed;
  /// The lane that came to `active_lanes` last, which is likely in the innermost loop.
  unsigned int latest;
  /// Each lane's latest exchange. A lane has read one before it can join the next.
  offers results[32];
  unsigned int result_of[32];
};

struct meeting {
  unsigned int expected = 0;
  int votes = 0;
  std::vector<thread*> waiting;
};

thread threads[most_threads];
warp warps[most_threads / 8];
auto* const stacks = static_cast<char*>(std::malloc(most_threads * stack_bytes));
std::vector<meeting> blocks;
meeting cluster;
/// The warps that have ready lanes, and where the one that ran last is among them.
std::vector<warp*> ready;
std::size_t turn;
/// A warp keeps its turn for about this many switches. Long turns let it get far ahead of the
/// others, which shows a missing barrier; short ones mix the warps' atomics.
unsigned int turn_length;
thread* current;
void* launcher;
const bound_kernel* body;
const char* failure;
std::uint64_t steps;
/// Whether lanes may part where nothing in the program parts them, as CUDA allows.
bool splitting;
bool overlapping;

template <class Function>
void for_each_lane(unsigned int lanes, Function function) {
  for (; lanes != 0; lanes &= lanes - 1) function(__builtin_ctz(lanes));
}

void wake(thread& sleeper) {
  warp& group = *sleeper.group;
  if (!group.is_listed) ready.push_back(&group);
  group.is_listed = true;
  group.running |= sleeper.bit;
  group.ready |= sleeper.bit;
}

std::size_t random_below(std::size_t bound) {
  return static_cast<unsigned int>(random()) * bound >> 32;
}

/// Gives the turn to a ready thread, or to the launcher if there is none.
void run_another(void** from) {
  const std::uint64_t drawn = random();
  if (ready[turn]->ready == 0) {
    ready[turn]->is_listed = false;
    ready[turn] = ready.back();
    ready.pop_back();
    if (ready.empty()) return switch_stack(from, launcher);
    turn = random_below(ready.size());
  } else if ((drawn >> 8 & (turn_length - 1)) == 0) {
    turn = random_below(ready.size());
  }
  warp& group = *ready[turn];
  const unsigned int later = group.ready & ~0U << drawn % 32;
  current = group.lanes + __builtin_ctz(later != 0 ? later : group.ready);
  group.ready &= ~current->bit;
  threadIdx = current->index;
  blockIdx = current->block;
  if (from != &current->stack) switch_stack(from, current->stack);
}

void suspend() {
  ++steps;
  run_another(&current->stack);
}

/// Lets one set of lanes leave `active_lanes` together.
void converge(warp& group) {
  unsigned int leader = group.latest;
  if ((group.converging >> leader & 1) == 0 || random() % 64 == 0) {
    for (leader = random() % 32; (group.converging >> leader & 1) == 0;) leader = (leader + 1) % 32;
  }
  unsigned int together = 0;
  for_each_lane(group.converging, [&](int lane) {
    if (group.lanes[lane].key == group.lanes[leader].key) together |= 1U << lane;
  });
  if (splitting && random() % 4 == 0) together &= random() | 1U << leader;
  group.converging &= ~together;
  for_each_lane(together, [&](int lane) {
    group.lanes[lane].active = together;
    wake(group.lanes[lane]);
  });
}

void try_exchange(warp& group, const thread& one) {
  const unsigned int lanes = one.key & group.alive;
  if ((lanes & ~group.exchanging) != 0) return;
  bool agree = true;
  for_each_lane(lanes, [&](int lane) {
    const thread& other = group.lanes[lane];
    agree = agree && other.key == one.key &&
            (other.kind == one.kind || std::strcmp(other.kind, one.kind) == 0);
  });
  if (!agree) return;
  // A slot that no other lane may still have to read.
  unsigned int taken = 0;
  for_each_lane(group.alive & ~lanes, [&](int lane) { taken |= 1U << group.result_of[lane]; });
  const int slot = __builtin_ctz(~taken);
  group.results[slot].lanes = lanes;
  group.exchanging &= ~lanes;
  for_each_lane(lanes, [&](int lane) {
    group.results[slot].values[lane] = group.lanes[lane].value;
    group.result_of[lane] = slot;
    wake(group.lanes[lane]);
  });
}

void try_barrier(meeting& all) {
  if (all.waiting.size() != all.expected) return;
  for (thread* const each : all.waiting) {
    each->value = all.votes;
    wake(*each);
  }
  all.waiting.clear();
  all.votes = 0;
}

meeting& block_of(const thread& one) { return blocks[blocks.size() == 1 ? 0 : one.block.x]; }

/// Lanes wait to converge for as long as another lane of their warp can still join them.
void converge_if_stalled(warp& group) {
  if (group.running == 0 && group.converging != 0) converge(group);
}

void wait() {
  converge_if_stalled(*current->group);
  suspend();
}

void exit_thread() {
  warp& group = *current->group;
  group.alive &= ~current->bit;
  group.running &= ~current->bit;
  for_each_lane(group.exchanging, [&](int lane) {
    if ((group.exchanging >> lane & 1) != 0) try_exchange(group, group.lanes[lane]);
  });
  for (meeting* const all : {&block_of(*current), &cluster}) {
    --all->expected;
    try_barrier(*all);
  }
  converge_if_stalled(group);
}

void fiber() {
  current->must_wait = overlapping;
  body->run();
  check_has_waited();
  exit_thread();
  suspend();
}

void run_blocks(unsigned int first, unsigned int count) {
  const unsigned int size = blockDim.x * blockDim.y * blockDim.z;
  blocks.assign(count, {size, 0, {}});
  cluster = {size * count, 0, {}};
  ready.clear();
  warp* group = nullptr;
  for (unsigned int i = 0; i < size * count; ++i) {
    thread& one = threads[i];
    one.stack = fresh_stack(stacks + (i + 1) * stack_bytes, fiber);
    const unsigned int rank = i % size;
    const unsigned int block = first + i / size;
    if (rank % 32 == 0) {
      group = group == nullptr ? warps : group + 1;
      group->lanes = &one;
      group->alive = group->exchanging = group->converging = group->running = group->ready = 0;
      group->is_listed = false;
    }
    one.index = {rank % blockDim.x, rank / blockDim.x % blockDim.y, rank / blockDim.x / blockDim.y};
    one.block = {block % gridDim.x, block / gridDim.x % gridDim.y, block / gridDim.x / gridDim.y};
    one.group = group;
    one.bit = 1U << rank % 32;
    group->alive |= one.bit;
    wake(one);
  }
  turn = random_below(ready.size());
  turn_length = 8U << 6 * random_below(3);
  clear_shared_memory();
  run_another(&launcher);
  current = nullptr;
  if (failure == nullptr) failure = check_shared_memory();
  if (failure == nullptr && cluster.expected != 0) {
    failure = "deadlock: threads wait at a barrier or an exchange that the others never reach";
  }
}

}  // namespace

std::uint64_t random() {
  // Every switch draws a number, so this is the cheapest kind. A failure repeats from run to run.
  static std::uint64_t state = number_from_environment("SIMULATOR_SEED");
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 32;
}

void fault(const char* why) {
  failure = why;
  show_calls();
  switch_stack(&current->stack, launcher);
  __builtin_unreachable();
}

void yield() {
  // A lane that spins must not hold up the others for ever.
  if (current->group->converging != 0 && random() % 4096 == 0) converge(*current->group);
  wake(*current);
  suspend();
}

const offers& exchange(const char* kind, unsigned int lanes, std::uint64_t value) {
  if ((lanes & current->bit) == 0) fault("a lane is not in the mask of its own exchange");
  warp& group = *current->group;
  current->kind = kind;
  current->key = lanes;
  current->value = value;
  group.running &= ~current->bit;
  group.exchanging |= current->bit;
  try_exchange(group, *current);
  wait();
  return group.results[group.result_of[current - group.lanes]];
}

unsigned int active_lanes() {
  // The device inlines every call, so a place in its code is a whole chain of return addresses.
  current->key = 0;
  for (auto* frame = static_cast<void**>(__builtin_frame_address(0));
       is_on_a_stack(static_cast<void*>(frame)); frame = static_cast<void**>(frame[0])) {
    current->key = current->key * 1000003 + reinterpret_cast<std::uintptr_t>(frame[1]);
  }
  warp& group = *current->group;
  group.running &= ~current->bit;
  group.converging |= current->bit;
  group.latest = current - group.lanes;
  wait();
  return current->active;
}

int barrier(bool whole_cluster, bool vote) {
  meeting& all = whole_cluster ? cluster : block_of(*current);
  current->group->running &= ~current->bit;
  all.waiting.push_back(current);
  all.votes += vote ? 1 : 0;
  try_barrier(all);
  wait();
  return static_cast<int>(current->value);
}

void wait_for_previous_kernel() { current->must_wait = false; }

void check_has_waited() {
  if (current->must_wait) fault("a thread hasn't waited for the kernel that its own overlaps");
}

bool is_in_a_kernel() { return current != nullptr; }

bool is_on_a_stack(const void* address) {
  return address >= stacks && address < stacks + most_threads * stack_bytes;
}

const char* run_grid(const bound_kernel& kernel, bool one_cluster, bool overlaps) {
  overlapping = overlaps;
  body = &kernel;
  failure = nullptr;
  splitting = random() % 4 == 0;
  const unsigned int count = gridDim.x * gridDim.y * gridDim.z;
  const unsigned int together = one_cluster ? count : 1;
  std::vector<unsigned int> order(count / together);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t left = order.size(); left != 0 && failure == nullptr; --left) {
    std::swap(order[random_below(left)], order[left - 1]);
    run_blocks(order[left - 1] * together, together);
  }
  recorded().steps += std::exchange(steps, 0);
  return failure;
}

}  // namespace simulator
