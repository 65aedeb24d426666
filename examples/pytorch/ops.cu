// scatter_reduce on vectors, and an embedding's backward pass, as PyTorch operators.
#include <ATen/core/Tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include <scatter/reducer.cuh>

namespace {

namespace op = scatter::op;

constexpr int threads = 256;
using piece = scatter::aligned_buffer<c10::BFloat16, 8>;

unsigned int blocks_for(int64_t count) { return (count + threads - 1) / threads; }

template <class Op, class T>
__global__ void scatter_kernel(scatter::reducer<Op, T> out, const int64_t* index, const T* source,
                               int64_t count) {
  const int64_t i = int64_t{blockIdx.x} * threads + threadIdx.x;
  if (i >= count) return;
  CUDA_KERNEL_ASSERT(static_cast<size_t>(index[i]) < out.size());
  out.update(index[i], source[i]);
}

template <class T>
void scatter_as(const at::Tensor& out, const at::Tensor& index, const at::Tensor& source,
                const std::string& reduce) {
  const auto launch = [&](auto tag) {
    scatter_kernel<<<blocks_for(index.numel()), threads, 0, c10::cuda::getCurrentCUDAStream()>>>(
        scatter::make_reducer<decltype(tag)>(out.data_ptr<T>(), out.numel()),
        index.const_data_ptr<int64_t>(), source.const_data_ptr<T>(), index.numel());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  };
  if (reduce == "sum") return launch(op::add{});
  if (reduce == "prod") return launch(op::mul{});
  TORCH_CHECK(reduce == "amax", "reduce must be sum, prod or amax");
  launch(op::max{});
}

void scatter_reduce_(const at::Tensor& out, const at::Tensor& index, const at::Tensor& source,
                     const std::string& reduce) {
  for (const at::Tensor& each : {out, index, source}) {
    TORCH_CHECK(each.dim() == 1 && each.is_contiguous() && each.device() == out.device(),
                "the tensors must be contiguous vectors on one device");
  }
  TORCH_CHECK(index.numel() == source.numel(), "index and source must have one length");
  if (index.numel() == 0) return;
  const c10::cuda::CUDAGuard guard(out.device());
  if (out.scalar_type() == at::kHalf) return scatter_as<c10::Half>(out, index, source, reduce);
  if (out.scalar_type() == at::kBFloat16)
    return scatter_as<c10::BFloat16>(out, index, source, reduce);
  scatter_as<float>(out, index, source, reduce);
}

/// Each thread adds eight elements of a row; the last of a row may have fewer.
__global__ void embedding_kernel(scatter::reducer<op::add, c10::BFloat16> table,
                                 const int64_t* index, const c10::BFloat16* gradient, int64_t rows,
                                 int64_t width) {
  const int64_t pieces = (width + piece::kCount - 1) / piece::kCount;
  const int64_t i = int64_t{blockIdx.x} * threads + threadIdx.x;
  const int64_t row = i / pieces;
  if (row >= rows) return;
  const int64_t column = i % pieces * piece::kCount;
  const c10::BFloat16* const from = gradient + row * width + column;
  const int64_t to = index[row] * width + column;
  CUDA_KERNEL_ASSERT(static_cast<size_t>(to) < table.size());
  if (column + piece::kCount <= width) {
    piece values;
    values.load(from);
    table.update(to, values);
  } else {
    for (int64_t k = 0; column + k < width; ++k) table.update(to + k, from[k]);
  }
}

at::Tensor embedding_backward(const at::Tensor& gradient, const at::Tensor& index,
                              int64_t table_rows) {
  TORCH_CHECK(gradient.dim() == 2 && gradient.is_contiguous(),
              "the gradient must be a contiguous matrix");
  TORCH_CHECK(index.is_contiguous() && index.numel() == gradient.size(0) &&
                  index.device() == gradient.device(),
              "each row of the gradient needs one index, on its device");
  const c10::cuda::CUDAGuard guard(gradient.device());
  const int64_t width = gradient.size(1);
  at::Tensor table = at::zeros({table_rows, width}, gradient.options());
  if (gradient.numel() == 0) return table;
  const int64_t pieces = index.numel() * ((width + piece::kCount - 1) / piece::kCount);
  embedding_kernel<<<blocks_for(pieces), threads, 0, c10::cuda::getCurrentCUDAStream()>>>(
      scatter::make_reducer<op::add>(table.data_ptr<c10::BFloat16>(), table.numel()),
      index.const_data_ptr<int64_t>(), gradient.const_data_ptr<c10::BFloat16>(), index.numel(),
      width);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return table;
}

}  // namespace

TORCH_LIBRARY(scatter, library) {
  library.def("scatter_reduce_(Tensor(a!) out, Tensor index, Tensor source, str reduce) -> ()");
  library.def("embedding_backward(Tensor gradient, Tensor index, int table_rows) -> Tensor");
}

TORCH_LIBRARY_IMPL(scatter, CUDA, library) {
  library.impl("scatter_reduce_", scatter_reduce_);
  library.impl("embedding_backward", embedding_backward);
}
