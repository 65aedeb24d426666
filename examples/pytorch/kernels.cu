// cusmith::scatter behind two C functions. They need no header of PyTorch's, so they build quickly.
#include <cstdint>
#include <cusmith/scatter.cuh>
#include <string_view>

/// Mirrored by `_Call` in scatter_op.py.
struct scatter_call {
  const char* type;
  const char* operation;
  void* out;
  const std::int64_t* index;
  const void* values;
  std::size_t cells;
  std::size_t count;
  std::size_t width;
  cudaStream_t stream;
};

namespace {

/// Calls `function(operation, element, options)`, where the first two only carry their types.
template <class Function>
auto dispatch(const scatter_call& call, Function function) {
  cusmith::scatter_options options;
  options.width = call.width;
  options.stream = call.stream;
  const auto with = [&](auto element) {
    const std::string_view operation = call.operation;
    if (operation == "max") return function(cusmith::op::max{}, element, options);
    if (operation == "exact_sum") return function(cusmith::op::exact_sum{}, element, options);
    return function(cusmith::op::add{}, element, options);
  };
  return std::string_view(call.type) == "bf16" ? with(__nv_bfloat16{}) : with(float{});
}

}  // namespace

extern "C" std::size_t scatter_scratch_bytes(const scatter_call* call) {
  return dispatch(*call, [&](auto operation, auto element, cusmith::scatter_options options) {
    return cusmith::scatter_scratch_bytes<decltype(operation), decltype(element)>(
        call->cells, call->count, options);
  });
}

/// Returns null, or what went wrong.
extern "C" const char* scatter_run(const scatter_call* call, void* scratch, std::size_t bytes) {
  const cudaError_t status =
      dispatch(*call, [&](auto operation, auto element, cusmith::scatter_options options) {
        using T = decltype(element);
        options.scratch = scratch;
        options.scratch_bytes = bytes;
        return cusmith::scatter<decltype(operation)>(
            static_cast<T*>(call->out), call->cells, call->index,
            static_cast<const T*>(call->values), call->count, options);
      });
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
