// Streams and graphs. Work runs as soon as it is submitted, unless its stream is capturing.
#include <map>
#include <memory>
#include <thread>

#include "runtime.hpp"

namespace simulator {
namespace {

struct graph {
  ~graph() {
    for (const auto& release : releases) release();
  }

  std::vector<std::function<void()>> nodes;
  std::vector<std::function<void()>> releases;
};

struct capture {
  std::shared_ptr<graph> made;
  cudaStreamCaptureMode mode;
  std::thread::id thread;
  bool is_spoiled;
};

std::map<cudaStream_t, capture> captures;
/// A thread that isn't here has the global mode, which is zero.
std::map<std::thread::id, cudaStreamCaptureMode> thread_modes;

}  // namespace
}  // namespace simulator

using namespace simulator;

struct CUstream_st {
  bool waits_for_default_stream;
};
struct CUgraph_st {
  std::shared_ptr<graph> shared;
};
struct CUgraphExec_st {
  std::shared_ptr<graph> shared;
};

namespace simulator {

bool is_capturing(cudaStream_t stream) { return captures.count(stream) != 0; }

cudaError_t submit(cudaStream_t stream, const std::function<void()>& work) {
  if (device_error() != cudaSuccess) return device_error();
  if (is_capturing(stream)) {
    captures[stream].made->nodes.push_back(work);
    return cudaSuccess;
  }
  for (auto& [captured, each] : captures) {
    if ((stream == nullptr || stream == cudaStreamLegacy) && captured->waits_for_default_stream) {
      each.is_spoiled = true;
      return refuse(cudaErrorStreamCaptureImplicit, "the default stream during a capture");
    }
  }
  if (!is_dry_run()) work();
  return cudaSuccess;
}

void when_graph_ends(cudaStream_t stream, const std::function<void()>& release) {
  captures.at(stream).made->releases.push_back(release);
}

cudaError_t check_unsafe_call() {
  if (captures.empty()) return cudaSuccess;
  const std::thread::id caller = std::this_thread::get_id();
  const cudaStreamCaptureMode mode = thread_modes[caller];
  if (mode == cudaStreamCaptureModeRelaxed) return cudaSuccess;
  for (auto& [stream, each] : captures) {
    if (each.thread == caller
            ? each.mode != cudaStreamCaptureModeRelaxed
            : each.mode == cudaStreamCaptureModeGlobal && mode == cudaStreamCaptureModeGlobal) {
      each.is_spoiled = true;
      return refuse(cudaErrorStreamCaptureUnsupported, "a call that a capture forbids");
    }
  }
  return cudaSuccess;
}

}  // namespace simulator

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags) {
  *stream = new CUstream_st{flags != cudaStreamNonBlocking};
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const auto lock = enter();
  captures.erase(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto lock = enter();
  if (is_capturing(stream)) {
    captures[stream].is_spoiled = true;
    return refuse(cudaErrorStreamCaptureUnsupported, "waiting for a stream that is capturing");
  }
  const cudaError_t status = check_unsafe_call();
  return status != cudaSuccess ? status : device_error();
}

cudaError_t cudaDeviceSynchronize() { return cudaStreamSynchronize(nullptr); }

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  const auto lock = enter();
  std::swap(*mode, thread_modes[std::this_thread::get_id()]);
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const auto lock = enter();
  *status = is_capturing(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  const auto lock = enter();
  captures[stream] = {std::make_shared<graph>(), mode, std::this_thread::get_id(), false};
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* result) {
  const auto lock = enter();
  const capture ended = captures.at(stream);
  captures.erase(stream);
  *result = ended.is_spoiled ? nullptr : new CUgraph_st{ended.made};
  return ended.is_spoiled ? refuse(cudaErrorStreamCaptureInvalidated, "the capture was spoiled")
                          : cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t from,
                                          unsigned long long) {
  *result = new CUgraphExec_st{from->shared};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const auto lock = enter();
  for (const auto& node : executable->shared->nodes) submit(stream, node);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t unused) {
  const auto lock = enter();
  delete unused;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t unused) {
  const auto lock = enter();
  delete unused;
  return cudaSuccess;
}
