#include <cusparse.h>

#include <algorithm>
#include <cub/device/device_segmented_reduce.cuh>

#include "../scatter/reductions.cuh"
#include "product.cuh"

namespace bench {
namespace {

void require_sparse(cusparseStatus_t status) {
  require(status == CUSPARSE_STATUS_SUCCESS, cusparseGetErrorString(status));
}

/// The descriptors of one product. Preprocessing is kept in them, so each algorithm has its own.
struct sparse_problem {
  template <class T>
  explicit sparse_problem(const product<T>& given) {
    constexpr cudaDataType type = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_16BF;
    const graph& of = given.of;
    const auto rows = static_cast<long>(of.rows);
    const auto sources = static_cast<long>(of.sources);
    const auto width = static_cast<long>(given.width);
    require_sparse(cusparseCreateConstCsr(&matrix, rows, sources, static_cast<long>(of.count()),
                                          of.offsets.data(), of.sorted_from.data(),
                                          given.sorted_weights, CUSPARSE_INDEX_32I,
                                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
    require_sparse(
        cusparseCreateConstDnMat(&x, sources, width, width, given.x, type, CUSPARSE_ORDER_ROW));
    require_sparse(
        cusparseCreateDnMat(&out, rows, width, width, given.out, type, CUSPARSE_ORDER_ROW));
    require_sparse(cusparseCreateConstDnVec(&x_vector, sources, given.x, type));
    require_sparse(cusparseCreateDnVec(&out_vector, rows, given.out, type));
  }
  sparse_problem(const sparse_problem&) = delete;

  ~sparse_problem() {
    cusparseDestroySpMat(matrix);
    cusparseDestroyDnMat(x);
    cusparseDestroyDnMat(out);
    cusparseDestroyDnVec(x_vector);
    cusparseDestroyDnVec(out_vector);
  }

  /// Calls one of the three functions of SpMM or SpMV, which differ only in their last argument.
  template <class Function, class Algorithm, class Last>
  cusparseStatus_t call(Function function, Algorithm algorithm, Last last) const {
    static cusparseHandle_t handle = nullptr;
    if (handle == nullptr) require_sparse(cusparseCreate(&handle));
    constexpr cusparseOperation_t as_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const float one = 1;
    const float zero = 0;
    if constexpr (std::is_same_v<Algorithm, cusparseSpMVAlg_t>) {
      return function(handle, as_is, &one, matrix, x_vector, &zero, out_vector, CUDA_R_32F,
                      algorithm, last);
    } else {
      return function(handle, as_is, as_is, &one, matrix, x, &zero, out, CUDA_R_32F, algorithm,
                      last);
    }
  }

  cusparseConstSpMatDescr_t matrix = nullptr;
  cusparseConstDnMatDescr_t x = nullptr;
  cusparseDnMatDescr_t out = nullptr;
  cusparseConstDnVecDescr_t x_vector = nullptr;
  cusparseDnVecDescr_t out_vector = nullptr;
};

template <class T, class Algorithm, class Measure, class Run>
std::vector<contender> algorithms(const product<T>& given, const std::vector<Algorithm>& all,
                                  Measure measure, Run preprocess, Run run) {
  std::vector<contender> found;
  int number = 0;
  for (const Algorithm algorithm : all) {
    const std::string name = "cuSPARSE " + std::to_string(++number);
    const auto problem = std::make_shared<sparse_problem>(given);
    std::size_t bytes = 0;
    if (problem->call(measure, algorithm, &bytes) == CUSPARSE_STATUS_NOT_SUPPORTED) continue;
    const auto scratch = std::make_shared<device_array<char>>(bytes + 1);
    require_sparse(problem->call(preprocess, algorithm, scratch->data()));
    found.push_back(
        {name, [=] { require_sparse(problem->call(run, algorithm, scratch->data())); }});
  }
  return found;
}

/// Whether a row has more entries than there are columns, as repeated edges allow.
bool has_overfull_row(const graph& of) {
  const std::vector<int> offsets = of.offsets.to_host();
  const auto is_overfull = [&](int first, int end) {
    return static_cast<std::size_t>(end - first) > of.sources;
  };
  return std::adjacent_find(offsets.begin(), offsets.end(), is_overfull) != offsets.end();
}

template <int N>
__global__ void __launch_bounds__(block_size)
    gather_and_add(float* out, const int* to, const int* from, const float* weights, const float* x,
                   unsigned int pieces, unsigned int in_row) {
  const unsigned int number = blockIdx.x * block_size + threadIdx.x;
  if (number >= pieces) return;
  const unsigned int i = number / in_row;
  const auto at = [=](int row) {
    return (static_cast<std::size_t>(row) * in_row + number % in_row) * N;
  };
  piece<float, N> terms = *reinterpret_cast<const piece<float, N>*>(x + at(from[i]));
  for (float& term : terms.elements) term *= weights[i];
  add_piece<N>(out + at(to[i]), terms.elements);
}

template <int N = widest_piece<float>>
contender atomics_of(const product<float>& given) {
  if constexpr (N > 1) {
    if (given.width % N != 0) return atomics_of<N / 2>(given);
  }
  const std::size_t pieces = given.of.count() * given.width / N;
  return {"atomicAdd", [=] {
            gather_and_add<N><<<(pieces + block_size - 1) / block_size, block_size>>>(
                given.out, given.of.to.data(), given.of.from.data(), given.weights, given.x, pieces,
                given.width / N);
          }};
}

__global__ void __launch_bounds__(block_size)
    gather_by_order(double* __restrict__ out, const int* __restrict__ offsets,
                    const int* __restrict__ order, const double* __restrict__ values,
                    unsigned int rows) {
  const unsigned int row = blockIdx.x * block_size + threadIdx.x;
  if (row >= rows) return;
  double sum = 0;
  for (int i = offsets[row]; i < offsets[row + 1]; ++i) sum += values[order[i]];
  out[row] = sum;
}

/// Each thread reads `reads` pieces, and writes one.
__global__ void __launch_bounds__(block_size)
    fold(uint4* out, const uint4* in, std::size_t pieces, unsigned int reads) {
  const std::size_t i = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i >= pieces) return;
  uint4 folded{};
#pragma unroll 2
  for (unsigned int k = 0; k < reads; ++k) {
    const uint4 next = __ldcs(in + k * pieces + i);
    folded = {folded.x ^ next.x, folded.y ^ next.y, folded.z ^ next.z, folded.w ^ next.w};
  }
  __stcs(out + i, folded);
}

}  // namespace

template <class T>
std::vector<contender> cusparse(const product<T>& given) {
  if (given.width == 1) {
    return algorithms(given, std::vector{CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2},
                      cusparseSpMV_bufferSize, cusparseSpMV_preprocess, cusparseSpMV);
  }
  std::vector all{CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2};
  // On such a matrix the third gives wrong sums, and its preprocessing can overwrite the offsets.
  if (!has_overfull_row(given.of)) all.push_back(CUSPARSE_SPMM_CSR_ALG3);
  return algorithms(given, all, cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM);
}
template std::vector<contender> cusparse(const product<float>&);
template std::vector<contender> cusparse(const product<bf16>&);

contender gather_by_atomics(const product<float>& given) { return atomics_of(given); }

contender assemble_by_hand(const product<double>& given) {
  const graph& of = given.of;
  return {"by hand", [given, &of] {
            gather_by_order<<<(of.rows + block_size - 1) / block_size, block_size>>>(
                given.out, of.offsets.data(), of.order.data(), given.x, of.rows);
          }};
}

contender cub_segmented_sum(const product<float>& given) {
  const auto sum = [given](void* scratch, std::size_t bytes) {
    const int* const offsets = given.of.offsets.data();
    require(cub::DeviceSegmentedReduce::Sum(scratch, bytes, given.x, given.out,
                                            static_cast<int>(given.of.rows), offsets, offsets + 1));
    return bytes;
  };
  const auto scratch = std::make_shared<device_array<char>>(sum(nullptr, 0));
  return {"CUB", [=] { sum(scratch->data(), scratch->size()); }};
}

contender read_and_write(const product<bf16, float>& given) {
  const std::size_t pieces = given.of.rows * given.width * sizeof(bf16) / sizeof(uint4);
  return {"limit", [=] {
            fold<<<(pieces + block_size - 1) / block_size, block_size>>>(
                reinterpret_cast<uint4*>(given.out), reinterpret_cast<const uint4*>(given.x),
                pieces, given.of.count() / given.of.rows);
          }};
}

}  // namespace bench
