// Runs a scatter's loads by every method, and then on two streams and in a graph.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstring>
#include <map>

#include "device_memory.hpp"
#include "scatter_job.hpp"
#include "scatter_reference.hpp"

namespace cusmith::testing {
namespace {

using detail::scattering::method;
using detail::scattering::staging;
using detail::scattering::tuning;

std::map<std::string, scatter_call>& calls() {
  static std::map<std::string, scatter_call> by_name;
  return by_name;
}

/// An array that starts `lead` bytes into its allocation. It ends within the allocation's last
/// word, so that compute-sanitizer sees any access past that.
class device_bytes {
 public:
  device_bytes(std::size_t bytes, std::size_t lead)
      : lead_(lead),
        bytes_(bytes),
        image_((lead + bytes + 3) / 4 * 4, guard),
        memory_(image_.size()) {}

  void* data() const { return memory_.as<char>() + lead_; }

  /// Keeps the low `size` bytes of each element.
  template <class T>
  void upload(const std::vector<T>& elements, std::size_t size) {
    for (std::size_t i = 0; i < elements.size(); ++i) {
      std::memcpy(&image_[lead_ + i * size], &elements[i], size);
    }
    restore();
  }

  void restore() const { memory_.upload(image_); }

  template <class T>
  std::vector<T> download(std::size_t size) const {
    const auto now = memory_.download<unsigned char>(image_.size());
    const auto is_guard = [](unsigned char byte) { return byte == guard; };
    if (!std::all_of(now.data(), now.data() + lead_, is_guard) ||
        !std::all_of(now.data() + lead_ + bytes_, now.data() + now.size(), is_guard)) {
      FAIL("a byte outside the array has changed");
    }
    std::vector<T> elements(bytes_ / size);
    for (std::size_t i = 0; i < elements.size(); ++i) {
      std::memcpy(&elements[i], &now[lead_ + i * size], size);
    }
    return elements;
  }

 private:
  static constexpr unsigned char guard = 0xFD;

  std::size_t lead_;
  std::size_t bytes_;
  std::vector<unsigned char> image_;
  device_memory memory_;
};

/// A load on the device. Its arrays start `lead` elements past an aligned address.
class loaded {
 public:
  loaded(const test_case& subject, const scatter_load& load, std::size_t lead)
      : subject_(subject),
        load_(load),
        out_(load.before.size() * subject.cell_size, lead * subject.cell_size),
        positions_(load.before.size() * sizeof(long long), lead * sizeof(long long)),
        index_(load.index.size() * sizeof(int), lead * sizeof(int)),
        values_(load.values.size() * subject.cell_size, 3 * lead * subject.cell_size) {
    out_.upload(load.before, subject.cell_size);
    index_.upload(load.index, sizeof(int));
    values_.upload(load.values, subject.cell_size);
    positions_.restore();
  }

  scatter_job job(const tuning* tuned, cudaStream_t stream = nullptr) const {
    return {out_.data(),
            static_cast<long long*>(positions_.data()),
            static_cast<const int*>(index_.data()),
            values_.data(),
            load_.cells,
            load_.index.size(),
            load_.width,
            load_.padded,
            nullptr,
            0,
            stream,
            tuned};
  }

  bool is_unchanged() const { return out_.download<bits>(subject_.cell_size) == load_.before; }

  /// Checks the results, and restores the old values.
  void check(bool has_positions) const {
    const auto found = out_.download<bits>(subject_.cell_size);
    if (const std::size_t at = first_wrong(subject_, load_, found); at < found.size()) {
      FAIL("element " << at << " went from " << hex{load_.before[at]} << " to " << hex{found[at]}
                      << ", not " << hex{load_.after[at]} << ", by " << load_.updates[at]
                      << " updates that end in " << hex{load_.last_operands[at]});
    }
    if (has_positions) {
      const bool right = positions_.download<long long>(sizeof(long long)) == load_.positions;
      REQUIRE(right);
      positions_.restore();
    }
    out_.restore();
  }

