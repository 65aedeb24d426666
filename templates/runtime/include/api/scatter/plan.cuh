// Updates that are grouped by row once, for any number of scatters.
#pragma once

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

#include "../../detail/scatter/dispatch/plan_builder.cuh"
#include "options.cuh"

namespace cusmith {

/// Stands for `cells`, `index` and `count` in a scatter, which then gives the same bits on every
/// run. It serves several streams at once, on the device that it was built on.
class scatter_plan {
  // As a template's argument, this gives each source file its own copy of a call that launches.
  using own_builder = detail::scattering::plan_builder<>;

 public:
  /// It allocates its memory, and waits for the device when it frees that.
  scatter_plan() = default;
  /// It keeps to this device memory, which may start at any address.
  scatter_plan(void* memory, detail::size_t bytes) : memory_(memory, bytes) {}

  scatter_plan(scatter_plan&& other) noexcept { *this = std::move(other); }
  scatter_plan& operator=(scatter_plan&& other) noexcept {
    memory_ = std::move(other.memory_);
    layout_ = std::exchange(other.layout_, {});
    return *this;
  }

  /// Groups the updates by `index`, on the stream of `options`.
  template <class Index, class Builder = own_builder>
  cudaError_t build(detail::size_t cells, Index index, detail::size_t count,
                    const scatter_options& options = {}) {
    return Builder(detail::scattering::arguments_of(cells, count, options))
        .sort(index, memory_, layout_);
  }

  /// Row `r` has the updates `[offsets[r], offsets[r + 1])`.
  template <class Offsets, class Builder = own_builder>
  cudaError_t build_from_offsets(detail::size_t cells, Offsets offsets, detail::size_t count,
                                 const scatter_options& options = {}) {
    return Builder(detail::scattering::arguments_of(cells, count, options))
        .cut(offsets, memory_, layout_);
  }

  detail::size_t cells() const { return layout_.cells; }
  detail::size_t count() const { return layout_.count; }
  /// On the device: `cells() + 1` of them, as `build_from_offsets` takes.
  const unsigned int* offsets() const { return layout_.offsets; }
  /// On the device: the updates' numbers, row by row and rising within a row, and then those that
  /// were skipped. Null after `build_from_offsets`.
  const unsigned int* order() const { return layout_.order; }

  /// The memory that a plan of these sizes takes, by either way of building it.
  static detail::size_t memory_bytes(detail::size_t cells, detail::size_t count) {
    return detail::scattering::plan_bytes(cells, count, true);
  }

  /// The scratch that `build` needs on the current device.
  template <class Builder = own_builder>
  static detail::size_t build_scratch_bytes(detail::size_t cells, detail::size_t count,
                                            const scatter_options& options = {}) {
    return Builder(detail::scattering::arguments_of(cells, count, options)).scratch_bytes();
  }

 private:
  friend struct detail::scattering::plan_access;

  detail::scattering::plan_memory memory_;
  detail::scattering::plan_layout layout_;
};

struct detail::scattering::plan_access {
  static const plan_layout& layout(const scatter_plan& plan) { return plan.layout_; }
  static plan_layout& layout(scatter_plan& plan) { return plan.layout_; }
  static plan_memory& memory(scatter_plan& plan) { return plan.memory_; }
};

}  // namespace cusmith

#endif
