// Builds a plan: checks the arguments, finds memory, sorts the updates by row, and lists segments.
#pragma once

#include "../kernels/plan_building.cuh"
#include "arguments.cuh"
#include "libraries.cuh"
#include "plan_layout.cuh"
#include "plan_memory.cuh"
#include "request.cuh"

namespace cusmith::detail::scattering {

namespace {

/// It is a template so that a source file which builds no plan has none of its kernels.
template <class Key = u32>
class plan_builder {
 public:
  plan_builder(const arguments& given, const tuning& tuned = {})
      : given_(given), on_(given.stream, tuned) {}

  /// Zero where `sort` would fail.
  size_t scratch_bytes() {
    arena measured(0);
    sort_scratch unused;
    return sizes_are_valid() && take_scratch(measured, unused) == cudaSuccess ? measured.bytes()
                                                                              : 0;
  }

  template <class Index>
  cudaError_t sort(Index index, plan_memory& memory, plan_layout& plan) {
    if (!sizes_are_valid() || !usable(index, given_.count != 0)) return cudaErrorInvalidValue;
    arena measured(given_.scratch_bytes);
    sort_scratch scratch;
    CUSMITH_TRY(take_scratch(measured, scratch));
    if (given_.scratch != nullptr && !measured.fits()) return cudaErrorInvalidValue;
    CUSMITH_TRY(on_.open());
    const auto work = [&](void* start) {
      arena placed(measured.bytes(), start);
      CUSMITH_TRY(take_scratch(placed, scratch));
      return build({index, given_.count}, true, memory, plan, [&](const plan_layout& made) {
        CUSMITH_TRY(sort_rows(as_indices(index), scratch, made));
        return list(searched_offsets{scratch.sorted_rows, count()}, made);
      });
    };
    return with_scratch(given_.scratch, measured.bytes(), on_.ordinal, on_.stream, work);
  }

  template <class Offsets>
  cudaError_t cut(Offsets offsets, plan_memory& memory, plan_layout& plan) {
    if (!sizes_are_valid() || !usable(offsets, true)) return cudaErrorInvalidValue;
    CUSMITH_TRY(on_.open());
    return build({offsets, given_.cells + 1}, false, memory, plan, [&](const plan_layout& made) {
      CUSMITH_TRY(fill(made.lists.header, 1, {}, on_));
      return list(given_offsets<decltype(as_indices(offsets))>{as_indices(offsets), count()}, made);
    });
  }

 private:
  struct sort_scratch {
    Key* rows = nullptr;
    Key* sorted_rows = nullptr;
    u32* numbers = nullptr;
    void* for_cub = nullptr;
    size_t cub_bytes = 0;
  };

  bool sizes_are_valid() const { return larger(given_.cells, given_.count) <= most_in_plan; }
  u32 count() const { return static_cast<u32>(given_.count); }

  /// With no memory for it, CUB only finds how much it needs.
  cudaError_t radix_sort([[maybe_unused]] sort_scratch& with, [[maybe_unused]] const Key* rows,
                         [[maybe_unused]] u32* order) const {
#ifndef CUSMITH_HAS_CUB
    static_assert(never<Key>,
                  "scatter_plan::build sorts with CUB: don't define CUSMITH_NO_CUB, and give clang "
                  "the toolkit's include/cccl as an include path");
    return cudaErrorNotSupported;
#else
    // CUB would take an error that the caller has yet to read for its own, and erase it.
    CUSMITH_TRY(cudaPeekAtLastError());
    // A skipped update has the key `cells`.
    const u64 last_key = given_.skip ? given_.cells : larger(given_.cells, 1) - 1;
    const auto bits = static_cast<int>(bits_up_to(last_key) + 1);
    return CUB_NS_QUALIFIER::DeviceRadixSort::SortPairs(with.for_cub, with.cub_bytes, rows,
                                                        with.sorted_rows, with.numbers, order,
                                                        count(), 0, bits, on_.stream);
#endif
  }

  cudaError_t take_scratch(arena& from, sort_scratch& taken) const {
    if (given_.count == 0) return cudaSuccess;
    if (taken.cub_bytes == 0) CUSMITH_TRY(radix_sort(taken, nullptr, nullptr));
    taken.rows = from.take<Key>(given_.count);
    taken.sorted_rows = from.take<Key>(given_.count);
    taken.numbers = from.take<u32>(given_.count);
    taken.for_cub = from.take<u8>(taken.cub_bytes);
    return cudaSuccess;
  }

  template <class Index>
  cudaError_t sort_rows(Index index, sort_scratch& with, const plan_layout& made) {
    if (given_.count == 0) return fill(made.lists.header, 1, {}, on_);
    const pass_indices<Index> in{
        index, 0, count(), static_cast<u32>(given_.cells), 0, given_.cells, given_.skip};
    const Key* rows = with.rows;
    if constexpr (is_any_of<Index, const int*, const unsigned int*>) {
      if (!given_.skip) rows = reinterpret_cast<const Key*>(index);
    }
    CUSMITH_TRY(on_.launch(
        pair_kernel<Index>, {divide_up(count(), simple_threads * held_for_ranking), simple_threads},
        in, rows == with.rows ? with.rows : nullptr, with.numbers, made.lists.header));
    return radix_sort(with, rows, made.order);
  }

  template <class Offsets>
  cudaError_t list(Offsets offsets, const plan_layout& made) {
    const auto cells = static_cast<u32>(given_.cells);
    return on_.launch(list_kernel<Offsets>, {cells / rows_for_listing_block + 1, simple_threads},
                      offsets, cells, made.offsets, made.lists);
  }

  /// Replaces `plan` by what `launch(layout)` makes of `input`, which may be a part of it.
  template <class Launch>
  cudaError_t build(extent input, bool sorts, plan_memory& memory, plan_layout& plan,
                    Launch launch) {
    const size_t bytes = plan_bytes(given_.cells, given_.count, sorts, on_.tuned);
    const bool reads_itself = input.overlaps({memory.start(), memory.bytes()});
    plan_memory fresh;
    CUSMITH_TRY(memory.find_room(bytes, on_.ordinal, !reads_itself, fresh));
    bool capturing = false;
    CUSMITH_TRY(is_capturing(on_.stream, capturing));

    arena room(bytes, fresh.start() != nullptr ? fresh.start() : memory.start());
    plan_layout made(room, given_.cells, given_.count, sorts, on_.tuned);
    made.device = on_.ordinal;
    // A graph may build it anew at any time, with other lists.
    if (!capturing) made.report = plan_report::next();
    plan = {};
    CUSMITH_TRY(launch(made));
    plan = made;
    if (fresh.start() != nullptr) memory = std::move(fresh);
    return cudaSuccess;
  }

  arguments given_;
  launcher on_;
};

}  // namespace
}  // namespace cusmith::detail::scattering