 private:
  const test_case& subject_;
  const scatter_load& load_;
  device_bytes out_;
  device_bytes positions_;
  device_bytes index_;
  device_bytes values_;
};

struct way {
  std::string name;
  tuning tuned;
  bool is_cramped;
};

/// Limits under which a small load has many tiles, buckets, windows, passes and slices.
tuning cramped(tuning tuned, const test_case& subject) {
  tuned.widest_slice = 1000;
  tuned.most_in_window = 5000;
  tuned.most_in_pass = 9001;
  tuned.scratch_share = 30000;
  tuned.most_shared_bytes = 23000 + 1024 * std::max(subject.cell_size, 4U);
  tuned.least_in_copies_block = 1000;
  tuned.cached_blocks_per_multiprocessor = 0;
  tuned.most_buckets = 2;
  if (std::string(subject.operation) == "exact_sum") tuned.scratch_share *= subject.cell_size;
  tuned.fewest_for_cache = 0;
  tuned.fewest_for_stretches = 0;
  return tuned;
}

std::vector<way> ways(const test_case& subject) {
  std::vector<way> all;
  const auto add = [&](const std::string& name, method chosen, staging staged) {
    tuning tuned;
    tuned.forced_method = chosen;
    tuned.forced_staging = staged;
    // One block gets enough updates to elect its busiest keys.
    tuned.least_in_copies_block = 1 << 20;
    all.push_back({name, tuned, false});
    all.push_back({name + ", cramped", cramped(tuned, subject), true});
  };
  if (std::string(subject.operation) == "exact_sum") {
    for (const staging staged : {staging::dense, staging::sparse}) {
      const std::string rows = staged == staging::sparse ? ", sparse" : "";
      add("unsorted" + rows, method::copies, staged);
      add("sorted" + rows, method::partitioned, staged);
      add("by rows" + rows, method::ordered_rows, staged);
      // With little scratch that method gives way to sorting, so here long jobs take its place.
      all.back().tuned = {method::ordered_rows, staged};
      all.back().tuned.least_share_of_row = 600;
      all.back().name = "by rows, in long jobs" + rows;
    }
    return all;
  }
  add("cached", method::cached, staging::dense);
  add("copies", method::copies, staging::dense);
  add("partitioned", method::partitioned, staging::dense);
  add("rows", method::rows, staging::dense);
  add("ordered rows", method::ordered_rows, staging::dense);
  if (const format type = format_of(subject); type.has_floats() && type.part_width() < 32) {
    add("cached, sparse", method::cached, staging::sparse);
    add("rows, sparse", method::rows, staging::sparse);
    add("one block", method::automatic, staging::one_block);
  }
  return all;
}

class stream {
 public:
  stream() { require_success(cudaStreamCreate(&handle_)); }
  stream(const stream&) = delete;
  ~stream() { cudaStreamDestroy(handle_); }
  operator cudaStream_t() const { return handle_; }

 private:
  cudaStream_t handle_ = nullptr;
};

/// One stream has scratch of just the stated size, at an odd address; the other allocates its own.
void check_streams(const scatter_call& call, const loaded& one, const loaded& other,
                   const tuning* tuned) {
  const stream streams[2];
  scatter_job first = one.job(tuned, streams[0]);
  scatter_job second = other.job(tuned, streams[1]);
  scatter_job question = first;
  question.out = nullptr;
  require_success(call.run(question));
  const device_bytes scratch(question.scratch_bytes, 1);
  scratch.restore();
  first.scratch = scratch.data();
  if (question.scratch_bytes != 0) {
    first.scratch_bytes = question.scratch_bytes - 1;
    REQUIRE(call.run(first) == cudaErrorInvalidValue);
    REQUIRE(one.is_unchanged());
  }
  first.scratch_bytes = question.scratch_bytes;
  require_success(call.run(first));
  require_success(call.run(second));
  one.check(call.finds_positions);
  other.check(call.finds_positions);
}

void check_graph(const scatter_call& call, const loaded& arrays, const tuning* tuned) {
  const stream captured;
  scatter_job work = arrays.job(tuned, captured);
  cudaGraph_t graph = nullptr;
  require_success(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
  const cudaError_t status = call.run(work);
  require_success(cudaStreamEndCapture(captured, &graph));
  require_success(status);
  cudaGraphExec_t executable = nullptr;
  require_success(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  REQUIRE(arrays.is_unchanged());
  for (int replay = 0; replay < 2; ++replay) {
    require_success(cudaGraphLaunch(executable, captured));
    arrays.check(call.finds_positions);
  }
  require_success(cudaGraphExecDestroy(executable));
  require_success(cudaGraphDestroy(graph));
}

void check_scatter(const test_case& subject, bool) {
  const scatter_call call = calls().at(subject.name);
  const std::vector<way> all = ways(subject);
  for (scatter_load& load : scatter_loads(subject)) {
    INFO("load: " << load.name);
    solve(subject, load);
    const loaded arrays[] = {{subject, load, 0}, {subject, load, 1}};
    check_streams(call, arrays[0], arrays[1], nullptr);
    for (const way& each : all) {
      INFO("method: " << each.name);
      if (load.name == "changing" && !each.is_cramped) {
        check_streams(call, arrays[1], arrays[0], &each.tuned);
        check_graph(call, arrays[0], &each.tuned);
        continue;
      }
      for (const loaded& placed : arrays) {
        scatter_job work = placed.job(&each.tuned);
        require_success(call.run(work));
        placed.check(call.finds_positions);
      }
    }
  }
}

}  // namespace

bool add_scatter_case(test_case subject, scatter_call call, const char* file, int line) {
  calls()[subject.name] = call;
  if (call.run == nullptr) subject.device_can = [] { return false; };
  return add_case(subject, check_scatter, file, line);
}

}  // namespace cusmith::testing
