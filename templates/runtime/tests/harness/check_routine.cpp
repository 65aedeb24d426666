// Runs a routine, which holds its own expectations, in each block shape.
#include <catch2/catch_test_macros.hpp>

#include "run.hpp"

namespace cusmith::testing {

void check_routine(const test_case& subject, bool on_device) {
  for (const shape& launch : shapes) {
    INFO("a block " << launch.block.x << " wide");
    trial work;
    work.where = on_device ? place::global : place::host;
    work.launch = {1, launch.block};
    work.memory.resize(subject.cell_size);
    work.steps = {{0, form::fetch, {}, {}}};
    if (!on_device) {
      // On this thread, where Catch2's assertions work.
      subject.on_host(
          {work.memory.data(), subject.cell_size, 0, 0, nullptr, nullptr, 0, place::host, 0}, 0);
      return;
    }
    const value outcome = run(subject, work)[0];
    const auto expectations_met = outcome.low;
    const auto line_of_first_failure = outcome.high;
    REQUIRE(line_of_first_failure == 0);
    REQUIRE(expectations_met > 0);
  }
}

}  // namespace cusmith::testing
