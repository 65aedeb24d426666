// The benchmark of scatter. `--help` gives its options.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <regex>
#include <sstream>

#include "../options.cuh"
#include "run.cuh"

namespace bench {
namespace {

constexpr const char* usage = R"(Checks and times scatter beside its peers, and prints CSV.

  --groups LIST   some of real,drawn,hard,forms,large; by default all, but real needs --data
  --data FOLDER   index files (*.i32): little-endian int32, the table's size and then the indices
  --seed N        of the drawn loads; by default 1
  --count N       how many are drawn; by default 240
  --filter REGEX  only the loads whose "WORK, PATTERN" matches
  --from N        start at load N of those, as --list numbers them
  --methods LIST  also force some of direct,chunked,privatized,partitioned,grouped; or all
  --no-peers      time only scatter and the limits
  --list          name the loads, and run nothing
)";

struct settings {
  std::vector<std::string> groups;
  std::string data;
  unsigned int seed = 1;
  unsigned int count = 240;
  unsigned int first = 0;
  std::regex filter{""};
  field entrants;
  bool lists = false;
  bool helps = false;
};

std::vector<std::string> split(const std::string& list) {
  std::vector<std::string> names;
  std::istringstream text(list);
  for (std::string name; std::getline(text, name, ',');) names.push_back(name);
  return names;
}

std::vector<method> methods_of(const std::string& list) {
  std::vector<method> methods = {method::automatic};
  for (const std::string& name : split(list)) {
    const std::size_t before = methods.size();
    for (const method each : {method::direct, method::chunked, method::privatized,
                              method::partitioned, method::grouped}) {
      if (name == "all" || name == name_of(each)) methods.push_back(each);
    }
    require(methods.size() > before, "there is no method '" + name + "'; see --help");
  }
  return methods;
}

settings parse(const std::vector<std::string>& words) {
  settings asked;
  using text = const std::string&;
  parse_options(words,
                {{"--groups", [&](text value) { asked.groups = split(value); }},
                 {"--data", [&](text value) { asked.data = value; }},
                 {"--seed", [&](text value) { asked.seed = number_of(value); }},
                 {"--count", [&](text value) { asked.count = number_of(value); }},
                 {"--filter", [&](text value) { asked.filter = value; }},
                 {"--from", [&](text value) { asked.first = number_of(value); }},
                 {"--methods", [&](text value) { asked.entrants.methods = methods_of(value); }}},
                {{"--no-peers", [&] { asked.entrants.with_peers = false; }},
                 {"--list", [&] { asked.lists = true; }},
                 {"--help", [&] { asked.helps = true; }}});
  if (asked.groups.empty()) {
    asked.groups =
        split(asked.data.empty() ? "drawn,hard,forms,large" : "real,drawn,hard,forms,large");
  }
  return asked;
}

std::vector<named_load> group_named(const std::string& name, const settings& asked) {
  if (name == "drawn") return drawn_loads(asked.seed, asked.count);
  if (name == "hard") return hard_loads();
  if (name == "forms") return form_loads();
  if (name == "large") return large_loads();
  require(name == "real", "there is no group '" + name + "'; see --help");
  require(!asked.data.empty(), "the group real needs --data");
  return real_loads(asked.data);
}

std::string title_of(const named_load& each) { return each.work + ", " + each.pattern; }

std::vector<named_load> chosen_loads(const settings& asked) {
  std::vector<named_load> loads;
  for (const std::string& group : asked.groups) {
    for (const named_load& each : group_named(group, asked)) {
      if (std::regex_search(title_of(each), asked.filter)) loads.push_back(each);
    }
  }
  require(asked.first < loads.size(), "no load is chosen");
  return loads;
}

bool run_loads(const std::vector<named_load>& loads, const settings& asked) {
  print_heading(load_columns);
  const auto start = std::chrono::steady_clock::now();
  const std::vector<compiled_variant>& built = compiled_variants();
  bool passed = true;
  for (std::size_t k = asked.first; k < loads.size(); ++k) {
    const named_load& each = loads[k];
    const auto ours = std::find_if(built.begin(), built.end(), [&](const compiled_variant& one) {
      return one.call == each.given.call;
    });
    if (ours == built.end()) {
      std::printf("# not in this build: %s\n", title_of(each).c_str());
      continue;
    }
    try {
      passed = run_load(each, *ours, asked.entrants) && passed;
    } catch (const std::exception& error) {
      print_failure(title_of(each) + ": " + error.what());
      passed = false;
      cudaGetLastError();
      // After a kernel's fault, nothing more can run in this process.
      require(cudaDeviceSynchronize() == cudaSuccess,
              "the run has ended; go on with --from " + std::to_string(k + 1));
    }
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("# that run took %.1f s\n", taken.count());
  return passed;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const bench::settings asked = bench::parse({argv + 1, argv + argc});
  if (asked.helps) {
    std::fputs(bench::usage, stdout);
    return 0;
  }
  const std::vector<bench::named_load> loads = bench::chosen_loads(asked);
  if (!asked.lists) return bench::run_loads(loads, asked) ? 0 : 1;
  for (std::size_t k = asked.first; k < loads.size(); ++k) {
    std::printf("%zu  %s\n", k, bench::title_of(loads[k]).c_str());
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchmark failed: %s\n", error.what());
  return 1;
}
