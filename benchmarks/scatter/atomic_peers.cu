#include <algorithm>

#include "peers.cuh"
#include "reductions.cuh"

namespace bench {
namespace {

/// Terms are counted in 32 bits, as a kernel written for these sizes would.
template <class T>
struct sum_arguments {
  T* out;
  const int* index;
  /// Null where each term is 1.
  const T* values;
  unsigned int terms;
  unsigned int columns;
};

/// A thread adds `N` elements. Where that is the whole row, it spares the division.
template <class T, int N, bool WholeRow>
__global__ void __launch_bounds__(block_size) add_by_atomics(sum_arguments<T> given) {
  const unsigned int first = (blockIdx.x * block_size + threadIdx.x) * N;
  if (first >= given.terms) return;
  const unsigned int columns = WholeRow ? N : given.columns;
  const auto row = static_cast<std::size_t>(given.index[first / columns]);
  add_piece<N>(given.out + row * columns + first % columns, given.values + first);
}

template <class T, int N = widest_piece<T>>
std::function<void()> plain_kernel(sum_arguments<T> given) {
  if constexpr (N > 1) {
    if (given.columns % N != 0) return plain_kernel<T, N / 2>(given);
  }
  const auto kernel = given.columns == N ? add_by_atomics<T, N, true> : add_by_atomics<T, N, false>;
  const unsigned int blocks = (given.terms / N + block_size - 1) / block_size;
  return [=] { kernel<<<blocks, block_size>>>(given); };
}

template <class T>
std::function<void()> counting_kernel(sum_arguments<T> given) {
  return [=] {
    for_each(given.terms,
             [=] __device__(std::size_t i) { atomicAdd(given.out + given.index[i], T{1}); });
  };
}

#if BENCH_SM90
constexpr unsigned int tile_pieces = 2 * block_size;

/// A block stages a tile of the values, and adds each row's part of it by one bulk reduction.
template <class T>
__global__ void __launch_bounds__(block_size) add_by_bulk_reduce(sum_arguments<T> given) {
  constexpr unsigned int piece_terms = sizeof(uint4) / sizeof(T);
  __shared__ uint4 tile[tile_pieces];
  const unsigned int row_pieces = given.columns / piece_terms;
  const unsigned int first = blockIdx.x * tile_pieces;
  const unsigned int end = min(first + tile_pieces, given.terms / piece_terms);
  // Rows have two pieces or more, so a tile has parts of no more rows than there are threads.
  const unsigned int update = first / row_pieces + threadIdx.x;
  const unsigned int from = max(update * row_pieces, first);
  const unsigned int to = min((update + 1) * row_pieces, end);
  const auto row = static_cast<std::size_t>(from < to ? given.index[update] : 0);
#pragma unroll
  for (unsigned int k = 0; k < tile_pieces; k += block_size) {
    const unsigned int i = first + k + threadIdx.x;
    if (i < end) tile[i - first] = reinterpret_cast<const uint4*>(given.values)[i];
  }
  publish_to_bulk();
  __syncthreads();
  if (from >= to) return;
  uint4* const target = reinterpret_cast<uint4*>(given.out) + row * row_pieces;
  start_bulk_add<T>(target + (from - update * row_pieces), tile + (from - first),
                    (to - from) * sizeof(uint4));
  wait_for_bulk_reads();
}
#endif

constexpr unsigned int histogram_block = 1024;
constexpr unsigned int terms_in_flight = 4;

template <class T>
using accumulator = std::conditional_t<sizeof(T) == 2, float, T>;

/// A privatized histogram. Lanes spread over `copies` of the table, a power of two.
template <class T>
__global__ void __launch_bounds__(histogram_block)
    add_by_histogram(sum_arguments<T> given, unsigned int elements, unsigned int copies) {
  using sum = accumulator<T>;
  extern __shared__ uint4 storage[];
  sum* const bins = reinterpret_cast<sum*>(storage);
  for (unsigned int i = threadIdx.x; i < elements * copies; i += histogram_block) bins[i] = 0;
  __syncthreads();
  constexpr unsigned int tile = histogram_block * terms_in_flight;
  for (unsigned int first = blockIdx.x * tile + threadIdx.x; first < given.terms;
       first += gridDim.x * tile) {
    unsigned int element[terms_in_flight];
    sum term[terms_in_flight];
#pragma unroll
    for (unsigned int k = 0; k < terms_in_flight; ++k) {
      const unsigned int i = min(first + k * histogram_block, given.terms - 1);
      const unsigned int update = given.columns == 1 ? i : i / given.columns;
      element[k] = (static_cast<unsigned int>(given.index[update]) - update) * given.columns + i;
      term[k] = given.values == nullptr ? 1 : static_cast<sum>(given.values[i]);
    }
#pragma unroll
    for (unsigned int k = 0; k < terms_in_flight; ++k) {
      if (first + k * histogram_block >= given.terms) break;
      atomicAdd(bins + element[k] * copies + (threadIdx.x & (copies - 1)), term[k]);
    }
  }
  __syncthreads();
  for (unsigned int i = threadIdx.x; i < elements; i += histogram_block) {
    sum total = 0;
    // Each lane starts at another copy, and so in another bank.
    for (unsigned int k = 0; k < copies; ++k) total += bins[i * copies + ((i + k) & (copies - 1))];
    const auto rounded = static_cast<T>(total);
    if (total != 0) add_piece<1>(given.out + i, &rounded);
  }
}

/// Empty where the table doesn't fit shared memory.
template <class T>
std::function<void()> histogram_kernel(sum_arguments<T> given, std::size_t elements) {
  int most_bytes = 0;
  require(cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  const auto room = static_cast<std::size_t>(most_bytes);
  const std::size_t table_bytes = elements * sizeof(accumulator<T>);
  if (table_bytes > room) return {};
  require(cudaFuncSetAttribute(add_by_histogram<T>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               most_bytes));
  const std::size_t resident = multiprocessors() * (table_bytes < room / 2 ? 2 : 1);
  const auto blocks = static_cast<unsigned int>(
      std::min<std::size_t>(given.terms / (histogram_block * terms_in_flight) + 1, resident));
  // A copy is worth clearing and folding only if it gets about as many terms as it has elements.
  unsigned int copies = 32;
  while (copies > 1 &&
         (copies * table_bytes >= room / 2 || copies * elements > given.terms / blocks)) {
    copies /= 2;
  }
  return [=] {
    add_by_histogram<<<blocks, histogram_block, copies * table_bytes>>>(
        given, static_cast<unsigned int>(elements), copies);
  };
}

template <class T>
std::vector<contender> peers_of(const load& given, const arrays& memory) {
  const sum_arguments<T> arguments{static_cast<T*>(memory.out), memory.index,
                                   given.counts() ? nullptr : static_cast<const T*>(memory.values),
                                   static_cast<unsigned int>(given.terms()),
                                   static_cast<unsigned int>(given.columns())};
  std::vector<contender> peers = {{"atomicAdd", plain_kernel(arguments)}};
  if constexpr (std::is_same_v<T, unsigned int>) {
    if (given.counts()) peers[0].launch = counting_kernel(arguments);
  }
  // The others are no more exact than the plain kernel, which is enough to show exactness's price.
  if (given.call.op == operation::exact_sum) return peers;
#if BENCH_SM90
  if (given.row_bytes() % sizeof(uint4) == 0 && given.row_bytes() > sizeof(uint4)) {
    const auto blocks =
        static_cast<unsigned int>((given.value_bytes() / sizeof(uint4) - 1) / tile_pieces + 1);
    peers.push_back(
        {"bulk reduce", [=] { add_by_bulk_reduce<<<blocks, block_size>>>(arguments); }});
  }
#endif
  if (const auto launch = histogram_kernel(arguments, given.elements())) {
    peers.push_back({"shared histogram", launch});
  }
  return peers;
}

}  // namespace

std::vector<contender> atomic_peers(const load& given, const arrays& memory,
                                    index_statistics statistics) {
  const bool adds = given.call.op == operation::add || given.call.op == operation::exact_sum;
  if (!adds || given.call.from == source::halves) return {};
  switch (given.scalar()) {
    case type::i32:
    case type::u32:
      return peers_of<unsigned int>(given, memory);
    case type::i64:
      return peers_of<unsigned long long>(given, memory);
    case type::f16:
      return peers_of<__half>(given, memory);
    case type::bf16:
      // Before sm_90 this add is a loop, whose time grows with the square of a row's updates.
      if (!BENCH_SM90 && statistics.busiest > 1 << 14) return {};
      return peers_of<__nv_bfloat16>(given, memory);
    case type::f32:
      return peers_of<float>(given, memory);
    case type::f64:
      return peers_of<double>(given, memory);
    default:
      return {};
  }
}

}  // namespace bench
