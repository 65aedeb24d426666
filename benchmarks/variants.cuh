// out[index[i]] op= value[i], one update a thread, by cusmith and by each peer that has the
// variant.
#pragma once

#include "bench.cuh"
#include "operations.cuh"
#include "patterns.cuh"

namespace bench {

template <class T>
struct update_arguments {
  T* out;
  unsigned int cells;
  const unsigned int* indices;
  const float* values;
  unsigned int updates;
};

template <class Method, class T>
__global__ void apply(update_arguments<T> given) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  if (i < given.updates)
    Method::update(given.out, given.cells, given.indices[i], from_float<T>(given.values[i]));
}

template <class T>
struct method {
  const char* name;
  void (*kernel)(update_arguments<T>);
};

template <class Op>
struct by_atomic {
  template <class T>
  __device__ static void update(T* out, unsigned int, unsigned int i, T b) {
    Op::by_cusmith(out + i, b);
  }
};

template <class Tag>
struct by_reducer {
  template <class T>
  __device__ static void update(T* out, unsigned int cells, unsigned int i, T b) {
    cusmith::make_reducer<Tag>(out, cells).update(i, b);
  }
};

template <class Op>
struct by_built_in {
  template <class T>
  __device__ static void update(T* out, unsigned int, unsigned int i, T b) {
    Op::by_built_in(out + i, b);
  }
};

template <class T>
using reference = cuda::atomic_ref<T, cuda::thread_scope_device>;

template <class Op>
struct by_reference {
  template <class T>
  __device__ static void update(T* out, unsigned int, unsigned int i, T b) {
    Op::by_reference(reference<T>(out[i]), b);
  }
};

/// The loop of the CUDA programming guide, but leaving early where the cell wouldn't change, as it
/// mostly wouldn't under min or max. A narrow cell goes through its word.
template <class Op>
struct by_cas_loop {
  template <class T>
  __device__ static void update(T* out, unsigned int, unsigned int i, T b) {
    using bits = decltype(cusmith::as_word(b));
    using word = std::conditional_t<(sizeof(T) < 4), unsigned int, bits>;
    const unsigned int inside = sizeof(T) < 4 ? reinterpret_cast<std::size_t>(out + i) % 4 : 0;
    auto* const address = reinterpret_cast<word*>(reinterpret_cast<char*>(out + i) - inside);
    const word mask = word{bits(~bits{})} << inside * 8;
    word old = *address;
    word assumed;
    do {
      assumed = old;
      const T next = Op::plain(cusmith::reinterpret<T>(bits(assumed >> inside * 8)), b);
      const word wanted = (assumed & ~mask) | word{cusmith::as_word(next)} << inside * 8;
      if (wanted == assumed && !std::is_same_v<Op, exchange>) return;
      old = atomicCAS(address, assumed, wanted);
    } while (old != assumed);
  }
};

template <class Op>
constexpr bool seeks_least = std::is_same_v<Op, minimum> || std::is_same_v<Op, number_minimum>;

/// Floats order as signed integers if positive, and the other way as unsigned ones if negative.
template <class Op>
struct by_integer_order {
  template <class T>
  __device__ static void update(T* out, unsigned int, unsigned int i, T b) {
    using whole = std::conditional_t<sizeof(T) == 4, int, long long>;
    using natural = std::make_unsigned_t<whole>;
    constexpr bool smallest = seeks_least<Op>;
    const whole bits = cusmith::reinterpret<whole>(std::is_same_v<Op, absmax> ? fabs(b) : b);
    auto* const as_whole = reinterpret_cast<whole*>(out + i);
    auto* const as_natural = reinterpret_cast<natural*>(out + i);
    if (bits >= 0) {
      smallest ? atomicMin(as_whole, bits) : atomicMax(as_whole, bits);
    } else {
      smallest ? atomicMax(as_natural, natural(bits)) : atomicMin(as_natural, natural(bits));
    }
  }
};

