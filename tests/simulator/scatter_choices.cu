// What the host does for a scatter, on each mock device and at sizes up to 10^10. Nothing runs, but
// each launch and memset must be one that the device would take.
#include <catch2/catch_test_macros.hpp>
#include <cusmith/scatter.cuh>

#include "../device/scatter_support.cuh"
#include "mock_devices.hpp"

namespace cusmith::testing {
namespace {

using simulator::recorded;

constexpr size_t gib = size_t{1} << 30;
constexpr size_t most = 10'000'000'000;

struct sizes {
  size_t cells;
  size_t count;
  size_t width;
};

struct variant {
  const char* name;
  size_t element_bytes;
  size_t (*stated_scratch)(size_t cells, size_t count, const scatter_options& options);
  cudaError_t (*run)(void* out, const int* index, void* values, sizes size,
                     const scatter_options& options);
  /// What the host expects the call to take. That counts each time that the input is read.
  double (*cost)(sizes size);
};

template <class Op, class T>
variant variant_of(const char* name) {
  return {name, sizeof(T), scatter_scratch_bytes<Op, T>,
          [](void* out, const int* index, void* values, sizes size, const scatter_options& how) {
            return scatter<Op>(static_cast<T*>(out), size.cells, index,
                               static_cast<const T*>(values), size.count, how);
          },
          [](sizes size) {
            return forced<Op, T>({}, size.cells, size.count, {size.width}).chosen().cost;
          }};
}

const variant variants[] = {
    variant_of<op::add, float>("f32 add"),
    variant_of<op::add, __nv_bfloat16>("bf16 add"),
    variant_of<op::add, unsigned char>("u8 add"),
    variant_of<op::mean, float>("f32 mean"),
    variant_of<op::exact_sum, float>("f32 exact_sum"),
    variant_of<op::exact_sum, double>("f64 exact_sum"),
};

std::vector<simulator::mock_device> real_devices() {
  std::vector<simulator::mock_device> all;
  for (const char* const name : {"T4", "RTX4090", "A100", "MIG", "H200", "B200"}) {
    all.push_back(simulator::mock_device_named(name));
  }
  return all;
}

/// Leaves the call's own requests in `recorded()`.
cudaError_t dry_run(const variant& subject, sizes size, const scatter_options& options) {
  const device_memory out(size.cells * size.width * subject.element_bytes);
  const device_memory index(size.count * sizeof(int));
  const device_memory values(size.count * size.width * subject.element_bytes);
  recorded() = {};
  const cudaError_t status =
      subject.run(out.as<void>(), index.as<int>(), values.as<void>(), size, options);
  REQUIRE(recorded().bytes_held == 0);
  return status;
}

/// Calls `check(variant, sizes, options)` on each device.
template <class Check>
void for_each_call(Check check) {
  const size_t rows[] = {1, 2049, 60'001, 1'000'000, 45'000'000, 1'000'000'000, most};
  for (simulator::mock_device device : real_devices()) {
    // As in a source file with a kernel whose dynamic shared memory is aligned so.
    device.static_shared_bytes = 1024;
    simulator::reset(device, simulator::mode::dry_run);
    for (const variant& subject : variants) {
      unsigned int turn = 0;
      for (const size_t width : {1, 3, 32, 4096, 3'000'001}) {
        for (const size_t cells : rows) {
          for (const size_t count : rows) {
            if (cells > most / width || count > most / width) continue;
            scatter_options options{width};
            options.initial = static_cast<initial>(++turn % 3);
            INFO(device.name << ", " << subject.name << ": " << count << " rows of " << width
                             << " into " << cells << ", initial " << turn % 3);
            check(subject, sizes{cells, count, width}, options);
          }
        }
      }
    }
  }
}

SCATTER_TEST("on any device, scatter's launches are valid and its scratch is bounded") {
  for_each_call([](const variant& subject, sizes size, const scatter_options& options) {
    require_success(dry_run(subject, size, options));
    REQUIRE(!recorded().launches.empty());
    const size_t stated = subject.stated_scratch(size.cells, size.count, options);
    INFO(stated << " bytes are stated");
    REQUIRE(stated <= gib);
    REQUIRE(recorded().largest_allocation <= stated);
    // Beyond a few megabytes it follows the updates, and not the cells that get none.
    REQUIRE(stated <= 1024 * size.count * size.width + (32 << 20));
  });
}

SCATTER_TEST("on any device, scatter allocates nothing when it is given scratch") {
  for_each_call([](const variant& subject, sizes size, scatter_options options) {
    const size_t stated = subject.stated_scratch(size.cells, size.count, options);
    // In little scratch a huge table may take millions of launches, too many to record.
    const bool is_small = size.cells * size.width <= 100'000;
    for (const size_t bytes :
         {stated, is_small ? stated / 5 : 6 * gib, is_small ? 0 : stated + 1}) {
      INFO(bytes << " bytes are given, and " << stated << " stated");
      const device_memory scratch(bytes + 1);
      options.scratch = scratch.as<char>() + 1;
      options.scratch_bytes = bytes;
      if (const cudaError_t status = dry_run(subject, size, options);
          status == cudaErrorInvalidValue && bytes < stated) {
        REQUIRE(recorded().launches.size() + recorded().memsets == 0);
      } else {
        require_success(status);
      }
      REQUIRE(recorded().allocations == 0);
    }
  });
}

SCATTER_TEST("on any device, scatter's launches and memsets grow no faster than its arrays") {
  for_each_call([](const variant& subject, sizes size, const scatter_options& options) {
    require_success(dry_run(subject, size, options));
    const size_t elements = (size.cells + size.count) * size.width;
    INFO(recorded().launches.size() << " launches; " << recorded().memset_bytes << " bytes set");
    // Far beyond the size of scratch, the input is read again for each window of the table.
    if (elements <= 2'000'000'000) REQUIRE(recorded().launches.size() <= 32 + elements / (1 << 18));
    REQUIRE(recorded().memset_bytes <= 64 * elements + (1 << 20));
  });
}

SCATTER_TEST("on any device, ten times the input costs at most 25 times as much, up to 10^8") {
  for (const simulator::mock_device& device : real_devices()) {
    simulator::reset(device, simulator::mode::dry_run);
    for (const variant& subject : variants) {
      for (const size_t width : {1, 32, 2000}) {
        for (size_t count = 1; 10 * count * width <= 100'000'000; count *= 10) {
          for (const size_t cells : {count / 100 + 1, count}) {
            INFO(device.name << ", " << subject.name << ": " << count << " rows of " << width
                             << " into " << cells);
            REQUIRE(subject.cost({10 * cells, 10 * count, width}) <=
                    25 * subject.cost({cells, count, width}));
          }
        }
      }
    }
  }
}

SCATTER_TEST("an exact sum's cost has no cliff where its updates outgrow scratch") {
  simulator::reset(simulator::mock_device_named("H200"), simulator::mode::dry_run);
  const auto cost_of_f32 = variant_of<op::exact_sum, float>("").cost;
  const auto cost_of_f64 = variant_of<op::exact_sum, double>("").cost;
  REQUIRE(cost_of_f32({1'000'000'000, 1'000'000'000, 1}) <=
          20 * cost_of_f32({100'000'000, 100'000'000, 1}));
  REQUIRE(cost_of_f64({90'000'000, 68'000'000, 1}) <= 2 * cost_of_f64({90'000'000, 45'000'000, 1}));
}

SCATTER_TEST("on any device, a plan's launches are valid and its scratch is bounded") {
  for (const simulator::mock_device& device : real_devices()) {
    simulator::reset(device, simulator::mode::dry_run);
    for (const size_t cells : {1U, 60'001U, 4'000'000'000U}) {
      for (const size_t count : {1U, 1'000'000U, 4'000'000'000U}) {
        scatter_plan plan;
        require_success(plan.build(cells, cycle{1}, count));
        for (const size_t width : {1, 3, 32, 4096, 3'000'001}) {
          INFO(device.name << ": " << count << " rows of " << width << " into " << cells);
          const device_memory out(cells * width * sizeof(double));
          const device_memory values(count * width * sizeof(double));
          recorded() = {};
          require_success(
              scatter<op::add>(out.as<double>(), plan, values.as<const double>(), {width}));
          if (width < 100)
            require_success(
                scatter<op::exact_sum>(out.as<double>(), plan, values.as<const double>(), {width}));
          REQUIRE(recorded().largest_allocation <= gib);
        }
      }
    }
  }
}

SCATTER_TEST("a small f32 sum is one launch, with no scratch") {
  for (const simulator::mock_device& device : real_devices()) {
    INFO(device.name);
    simulator::reset(device, simulator::mode::dry_run);
    for (const size_t cells : {100, 10'000, 100'000'000}) {
      require_success(dry_run(variants[0], {cells, 10'000, 1}, {}));
      REQUIRE(recorded().launches.size() == 1);
      REQUIRE(recorded().memsets + recorded().allocations == 0);
    }
  }
}

}  // namespace
}  // namespace cusmith::testing
