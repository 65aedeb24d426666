// What the host's side of detail/platform/ promises, on any compiler, processor and system. It
// takes little from the C library, so that it also builds without MSVC's headers.
#include <stdio.h>

#include <cusmith/all.cuh>

#ifdef _WIN32
extern "C" unsigned long long _beginthread(void (*)(void*), unsigned int, void*);  // NOLINT
#else
#include <thread>
#endif

namespace {

using namespace cusmith;
using detail::u32;
using detail::u64;

int failures = 0;

void expect(bool holds, const char* condition, int line) {
  if (!holds && ++failures < 20) printf("line %d: %s\n", line, condition);
}
#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)

[[maybe_unused]] u64 random_bits() {
  static u64 state = 1;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

/// Often at an end of the range, near the value before, or with few digits, which makes ties.
template <class Bits, int Mantissa>
Bits hard_float(Bits before) {
  constexpr int width = sizeof(Bits) * 8;
  constexpr u64 top = (1U << (width - 1 - Mantissa)) - 1;
  const u64 near = (before >> Mantissa) + random_bits() % 121 - 60;
  const u64 exponents[] = {random_bits(), near, before >> Mantissa, top / 2, 0, 1, top - 1, top};
  const u64 digits[] = {random_bits(), before ^ random_bits() % 4, ~u64{0} << random_bits() % 64,
                        random_bits() << random_bits() % 64, u64{1} << random_bits() % 64};
  return static_cast<Bits>(random_bits() >> 63 << (width - 1) |
                           (exponents[random_bits() % 8] & top) << Mantissa |
                           digits[random_bits() % 5] % (u64{1} << Mantissa));
}

template <class Float, int Mantissa>
void arithmetic_is_the_processors() {
  using bits = detail::word_of<Float>;
  const auto agree = [](Float x, Float y) {
    return as_word(x) == as_word(y) || (x != x && y != y);
  };
  for (int i = 0; i < 1000000; ++i) {
    const auto a = reinterpret<Float>(hard_float<bits, Mantissa>(static_cast<bits>(random_bits())));
    const auto b = reinterpret<Float>(hard_float<bits, Mantissa>(as_word(a)));
    Float sum = a;
    Float product = a;
    atomic::add(&sum, b);
    atomic::mul(&product, b);
    EXPECT(agree(sum, a + b));
    EXPECT(agree(product, a * b));
  }
}

void subnormals_survive() {
  auto single = reinterpret<float>(u32{2});
  atomic::add(&single, single);
  EXPECT(as_word(single) == 4);
  auto real = reinterpret<double>(u64{6});
  atomic::mul(&real, 0.5);
  EXPECT(as_word(real) == 3);
}

void a_load_does_not_write() {
  static const double2 constant = {1.5, -2};
  const double2* volatile address = &constant;
  const double2 loaded = atomic::load(address, order::seq_cst);
  EXPECT(loaded.x == 1.5 && loaded.y == -2);
}

template <class T>
void wraps_and_compares_as_itself() {
  T cells[3] = {1, 1, 1};
  EXPECT(atomic::fetch_sub(cells + 1, 2) == 1 && cells[1] == T(-1));
  atomic::max(cells + 1, 5);
  EXPECT(cells[1] == (T(-1) < 5 ? 5 : T(-1)));
  atomic::store(cells + 1, 7, order::seq_cst);
  EXPECT(atomic::exchange(cells + 1, 8) == 7 && atomic::load(cells + 1) == 8);
  EXPECT(cells[0] == 1 && cells[2] == 1);
}

constexpr int rounds = 100000;

struct contended {
  double2 wide;
  long long large;
  long word;
  short half;
  unsigned char byte;
  aligned_buffer<u4, 8, 4> nibbles;
  int started, finished, torn;
};

void contend(void* address) {
  contended& all = *static_cast<contended*>(address);
  const int rank = atomic::fetch_add(&all.started, 1);
  for (int i = 0; i < rounds; ++i) {
    atomic::add(&all.wide, double2{1, -1});
    atomic::add(&all.large, 1LL << 31);
    atomic::add(&all.word, 1);
    atomic::add(&all.half, 1);
    atomic::add(&all.byte, 1);
    all.nibbles[rank] = u4(i % 16);
    const double2 seen = atomic::load(&all.wide);
    if (seen.x != -seen.y || all.nibbles[rank] != i % 16) atomic::add(&all.torn, 1);
  }
  atomic::fence(order::release);
  atomic::add(&all.finished, 1);
}

void no_update_is_lost() {
  static contended all;
#ifdef _WIN32
  _beginthread(contend, 0, &all);
#else
  std::thread(contend, &all).detach();
#endif
  while (atomic::load(&all.started) == 0) {
  }
  contend(&all);
  while (atomic::load(&all.finished, order::acquire) < 2) {
  }
  constexpr int count = 2 * rounds;
  EXPECT(all.torn == 0 && all.wide.x == count && all.large == (1LL << 31) * count);
  EXPECT(all.word == count && all.half == short(count) && all.byte == count % 256);
}

}  // namespace

int main() {
#ifndef __FAST_MATH__
  arithmetic_is_the_processors<float, 23>();
  arithmetic_is_the_processors<double, 52>();
#endif
  subnormals_survive();
  a_load_does_not_write();
  wraps_and_compares_as_itself<char>();
  wraps_and_compares_as_itself<short>();
  wraps_and_compares_as_itself<long>();
  wraps_and_compares_as_itself<unsigned long>();
  wraps_and_compares_as_itself<long long>();
  no_update_is_lost();
  printf("%d failures; long has %d bits, char is %s, int128 %d\n", failures, int(sizeof(long) * 8),
         char(-1) < 0 ? "signed" : "unsigned", cusmith_HAS_INT128);
  return failures == 0 ? 0 : 1;
}
