// Turns cases into Catch2 test cases.
#include "cases.hpp"

#include <cuda_runtime_api.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <string>
#include <string_view>

#include "device_memory.hpp"

namespace cusmith::testing {
namespace {

bool gpu_is_required() {
  const char* const setting = std::getenv("CUSMITH_REQUIRE_GPU");
  return setting != nullptr && std::string_view(setting) != "" && std::string_view(setting) != "0";
}

void skip_unless_runnable(const test_case& subject) {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  // Without a driver the runtime calls it too old, and gives its version as 0.
  int driver = 0;
  const bool no_driver = status == cudaErrorStubLibrary ||
                         (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0);
  if (no_driver || status == cudaErrorNoDevice) {
    if (gpu_is_required()) FAIL("CUSMITH_REQUIRE_GPU is set, but: " << cudaGetErrorString(status));
    SKIP("no GPU to run on");
  }
  require_success(status);
  if (subject.device_can != nullptr && !subject.device_can()) {
    if (gpu_is_required())
      FAIL("CUSMITH_REQUIRE_GPU is set, but this needs a later architecture or CUDA release");
    SKIP("this needs a later architecture or CUDA release");
  }
}

class invoker final : public Catch::ITestInvoker {
 public:
  invoker(const test_case& subject, checker* check, bool on_device)
      : subject_(subject), check_(check), on_device_(on_device) {}

  void invoke() const override {
    if (on_device_) skip_unless_runnable(subject_);
    check_(subject_, on_device_);
  }

 private:
  test_case subject_;
  checker* check_;
  bool on_device_;
};

}  // namespace

bool add_case(const test_case& subject, checker* check, const char* file, int line) {
  for (const bool on_device : {false, true}) {
    if (!on_device && subject.on_host == nullptr) continue;
    const std::string name = subject.name + std::string(on_device ? " on the GPU" : " on the host");
    const Catch::AutoReg registration(
        Catch::Detail::make_unique<invoker>(subject, check, on_device),
        {file, static_cast<std::size_t>(line)}, {}, {name, on_device ? "[device]" : "[host]"});
  }
  return true;
}

void expect_on_host(bool holds, const char* condition, const char* file, int line) {
  INFO(file << ':' << line << ": " << condition);
  REQUIRE(holds);
}

}  // namespace cusmith::testing
