// Adds rows into a table, as an embedding's backward pass does. A thread takes 16 bytes of a row.
#include <cusmith/reducer/bf16.cuh>
#include <cusmith/reducer/f32.cuh>

#include "loads.cuh"

namespace bench {
namespace {

constexpr unsigned int table_rows = 70001;
constexpr unsigned int input_bytes = 3 << 26;

struct by_reducer {
  template <class T, int N>
  __device__ static void add(T* table, unsigned int size, unsigned int index,
                             const cusmith::aligned_buffer<T, N>& piece) {
    cusmith::make_reducer<cusmith::op::add>(table, size).update(index, piece);
  }
};

struct by_built_in {
  template <class T, class Piece>
  __device__ static void add(T* table, unsigned int, unsigned int index, Piece piece) {
    atomicAdd(reinterpret_cast<Piece*>(table + index), piece);
  }
};

/// CUDA has no function for the instruction that adds eight bf16.
struct by_assembly {
  __device__ static void add(__nv_bfloat16* table, unsigned int, unsigned int index, uint4 piece) {
    asm volatile("red.global.add.noftz.v4.bf16x2 [%0], {%1, %2, %3, %4};" ::"l"(table + index),
                 "r"(piece.x), "r"(piece.y), "r"(piece.z), "r"(piece.w)
                 : "memory");
  }
};

template <class Way, class Piece, class T>
__global__ void add_rows(T* table, const unsigned int* indices, const T* terms,
                         unsigned int width) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  const unsigned int first = i * static_cast<unsigned int>(sizeof(Piece) / sizeof(T));
  const Piece piece = reinterpret_cast<const Piece*>(terms)[i];
  Way::add(table, table_rows * width, indices[first / width] * width + first % width, piece);
}

template <class T>
struct row_load {
  unsigned int width;
  device_array<T> terms{input_bytes / sizeof(T)};
  device_array<unsigned int> indices{terms.size() / width};
  device_array<T> table{std::size_t{table_rows} * width};

  template <class Way, class Piece>
  contender by(const char* name) const {
    return {name, [this] {
              add_rows<Way, Piece><<<input_bytes / sizeof(Piece) / block_size, block_size>>>(
                  table.data(), indices.data(), terms.data(), width);
            }};
  }
};

void race_f32_rows(unsigned int width, unsigned int zero_percent) {
  const std::string work =
      "rows of " + std::to_string(width) + " f32, " + std::to_string(zero_percent) + "% zeros";
  if (!selected(work)) return;
  const row_load<float> load{width};
  fill_terms(load.terms, zero_percent);
  const std::vector<contender> contenders = {
    load.by<by_reducer, cusmith::aligned_buffer<float, 4>>("cusmith"),
#if BENCH_SM90
    load.by<by_built_in, float4>("atomicAdd(float4*)"),
#endif
    load.by<by_built_in, float>("atomicAdd(float*)"),
    reading({whole(load.indices), whole(load.terms)}),
  };
  for (const shape kind : {shape::uniform, shape::zipf, shape::sorted, shape::hot}) {
    if (kind == shape::hot && zero_percent != 0) continue;
    fill_indices(load.indices, kind, table_rows);
    const expected_sums expected(load.table.size());
    expected.add(load.indices.data(), load.terms.data(), load.indices.size(), width);
    race(
        work, name_of(kind), [&] { load.table.clear(); }, contenders,
        [&] { return expected.match(load.table.data()); });
  }
}

void race_bf16_rows(unsigned int width) {
  const std::string work = "rows of " + std::to_string(width) + " bf16";
  if (!selected(work)) return;
  const row_load<__nv_bfloat16> load{width};
  fill_indices(load.indices, shape::uniform, table_rows);
  // Small whole numbers, whose sums are exact in any order.
  for_each(load.terms.size(), [to = load.terms.data()] __device__(std::size_t i) {
    to[i] = __float2bfloat16(static_cast<float>(hashed(i) % 4 * 2) - 3);
  });
  const device_array<__nv_bfloat16> expected(load.table.size());
  add_rows<by_built_in, __nv_bfloat16><<<load.terms.size() / block_size, block_size>>>(
      expected.data(), load.indices.data(), load.terms.data(), width);
  const std::vector<contender> contenders = {
    load.by<by_reducer, cusmith::aligned_buffer<__nv_bfloat16, 8>>("cusmith"),
#if BENCH_SM90
    load.by<by_assembly, uint4>("red.v4.bf16x2"),
#endif
    load.by<by_built_in, __nv_bfloat162>("atomicAdd of pairs"),
    reading({whole(load.indices), whole(load.terms)}),
  };
  race(
      work, "uniform", [&] { load.table.clear(); }, contenders,
      [&] { return same_bytes(load.table.data(), expected.data(), expected.bytes()); });
}

const bool added = add_suite([] {
  for (const unsigned int width : {16, 48, 128}) {
    for (const unsigned int zero_percent : {0, 5, 25, 50, 75, 95})
      race_f32_rows(width, zero_percent);
  }
  race_bf16_rows(48);
  race_bf16_rows(256);
});

}  // namespace
}  // namespace bench
