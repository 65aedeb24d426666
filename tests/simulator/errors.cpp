// The runtime's errors: each host thread's last one, and a kernel's fault.
#include <execinfo.h>

#include <csignal>
#include <cstdio>
#include <map>
#include <string>
#include <thread>

#include "runtime.hpp"

namespace simulator {
namespace {

// Not thread_local, which is the simulator's shared memory.
std::map<std::thread::id, cudaError_t> last_errors;
std::map<cudaError_t, std::string> reasons;
cudaError_t kernel_error = cudaSuccess;
constexpr char failed_assertion[] = "a failed assertion";

void on_bad_access(int number) {
  if (is_in_a_kernel()) fault("an access that the processor refused");
  std::signal(number, SIG_DFL);
}

[[maybe_unused]] const bool catches_signals = [] {
  struct sigaction action = {};
  action.sa_handler = on_bad_access;
  action.sa_flags = SA_NODEFER;  // The handler doesn't return.
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigaction(number, &action, nullptr);
  return true;
}();

}  // namespace

std::unique_lock<std::recursive_mutex> enter() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

cudaError_t refuse(cudaError_t error, const char* why) {
  const auto lock = enter();
  reasons[error] = why;
  return last_errors[std::this_thread::get_id()] = error;
}

void fail_device(const char* why) {
  kernel_error = why == failed_assertion ? cudaErrorAssert : cudaErrorLaunchFailure;
  reasons[kernel_error] = why;
}

cudaError_t device_error() { return kernel_error; }

void clear_last_error() { last_errors.erase(std::this_thread::get_id()); }

void clear_all_errors() {
  last_errors.clear();
  kernel_error = cudaSuccess;
}

void show_calls() {
  std::fprintf(stderr, "fault in block (%u, %u), thread %u. Its calls: addr2line -Cfipe PROGRAM",
               blockIdx.x, blockIdx.y, threadIdx.x);
  void* calls[32];
  const int count = backtrace(calls, 32);
  for (int i = 0; i < count; ++i) std::fprintf(stderr, " %p", static_cast<char*>(calls[i]) - 1);
  std::fprintf(stderr, "\n");
}

}  // namespace simulator

using namespace simulator;

// The headers stop by `abort` where there is no PTX. The linker sends that here.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[noreturn]] void __real_abort();
extern "C" [[noreturn]] void __wrap_abort() {
  if (is_in_a_kernel()) fault(failed_assertion);
  __real_abort();
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaPeekAtLastError() {
  const auto lock = enter();
  return kernel_error != cudaSuccess ? kernel_error : last_errors[std::this_thread::get_id()];
}

cudaError_t cudaGetLastError() {
  const auto lock = enter();
  const cudaError_t error = cudaPeekAtLastError();
  clear_last_error();
  return error;
}

const char* cudaGetErrorString(cudaError_t error) {
  const auto lock = enter();
  return reasons.count(error) != 0 ? reasons[error].c_str() : cudaGetErrorName(error);
}

const char* cudaGetErrorName(cudaError_t error) {
#define NAME(known) \
  if (error == (known)) return #known
  NAME(cudaSuccess);
  NAME(cudaErrorAssert);
  NAME(cudaErrorInvalidValue);
  NAME(cudaErrorInvalidConfiguration);
  NAME(cudaErrorLaunchFailure);
  NAME(cudaErrorMemoryAllocation);
  NAME(cudaErrorNotSupported);
#undef NAME
  return "another error";
}
