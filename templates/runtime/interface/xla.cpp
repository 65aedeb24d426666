// XLA's handler for a segment sum. It passes the call on to a scatter's library.
#include <dlfcn.h>
#include <xla/ffi/api/ffi.h>

#include <string>

#include "call.hpp"

namespace {

namespace ffi = xla::ffi;

constexpr std::int64_t old_values_ignored = 2;

/// The library goes by its path, since XLA may keep a program for another process. Python has
/// loaded it while tracing.
ffi::Error segment_sum(void* stream, std::int32_t device, ffi::ScratchAllocator allocator,
                       ffi::AnyBuffer data, ffi::AnyBuffer ids, ffi::Result<ffi::AnyBuffer> out,
                       std::string_view path) {
  void* const library = dlopen(std::string(path).c_str(), RTLD_NOW | RTLD_NOLOAD);
  if (library == nullptr) return ffi::Error::Internal("cusmith: not loaded: " + std::string(path));
  const auto run = reinterpret_cast<decltype(&cusmith_run)>(dlsym(library, "cusmith_run"));
  const auto describe =
      reinterpret_cast<decltype(&cusmith_describe)>(dlsym(library, "cusmith_describe"));
  dlclose(library);
  if (out->element_count() == 0) return ffi::Error::Success();

  cusmith_call call{out->untyped_data(), ids.untyped_data(), data.untyped_data()};
  call.cells = out->dimensions()[0];
  call.count = ids.element_count();
  call.width = out->element_count() / call.cells;
  call.initial = old_values_ignored;
  call.skips_out_of_range = 1;
  call.device = device;
  call.stream = stream;
  std::int64_t result = run(&call);
  if (result > 0) {
    call.scratch_bytes = result;
    call.scratch = allocator.Allocate(result).value_or(nullptr);
    if (call.scratch == nullptr)
      return {ffi::ErrorCode::kResourceExhausted, "cusmith: no memory for scratch"};
    result = run(&call);
  }
  if (result == 0) return ffi::Error::Success();
  return ffi::Error::Internal(std::string("cusmith: ") + describe(result));
}

}  // namespace

CUSMITH_EXPORT XLA_FFI_Error* cusmith_segment_sum(XLA_FFI_CallFrame* frame) {
  static auto* const handler = ffi::Ffi::Bind()
                                   .Ctx<ffi::PlatformStream<void*>>()
                                   .Ctx<ffi::DeviceOrdinal>()
                                   .Ctx<ffi::ScratchAllocator>()
                                   .Arg<ffi::AnyBuffer>()
                                   .Arg<ffi::AnyBuffer>()
                                   .Ret<ffi::AnyBuffer>()
                                   .Attr<std::string_view>("library")
                                   .To(segment_sum)
                                   .release();
  return handler->Call(frame);
}
