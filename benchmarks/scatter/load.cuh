// A load is one call of scatter, described by numbers from which the device makes its arrays.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <array>

#include "../bench.cuh"

namespace bench {

enum class type { u8, i32, u32, i64, f16, bf16, f32, f64, c64 };
enum class operation { add, exact_sum, mean, mul, max, arg_max };
/// What is passed as `values`: an array of the table's type, one of f16, the constant 1, or an
/// iterator that gives it.
enum class source { array, halves, constant, iterator };
/// `index_of` in inputs.cu defines each order, and `term_of` each distribution.
enum class order {
  file,
  uniform,
  zipf,
  hot,
  dense,
  runs,
  changing,
  sorted,
  descending,
  band,
  stencil,
  clusters,
  merged,
  stride,
  few,
  blocks
};
enum class distribution { normal, half_zeros, tiny, tinier, outliers, whole_range };

inline std::string name_of(type value) {
  return std::array{"u8", "i32", "u32", "i64", "f16", "bf16", "f32", "f64", "c64"}.at(
      static_cast<std::size_t>(value));
}
inline std::string name_of(operation value) {
  return std::array{"add", "exact_sum", "mean", "mul", "max", "arg_max"}.at(
      static_cast<std::size_t>(value));
}
inline std::string name_of(source value) {
  return std::array{"array", "halves", "constant", "iterator"}.at(static_cast<std::size_t>(value));
}
inline std::string name_of(order value) {
  return std::array{"file",     "uniform", "zipf",       "hot",   "dense",   "runs",
                    "changing", "sorted",  "descending", "band",  "stencil", "clusters",
                    "merged",   "stride",  "few",        "blocks"}
      .at(static_cast<std::size_t>(value));
}
inline std::string name_of(distribution value) {
  return std::array{"normal", "half zeros", "1e-30", "1e-32", "outliers", "whole range"}.at(
      static_cast<std::size_t>(value));
}

__host__ __device__ constexpr bool is_integer(type of) { return of <= type::i64; }

__host__ __device__ constexpr std::size_t size_of(type of) {
  if (of == type::u8) return 1;
  if (of == type::f16 || of == type::bf16) return 2;
  return of == type::i64 || of == type::f64 || of == type::c64 ? 8 : 4;
}

/// What must be known to compile a call.
struct variant {
  type element = type::f32;
  operation op = operation::add;
  source from = source::array;

  bool operator==(const variant& other) const {
    return element == other.element && op == other.op && from == other.from;
  }
};

struct index_pattern {
  order kind = order::uniform;
  std::size_t cells = 1;
  /// The band's width, the stride, the number of lists, and so on.
  std::size_t parameter = 0;
};

struct load {
  variant call;
  std::size_t count = 0;
  std::size_t width = 1;
  index_pattern indices;
  distribution values = distribution::normal;
  unsigned int seed = 0;

  // All but scatter itself see a c64 as two f32.
  __host__ __device__ type scalar() const {
    return call.element == type::c64 ? type::f32 : call.element;
  }
  __host__ __device__ std::size_t columns() const {
    return call.element == type::c64 ? 2 * width : width;
  }
  __host__ __device__ type term_type() const {
    return call.from == source::halves ? type::f16 : scalar();
  }
  __host__ __device__ bool counts() const {
    return call.from == source::constant || call.from == source::iterator;
  }
  __host__ __device__ bool sums() const { return call.op <= operation::mean; }
  __host__ __device__ std::size_t terms() const { return count * columns(); }
  __host__ __device__ std::size_t elements() const { return indices.cells * columns(); }
  std::size_t row_bytes() const { return width * size_of(call.element); }
  std::size_t table_bytes() const { return indices.cells * row_bytes(); }
  std::size_t value_bytes() const { return counts() ? 0 : terms() * size_of(term_type()); }
};

/// A load's arrays on the device.
struct arrays {
  void* out;
  long long* positions;
  const int* index;
  const void* values;
};

__device__ inline double read_element(type of, const void* array, std::size_t i) {
  switch (of) {
    case type::u8:
      return static_cast<const unsigned char*>(array)[i];
    case type::i32:
      return static_cast<const int*>(array)[i];
    case type::u32:
      return static_cast<const unsigned int*>(array)[i];
    case type::i64:
      return static_cast<double>(static_cast<const long long*>(array)[i]);
    case type::f16:
      return __half2float(static_cast<const __half*>(array)[i]);
    case type::bf16:
      return __bfloat162float(static_cast<const __nv_bfloat16*>(array)[i]);
    case type::f64:
      return static_cast<const double*>(array)[i];
    default:
      return static_cast<const float*>(array)[i];
  }
}

/// Integers wrap, and floats round.
__device__ inline void write_element(type of, void* array, std::size_t i, double value) {
  switch (of) {
    case type::u8:
      static_cast<unsigned char*>(array)[i] = static_cast<unsigned char>(llrint(value));
      break;
    case type::i32:
    case type::u32:
      static_cast<unsigned int*>(array)[i] = static_cast<unsigned int>(llrint(value));
      break;
    case type::i64:
      static_cast<long long*>(array)[i] = llrint(value);
      break;
    case type::f16:
      static_cast<__half*>(array)[i] = __float2half(static_cast<float>(value));
      break;
    case type::bf16:
      static_cast<__nv_bfloat16*>(array)[i] = __float2bfloat16(static_cast<float>(value));
      break;
    case type::f64:
      static_cast<double*>(array)[i] = value;
      break;
    default:
      static_cast<float*>(array)[i] = static_cast<float>(value);
  }
}

/// Device memory that one load after another uses: allocating anew takes longer than most loads.
class reused_memory {
 public:
  /// Room for `count` of `T`, and then to the end of a 16-byte piece. Its contents are undefined.
  template <class T = char>
  T* get(std::size_t count) {
    const std::size_t bytes = count * sizeof(T) + 16;
    if (!memory_ || memory_->size() < bytes) {
      memory_.reset();
      memory_ = std::make_unique<device_array<char>>(bytes);
    }
    return reinterpret_cast<T*>(memory_->data());
  }

  template <class T>
  T* zeros(std::size_t count) {
    T* const memory = get<T>(count);
    require(cudaMemsetAsync(memory, 0, count * sizeof(T)));
    return memory;
  }

 private:
  std::unique_ptr<device_array<char>> memory_;
};

}  // namespace bench
