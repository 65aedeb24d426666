// From a call's arguments to its schedule: checks them, finds scratch, prepares the table, and
// slices very wide rows.
#pragma once

#include "../kernels/positions.cuh"
#include "arguments.cuh"
#include "run.cuh"
#include "scratch.cuh"

namespace cusmith::detail::scattering {

namespace {

/// A call of one variant, whose `T` has one or more of its accumulator's elements.
template <class Op, class T, class Terms = void>
class call {
  using A = accumulator_for<Op, T, Terms>;
  using element = typename A::element;

 public:
  explicit call(const arguments& given, const tuning& tuned = {})
      : given_(given),
        pitch_(given.width * (sizeof(T) / sizeof(element))),
        on_(given.stream, tuned) {}

  /// What the call would run on its first slice. It doesn't exist where the call would do nothing,
  /// or fail.
  schedule chosen() {
    if constexpr (can_pack_ranks) {
      if (packs_ranks()) return rank_call().chosen();
    }
    return can_choose() ? schedule_for(slice_at(0)) : schedule{};
  }

  /// Zero also where the call would fail.
  size_t scratch_bytes() {
    given_.scratch = nullptr;
    if constexpr (can_pack_ranks) {
      if (packs_ranks()) return rank_call().scratch_bytes();
    }
    return can_choose() ? larger(schedule_for(slice_at(0)).scratch_bytes,
                                 schedule_for(last_slice()).scratch_bytes)
                        : 0;
  }

  template <class Index, class Values>
  cudaError_t run(T* out, Index index, const Values& values) {
    return run_then(out, index, values, [](const auto&) { return cudaSuccess; });
  }

  template <class Index, class Values>
  cudaError_t run_with_positions(T* out, u64* positions, Index index, const Values& values) {
    const u64 count = given_.cells * given_.width;
    if (!positions_are_valid(given_, out, positions, index, values)) return cudaErrorInvalidValue;
    if constexpr (can_pack_ranks) {
      if (packs_ranks()) return run_by_ranks(out, positions, index, values);
    }
    return run_then(out, index, values, [&](const auto& all) {
      CUSMITH_TRY(fill(positions, count, ~u64{0}, on_));
      return for_each_element(all, [&](const auto& to, const auto& in) {
        const u32 blocks = divide_up(in.elements(), simple_threads * held_for_positions);
        return on_.launch(positions_kernel<typename A::format, std::decay_t<decltype(in)>>,
                          {blocks, simple_threads}, to.table, positions + (to.table - all.to.table),
                          pitch_, in);
      });
    });
  }

 private:
  static constexpr bool is_arg = is_any_of<Op, op::arg_min, op::arg_max>;
  static constexpr bool can_pack_ranks = is_arg && sizeof(T) <= 4;

  /// That visits every element of the table, so it needs about as many updates.
  bool packs_ranks() const {
    return has_work() && larger(given_.count, given_.width) < ~0U &&
           given_.count >= given_.cells / 4;
  }

  auto rank_call() const {
    arguments packed = given_;
    packed.old_values = initial::ignored;
    return call<best_rank, conditional<can_pack_ranks, u64, void>>(packed, on_.tuned);
  }

  template <class Index, class Values>
  cudaError_t run_by_ranks(T* out, u64* positions, Index index, const Values& values) {
    using rank = packed_rank<typename A::format, is_same<Op, op::arg_max>>;
    if (!arrays_are_valid<A>(given_, out, index, values)) return cudaErrorInvalidValue;
    CUSMITH_TRY(on_.open());
    const auto source = as_source<A>(values, out, given_.width);
    using ranked = ranked_value<rank, std::remove_const_t<decltype(source)>>;
    CUSMITH_TRY(rank_call().run(positions, as_indices(index, given_.cells, values),
                                term_function<ranked>({source})));
    const u64 count = given_.cells * given_.width;
    return on_.launch(
        unpack_ranks_kernel<A, rank>, {on_.blocks_for(count, simple_threads, 8), simple_threads},
        reinterpret_cast<element*>(out), positions, count, given_.old_values == initial::included,
        given_.old_values == initial::ignored);
  }

  bool has_work() const { return given_.count != 0 && given_.width != 0 && given_.cells != 0; }

  bool can_choose() {
    return sizes_are_valid<A, T>(given_) && has_work() && on_.open() == cudaSuccess;
  }

