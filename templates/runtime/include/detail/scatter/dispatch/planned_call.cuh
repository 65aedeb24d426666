// Applies a plan: checks the arguments, finds scratch, and reduces the rows' columns in as few
// slices as that allows.
#pragma once

#include "../accumulators/positioned.cuh"
#include "arguments.cuh"
#include "plan_layout.cuh"
#include "request.cuh"
#include "segmented.cuh"

namespace cusmith::detail::scattering {

template <class Op, class A>
struct walking {
  using accumulator = A;
};
template <class Reduction>
struct walking<op::arg_min, plain<Reduction>> {
  using accumulator = positioned<Reduction>;
};
template <class Reduction>
struct walking<op::arg_max, plain<Reduction>> : walking<op::arg_min, plain<Reduction>> {};

namespace {

/// By default the terms are those that need the most scratch.
template <class Op, class T, class Terms = weighted_values<const T*, const T*>>
class planned_call {
  using A = typename walking<Op, accumulator_for<Op, T, Terms>>::accumulator;
  using element = typename A::element;

 public:
  planned_call(const plan_layout& plan, const arguments& given, const tuning& tuned = {})
      : plan_(plan),
        given_(given),
        size_{plan.cells, plan.count, given.width * (sizeof(T) / sizeof(element)), false,
              A::traits()},
        order_(size_, tuned),
        on_(given.stream, tuned) {
    order_.bundle_bits =
        bits_up_to(order_.least_in_bundle(tuned) / larger(plan.lists.longest_whole, 1));
  }

  size_t scratch_bytes() const {
    if (!sizes_are_valid<A, T>(given_)) return 0;
    const u32 pieces = joined_pieces(plan_.lists.most);
    return bytes_for(pieces, slice_for(pieces, on_.tuned.most_scratch));
  }

  /// `positions` is null but for scatter_arg.
  template <class Values>
  cudaError_t run(T* out, u64* positions, const Values& values) {
    const bool fills = given_.old_values == initial::ignored || finds_positions<A>;
    if (plan_.device < 0 || !arrays_are_valid<A>(given_, out, no_index{}, values) ||
        (finds_positions<A> && !positions_are_valid(given_, out, positions, no_index{}, values)))
      return cudaErrorInvalidValue;
    if (size_.keys() == 0 || (size_.count == 0 && !fills)) return cudaSuccess;
    CUSMITH_TRY(on_.open());
    const size_t limit = given_.scratch != nullptr ? given_.scratch_bytes : on_.tuned.most_scratch;
    // Whether a call is refused must not depend on when the report arrives.
    segment_counts expected = plan_.lists.most;
    const u32 most = joined_pieces(expected);
    if (on_.ordinal != plan_.device ||
        (given_.scratch != nullptr && bytes_for(most, slice_for(most, limit)) > limit))
      return cudaErrorInvalidValue;
    report_target target;
    if (!plan_.report.read(expected) && most != 0) {
      bool capturing = false;
      CUSMITH_TRY(is_capturing(on_.stream, capturing));
      if (!capturing) CUSMITH_TRY(plan_.report.open(on_.ordinal, target));
    }

    const u32 pieces = joined_pieces(expected);
    const u64 slice = slice_for(pieces, limit);
    const size_t bytes = bytes_for(pieces, slice);
    const located<decltype(as_source<A>(values, out, 0))> source{
        as_source<A>(values, out, given_.width)};
    const auto work = [&](void* start) {
      for (u64 column = 0; column < size_.width; column += slice) {
        const auto width = static_cast<u32>(smaller(size_.width - column, slice));
        arena room(bytes, start);
        const piece_scratch scratch = take_scratch(room, pieces, width);
        const segmented_reduction<A, std::remove_const_t<decltype(source)>> part{
            {reinterpret_cast<element*>(out) + column,
             finds_positions<A> ? positions + column : nullptr, size_.width, width,
             given_.old_values},
            source.after(0, column),
            size_.count,
            given_.skip,
            plan_.sorted(fills || takes_all_rows(size_)),
            expected,
            order_,
            scratch};
        CUSMITH_TRY(clear(scratch));
        CUSMITH_TRY(part.run(on_, target));
      }
      return cudaSuccess;
    };
    return with_scratch(given_.scratch, bytes, on_.ordinal, on_.stream, work);
  }

 private:
  /// The pieces that need scratch: none, if each split row is one bundle of them.
  u32 joined_pieces(segment_counts counts) const {
    return counts.pieces_of_longest > 1U << order_.bundle_bits ? counts.pieces : 0;
  }

  piece_scratch take_scratch(arena& room, u32 pieces, u64 width) const {
    return take_piece_scratch(room, pieces, width, size_.traits);
  }

  size_t bytes_for(u32 pieces, u64 width) const {
    arena measured(0);
    take_scratch(measured, pieces, larger(width, 1));
    return measured.bytes();
  }

  /// The columns that a launch takes: all, or a power of two.
  u64 slice_for(u32 pieces, size_t limit) const {
    u64 width = smaller(size_.width, on_.tuned.widest_slice);
    while (width > 1 && bytes_for(pieces, width) > limit) width = power_of_two_up_to(width - 1);
    return width;
  }

  cudaError_t clear([[maybe_unused]] const piece_scratch& scratch) {
    if constexpr (A::shares == sharing::sparse_totals) {
      if (scratch.pieces != 0)
        return on_.launch(clear_exact_kernel<piece_scratch>, shape_for(scratch.exact, 2, on_),
                          scratch, plan_.lists);
    }
    return cudaSuccess;
  }

  const plan_layout& plan_;
  arguments given_;
  problem size_;
  merge_order order_;
  launcher on_;
};

}  // namespace
}  // namespace cusmith::detail::scattering