/// What PyTorch's fastAtomicAdd does: the add for a pair of halves, with zero for the neighbour.
struct by_padded_pair {
  template <class T>
  __device__ static void update(T* out, unsigned int cells, unsigned int i, T b) {
    using pair = std::conditional_t<std::is_same_v<T, __half>, __half2, __nv_bfloat162>;
    const T zero = from_float<T>(0);
    if ((i | 1) < cells) {
      atomicAdd(reinterpret_cast<pair*>(out) + i / 2, i % 2 == 0 ? pair(b, zero) : pair(zero, b));
    } else {
      atomicAdd(out + i, b);
    }
  }
};

template <class Op, class T, class = void>
constexpr bool has_built_in = false;
template <class Op, class T>
constexpr bool
    has_built_in<Op, T, std::void_t<decltype(Op::by_built_in(static_cast<T*>(nullptr), T{}))>> =
        true;

template <class Op, class T, class = void>
constexpr bool has_member = false;
template <class Op, class T>
constexpr bool
    has_member<Op, T, std::void_t<decltype(Op::by_reference(std::declval<reference<T>>(), T{}))>> =
        true;

/// A complex built-in is not one atomic value, and a padded pair may rewrite its neighbour, so they
/// are peers for a reducer only.
template <class Op, class T>
std::vector<method<T>> peers(bool exact) {
  std::vector<method<T>> found;
  bool one_instruction = false;
  if constexpr (has_built_in<Op, T>) {
    if (!exact || !is_complex<T>) found.push_back({"built-in", apply<by_built_in<Op>, T>});
    one_instruction = !found.empty() && sizeof(T) >= 4;
  }
  if constexpr (is_half<T> && std::is_same_v<Op, add>) {
    if (!exact) found.push_back({"padded pair", apply<by_padded_pair, T>});
  }
  if constexpr (std::is_floating_point_v<T> && Op::wants == operands::candidates) {
    found.push_back({"integer order", apply<by_integer_order<Op>, T>});
  }
  // CUDA 13.0's 128-bit atomic_ref updates only 64 bits, and its half one only compares.
  constexpr bool comparing_halves = is_half<T> && Op::wants == operands::candidates;
  if constexpr ((std::is_arithmetic_v<T> && sizeof(T) < 16) || comparing_halves) {
    if constexpr (has_member<Op, T>) found.push_back({"atomic_ref", apply<by_reference<Op>, T>});
  }
  // Beside one instruction the loop is a rival only where it mostly leaves early. Elsewhere it
  // would take most of the run's time.
  if (!one_instruction || Op::wants == operands::candidates)
    found.push_back({"CAS loop", apply<by_cas_loop<Op>, T>});
  return found;
}

/// `checking` asks for values whose result is the same in any order.
template <class T>
__device__ float operand(operands kind, std::size_t i, bool checking) {
  const float x = uniform(i);
  const float rare = fabsf(x) > (is_fp8<T> ? 0.9995F : 0.98F) ? copysignf(1, x) : 0;
  if (kind == operands::limit) return checking ? 100 : 50 + x * 40;
  if (kind == operands::positive) return x * 2 + 2;
  if (kind == operands::factors && is_integer<T>) return 2 * truncf(x * 50) + 1;
  if (kind == operands::factors)
    return checking ? copysignf(1, x) : 1 + x * (sizeof(T) < 4 || is_pair<T> ? 0.07F : 1e-4F);
  if (kind == operands::half_zero && hashed(~i) % 2 == 0) return 0;
  if (is_integer<T>) return x * 100;
  return checking && kind != operands::candidates ? rare : x;
}

template <class Op, class T>
__global__ void make_operands(float* values, bool checking) {
  const std::size_t i = blockIdx.x * block_size + threadIdx.x;
  values[i] = operand<T>(Op::wants, i, checking);
}