  problem slice_at(u64 column) const {
    const u64 width = smaller(pitch_ - column, on_.tuned.widest_slice);
    return {given_.cells, given_.count,      width, width != pitch_,
            A::traits(),  given_.old_values, false, is_gathered<Terms>};
  }

  problem last_slice() const {
    return slice_at((pitch_ - 1) / on_.tuned.widest_slice * on_.tuned.widest_slice);
  }

  /// Scratch of the size that `scratch_bytes` gives leads to the schedule that it was asked for.
  schedule schedule_for(const problem& size) const {
    const size_t own = given_.scratch != nullptr ? given_.scratch_bytes : 0;
    const schedule best = choose(size, on_.gpu, on_.tuned, larger(own, on_.tuned.most_scratch));
    if (given_.scratch == nullptr || best.scratch_bytes <= own) return best;
    // In a few bytes, a large call could take hours. That is as good as not working.
    const schedule cramped = choose(size, on_.gpu, on_.tuned, own);
    constexpr double ten_seconds = 1e13;
    return cramped.cost < 1000 * best.cost + ten_seconds ? cramped : schedule{};
  }

  template <class Request, class Work>
  cudaError_t for_each_slice(const Request& all, Work work) const {
    for (u64 column = 0; column < pitch_ && given_.count != 0; column += all.size.width) {
      Request part = all;
      part.size = slice_at(column);
      part.to.table += column;
      part.source = all.source.after(0, column);
      CUSMITH_TRY(work(part));
    }
    return cudaSuccess;
  }

  /// For the kernels that number a pass's elements, but not its keys.
  template <class Request, class Work>
  cudaError_t for_each_element(const Request& all, Work work) const {
    return for_each_slice(all, [&](const Request& part) {
      return part.for_each(
          passes(part.size, on_.tuned.most_in_window, on_.tuned.most_in_pass / part.size.width),
          work);
    });
  }

  /// Gives the empty value to the elements whose old one is not to take part. Without a table, this
  /// is also what checks the indices.
  template <class Request>
  cudaError_t prepare(const Request& all) {
    if (given_.old_values == initial::ignored)
      CUSMITH_TRY(fill(all.to.table, given_.cells * pitch_, A::empty(), on_));
    if (given_.old_values != initial::replaced && given_.cells != 0) return cudaSuccess;
    return for_each_element(all, [&](const auto& to, const auto& in) {
      return on_.launch(reset_kernel<element, decltype(all.index)>,
                        {divide_up(in.elements(), simple_threads), simple_threads}, to.table,
                        pitch_, in.index, in.width, in.by_width, A::empty());
    });
  }

  /// Calls `then(request)` once the table is final.
  template <class Index, class Values, class Then>
  cudaError_t run_then(T* out, Index index, const Values& values, Then then) {
    if (!arrays_are_valid<A>(given_, out, index, values)) return cudaErrorInvalidValue;
    const bool fills = given_.cells != 0 && (given_.old_values == initial::ignored || is_arg);
    if (given_.width == 0 || (given_.count == 0 && !fills)) return cudaSuccess;
    CUSMITH_TRY(on_.open());

    const auto source = as_source<A>(values, out, given_.width);
    const request<A, decltype(as_indices(index, 0, values)), std::remove_const_t<decltype(source)>>
        all{slice_at(0),
            {reinterpret_cast<element*>(out), pitch_, given_.old_values == initial::included, {}},
            as_indices(index, given_.cells, values),
            source,
            given_.skip,
            given_.cells};
    if (!has_work()) {
      CUSMITH_TRY(prepare(all));
      return then(all);
    }
    const schedule first = schedule_for(all.size);
    const schedule last = all.size.sliced ? schedule_for(last_slice()) : first;
    if (!first.exists() || !last.exists())
      return on_.tuned.forced_method == method::automatic ? cudaErrorInvalidValue
                                                          : cudaErrorNotSupported;
    const auto work = [&](void* scratch) {
      if (!first.applies_initial || !last.applies_initial) CUSMITH_TRY(prepare(all));
      CUSMITH_TRY(for_each_slice(all, [&](const auto& part) {
        return run_schedule(part, part.size.width == all.size.width ? first : last, scratch, on_);
      }));
      return then(all);
    };
    const size_t bytes = larger(first.scratch_bytes, last.scratch_bytes);
    return with_scratch(given_.scratch, bytes, on_.ordinal, on_.stream, work);
  }

  arguments given_;
  u64 pitch_;
  launcher on_;
};

}  // namespace
}  // namespace cusmith::detail::scattering
