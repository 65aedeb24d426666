#include <sstream>

#include "inputs.cuh"
#include "peers.cuh"
#include "run.cuh"

namespace bench {

const char* const load_columns =
    ",right,operation,type,source,count,width,cells,order,parameter,values,distinct,busiest,"
    "scratch_bytes";

namespace {

/// All the columns but the first. The scratch is what the automatic choice asks for.
std::string columns_of(const load& given, index_statistics statistics, std::size_t scratch_bytes) {
  std::ostringstream line;
  const auto print = [&](const auto&... fields) { ((line << ',' << fields), ...); };
  print(name_of(given.call.op), name_of(given.call.element), name_of(given.call.from), given.count,
        given.width, given.indices.cells, name_of(given.indices.kind), given.indices.parameter,
        name_of(given.values), statistics.distinct, statistics.busiest, scratch_bytes);
  return line.str();
}

/// The contenders that have run once, which also loads their kernels and fills scatter's pool.
struct checked_contenders {
  const named_load& each;
  const arrays& memory;
  const reference& expected;
  std::vector<contender> contenders{};
  std::vector<bool> right{};
  bool all_right = true;

  void fail(const std::string& name, const std::string& fault) {
    print_failure(each.work + " on " + each.pattern + " by " + name + ": " + fault);
    all_right = false;
  }

  /// A wrong result is still timed, and marked.
  void judge(const contender& ran, bool is_peer) {
    const cudaError_t status = cudaDeviceSynchronize();
    require(status == cudaSuccess, ran.name + ": " + cudaGetErrorString(status));
    require(cudaGetLastError());
    const std::string fault = expected.fault(is_peer);
    if (!fault.empty()) fail(ran.name, fault);
    contenders.push_back(ran);
    right.push_back(fault.empty());
  }

  void add_ours(const compiled_variant& ours, method by) {
    const std::string name = by == method::automatic ? "cusmith" : "cusmith " + name_of(by);
    const auto call = [this, &ours, by] { return ours.run(each.given, memory, by); };
    reset_table(each.given, memory);
    const cudaError_t status = call();
    if (status == cudaSuccess) return judge({name, [call] { require(call()); }}, false);
    if (status != cudaErrorNotSupported || by == method::automatic) {
      fail(name, cudaGetErrorString(status));
    }
    cudaGetLastError();
  }

  void add_peers(const std::vector<contender>& peers) {
    for (const contender& peer : peers) {
      reset_table(each.given, memory);
      peer.launch();
      judge(peer, true);
    }
  }

  void add_limits(const std::vector<contender>& bounds) {
    for (const contender& bound : bounds) {
      bound.launch();
      contenders.push_back(bound);
      right.push_back(true);
    }
  }
};

}  // namespace

bool run_load(const named_load& each, const compiled_variant& ours, const field& entrants) {
  const load& given = each.given;
  const arrays memory = make_arrays(given, each.file.get());
  const reference expected(given, memory);
  checked_contenders checked{each, memory, expected};
  for (const method by : entrants.methods) checked.add_ours(ours, by);
  if (entrants.with_peers) {
    checked.add_peers(atomic_peers(given, memory, expected.statistics()));
    checked.add_peers(cub_peers(given, memory));
  }
  checked.add_limits(limits(given, memory, expected.statistics()));

  const auto times = time_in_turns([&] { reset_table(given, memory); }, checked.contenders);
  const std::string columns = columns_of(given, expected.statistics(), ours.scratch_bytes(given));
  for (std::size_t k = 0; k < times.size(); ++k) {
    print_times(each.work, each.pattern, checked.contenders[k].name, times[k],
                (checked.right[k] ? ",1" : ",0") + columns);
  }
  return checked.all_right;
}

}  // namespace bench