template <class Op, class T>
__device__ T first_value() {
  if (Op::wants == operands::factors) return from_float<T>(1);
  if (std::is_same_v<Op, bit_and>) return from_float<T>(-1);
  if (Op::wants != operands::candidates || std::is_same_v<Op, absmax>) return from_float<T>(0);
  const float bound = !is_integer<T> ? 2 : std::is_signed_v<T> ? 120 : 0;
  return from_float<T>(seeks_least<Op> ? (bound == 0 ? -1 : bound) : -bound);
}

template <class Op, class T>
__global__ void reset_cells(T* out, unsigned int cells) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  if (i < cells) out[i] = first_value<Op, T>();
}

/// Folds each cell's updates in one thread, with no atomic, and flags a cell that differs.
template <class Op, class T>
__global__ void check_cells(update_arguments<T> given, const unsigned int* sorted,
                            const unsigned int* starts, int* wrong) {
  const unsigned int cell = blockIdx.x * block_size + threadIdx.x;
  if (cell >= given.cells) return;
  T expected = first_value<Op, T>();
  for (unsigned int k = starts[cell]; k < starts[cell + 1]; ++k) {
    expected = Op::plain(expected, from_float<T>(given.values[sorted[k]]));
  }
  // The peers don't order the two zeros.
  const auto plain = [](T x) { return cusmith::as_word(sum(x, from_float<T>(0))); };
  if (plain(expected) != plain(given.out[cell])) *wrong = 1;
}

struct variant_memory {
  static constexpr unsigned int most = 1 << 24;
  device_array<double2> out{most};
  device_array<float> values{most};
  device_array<int> wrong{1};
};

inline variant_memory& memory() {
  static variant_memory shared_by_all_variants;
  return shared_by_all_variants;
}

template <class Op, class T>
void race_variant(const std::string& work, const std::vector<method<T>>& methods,
                  std::size_t pattern_count) {
  if (!selected(work)) return;
  const auto blocks = [](unsigned int threads) { return (threads + block_size - 1) / block_size; };
  auto* const out = reinterpret_cast<T*>(memory().out.data());
  for (const bool checking : {true, false}) {
    make_operands<Op, T>
        <<<blocks(variant_memory::most), block_size>>>(memory().values.data(), checking);
    for (std::size_t p = 0; p < pattern_count; ++p) {
      const pattern& load = patterns()[p];
      const update_arguments<T> given{out, load.cells, load.indices.data(), memory().values.data(),
                                      checking ? load.checked : load.updates};
      const auto reset = [&] {
        reset_cells<Op><<<blocks(load.cells), block_size>>>(out, load.cells);
      };
      std::vector<contender> contenders;
      for (const method<T>& each : methods) {
        contenders.push_back(
            {each.name, [&] { each.kernel<<<blocks(given.updates), block_size>>>(given); }});
        if (!checking) continue;
        reset();
        contenders.back().launch();
        check_cells<Op><<<blocks(load.cells), block_size>>>(
            given, load.sorted.data(), load.starts.data(), memory().wrong.data());
        require(memory().wrong.to_host()[0] == 0,
                work + " by " + each.name + " is wrong on " + load.name);
      }
      if (checking) continue;
      const std::size_t bytes = std::size_t{load.updates} * 4;
      contenders.push_back(reading({{given.indices, bytes}, {given.values, bytes}}));
      race(work, load.name, reset, contenders);
    }
  }
}

template <class T, class... Ops>
void race_atomics(const std::string& type) {
  const auto one = [&](auto op) {
    using Op = decltype(op);
    std::vector<method<T>> methods = peers<Op, T>(true);
    methods.insert(methods.begin(), {"cusmith", apply<by_atomic<Op>, T>});
    race_variant<Op, T>("atomic " + type + " " + Op::label, methods, standard_patterns);
  };
  (one(Ops{}), ...);
}

template <class T, class Op, class Tag>
void race_reducer(const std::string& type) {
  std::vector<method<T>> methods = peers<Op, T>(false);
  methods.insert(methods.begin(), {"cusmith", apply<by_reducer<Tag>, T>});
  race_variant<Op, T>("reducer " + type + " " + Op::label, methods, patterns().size());
}

}  // namespace bench
