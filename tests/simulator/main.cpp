// Runs the cases whose names hold the first argument: on the simulated device if there is one,
// and otherwise on the host. It takes the place of harness/cases.cpp.
#include <catch2/catch_test_macros.hpp>
#include <cstring>
#include <iostream>

#include "harness/cases.hpp"
#include "mock_devices.hpp"

namespace cusmith::testing {
namespace {

#ifdef CUSMITH_SIMULATED_MEMORY
constexpr bool on_device = true;
#else
constexpr bool on_device = false;
#endif

std::vector<std::pair<test_case, checker*>>& cases() {
  static std::vector<std::pair<test_case, checker*>> all;
  return all;
}

}  // namespace

bool add_case(const test_case& subject, checker* check, const char*, int) {
  if (on_device || subject.on_host != nullptr) cases().emplace_back(subject, check);
  return true;
}

void expect_on_host(bool holds, const char* condition, const char* file, int line) {
  stand_in::require(holds, condition, file, line);
}

}  // namespace cusmith::testing

int main(int count, char** arguments) {
  int passed = 0;
  int failed = 0;
  for (const auto& [subject, check] : cusmith::testing::cases()) {
    if (count > 1 && std::strstr(subject.name, arguments[1]) == nullptr) continue;
#ifdef CUSMITH_SIMULATED_MEMORY
    simulator::reset();
    if (subject.device_can != nullptr && !subject.device_can()) {
      std::cout << "SKIPPED " << subject.name << ", which needs a later architecture\n";
      continue;
    }
#endif
    try {
      check(subject, cusmith::testing::on_device);
      ++passed;
    } catch (const std::exception& error) {
      std::cout << "FAILED " << subject.name << '\n' << error.what() << '\n' << std::flush;
      ++failed;
    }
  }
  std::cout << passed << " cases passed and " << failed << " failed, with " << stand_in::assertions
            << " assertions\n";
  return passed > 0 && failed == 0 ? 0 : 1;
}
