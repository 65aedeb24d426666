// Usage: cusmith_benchmark [REGEX]. Prints CSV for the work whose name matches.
#include <chrono>
#include <cstdio>
#include <regex>

#include "bench.cuh"

namespace bench {
namespace {

std::regex filter;

std::vector<void (*)()>& suites() {
  static std::vector<void (*)()> all;
  return all;
}

/// The other suites still run after one fails.
bool run(void (*suite)()) try {
  suite();
  return true;
} catch (const std::exception& error) {
  print_failure(error.what());
  cudaGetLastError();
  return false;
}

}  // namespace

bool selected(const std::string& work) { return std::regex_search(work, filter); }

bool add_suite(void (*suite)()) {
  suites().push_back(suite);
  return true;
}

}  // namespace bench

int main(int argc, char** argv) try {
  bench::filter = argc > 1 ? argv[1] : "";
  bench::print_heading();
  bool passed = true;
  for (const auto suite : bench::suites()) {
    const auto start = std::chrono::steady_clock::now();
    passed = bench::run(suite) && passed;
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (taken.count() >= 0.05) std::printf("# that suite took %.1f s\n", taken.count());
  }
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchmark failed: %s\n", error.what());
  return 1;
}
