// How threads share the columns and the updates of a segment, and walk through them.
//
// A team of threads takes a segment's columns. Several teams may share a segment, and take runs of
// its updates in turn. The order of the merges follows from the number of those teams alone.
#pragma once

#include "../../warp/merge_lanes.cuh"
#include "../accumulators/accumulator.cuh"
#include "../sources/located.cuh"
#include "segments.cuh"

namespace cusmith::detail::scattering {

/// The threads that take one segment: `1 << team_bits` teams of `lanes`. They lie in stripes of
/// `1 << stripe_bits` lanes from each team in turn, so that those with one column are in one warp.
struct team_shape {
  CUSMITH_FUNCTION u32 threads() const { return lanes << team_bits; }

  u32 lanes;
  u32 stripe_bits;
  u32 team_bits;
  divider by_threads;
};

/// A thread's place in that, by its number among all the threads of a shape.
struct team_place {
  CUSMITH_DEVICE team_place(const team_shape& shape, u32 thread)
      : segment(shape.by_threads(thread)) {
    const u32 own = thread - segment * shape.threads();
    const u32 stripe = own >> shape.stripe_bits;
    team = stripe & ((1U << shape.team_bits) - 1);
    lane = own + (((stripe >> shape.team_bits) - stripe) << shape.stripe_bits);
  }

  u32 segment;
  u32 team;
  u32 lane;
};

/// A thread's `Packets` packets of `Length` columns, a team's breadth apart. Those past the row's
/// end repeat its last, so that loads need no test.
template <u32 Length, u32 Packets>
class thread_columns {
 public:
  static constexpr u32 length = Length;
  static constexpr u32 packets = Packets;
  static constexpr u32 count = Length * Packets;

  /// A band has as many columns as a team takes.
  CUSMITH_DEVICE thread_columns(u32 band, u32 lanes, u32 lane, u32 width)
      : first_((band * Packets * lanes + lane) * Length),
        step_(lanes * Length),
        last_(width - Length) {}

  CUSMITH_DEVICE bool has(u32 packet) const { return first_ + packet * step_ <= last_; }

  /// The thread's `c`-th column.
  CUSMITH_DEVICE u32 operator[](u32 c) const {
    return (c < Length ? first_ : smaller(first_ + c / Length * step_, last_)) + c % Length;
  }

 private:
  u32 first_;
  u32 step_;
  u32 last_;
};

/// What a thread has of a row's updates.
template <class A, u32 Count>
struct tally {
  CUSMITH_DEVICE tally() { clear_totals<A>(sums); }

  typename A::total sums[Count];
  u32 terms = 0;
};

/// A team's share of a segment: a run of positions from `first`, then every `step`, below `end`.
struct share {
  CUSMITH_DEVICE share(u32 start, u32 its_end, u32 team, u32 team_bits)
      : first(start + team * updates_in_run), end(its_end), step(updates_in_run << team_bits) {}

  /// Calls `visit(position)` for each, in a loop that is short rather than fast.
  template <class Visit>
  CUSMITH_DEVICE void for_each(Visit visit) const {
    CUSMITH_NO_UNROLL
    for (u32 at = first, n = 1; at < end;
         at += n++ % updates_in_run != 0 ? 1 : step - (updates_in_run - 1))
      visit(at);
  }

  u32 first;
  u32 end;
  u32 step;
};

CUSMITH_DEVICE u32 update_at(const u32* order, u32 position) {
  return order != nullptr ? order[position] : position;
}

/// Merges the terms of the next `Held` updates of a share, whose loads are all in flight at once.
/// If they are to be `Whole`, which takes half the instructions, it does nothing and gives false
/// where an update lacks its row. Otherwise they may also pass the share's end.
template <bool Whole, u32 Held, class A, class Columns, class Source>
CUSMITH_DEVICE bool add_updates(const Source& source, const u32* order, share mine, Columns columns,
                                tally<A, Columns::count>& made) {
  using stored = packet<typename Source::stored, Columns::length>;
  const auto position = [=](u32 j) {
    return mine.first + j / updates_in_run * mine.step + j % updates_in_run;
  };
  // Past the end, the last update is read again. That takes fewer instructions than tests would.
  const auto read = [=](u32 j) {
    return Whole || j == 0 ? position(j) : smaller(position(j), mine.end - 1);
  };
  u32 updates[Held];
  typename Source::location at[Held];
  if (order != nullptr) {
    CUSMITH_UNROLL
    for (u32 j = 0; j < Held; ++j) {
      updates[j] =
          Whole ? (order + read(j - j % updates_in_run))[j % updates_in_run] : order[read(j)];
      at[j] = source.locate(updates[j]);
    }
  } else {
    CUSMITH_UNROLL
    for (u32 j = 0; j < Held; ++j) {
      updates[j] = read(j);
      at[j] = Whole ? source.locate(read(j - j % updates_in_run), j % updates_in_run)
                    : source.locate(read(j));
    }
  }
  if constexpr (Whole && Source::may_lack_rows) {
    bool complete = true;
    CUSMITH_UNROLL
    for (const auto& each : at) complete &= source.has_row(each);
    if (!complete) return false;
  }

  using words = packed<typename Source::stored, Columns::length>;
  words values[Held][Columns::packets];
  CUSMITH_UNROLL
  for (u32 j = 0; j < Held; ++j) {
    CUSMITH_UNROLL
    for (u32 k = 0; k < Columns::packets; ++k)
      values[j][k] = same_bits<words>(source.template fetch<Columns::length>(
          Whole ? at[j] : source.readable(at[j]), columns[k * Columns::length]));
  }
  CUSMITH_UNROLL
  for (u32 j = 0; j < Held; ++j) {
    // With a branch here, ptxas would move each load into it, to wait for the one before.
    const bool takes = Whole || both(j == 0 || position(j) < mine.end, source.has_row(at[j]));
    if constexpr (Source::may_lack_rows) made.terms += takes ? 1 : 0;
    CUSMITH_UNROLL
    for (u32 c = 0; c < Columns::count; ++c) {
      const auto term = Source::term_at(
          at[j], same_bits<stored>(values[j][c / Columns::length]).elements[c % Columns::length]);
      typename A::total sum = made.sums[c];
      if constexpr (finds_positions<A>) {
        A::add(sum, term, updates[j]);
      } else {
        A::add(sum, term);
      }
      if (takes) made.sums[c] = sum;
    }
  }
  return true;
}

/// Merges the terms of a share. It counts them only if the source may lack some.
template <class A, class Columns, class Source>
CUSMITH_DEVICE void walk(const Source& source, const u32* order, share mine, Columns columns,
                         tally<A, Columns::count>& made) {
  constexpr u32 runs = runs_for_walking(sizeof(typename Source::stored) * Columns::count);
  const auto add_whole_runs = [&](const u32* known_order) {
    CUSMITH_NO_UNROLL
    for (; mine.first + (runs - 1) * mine.step + updates_in_run <= mine.end;
         mine.first += runs * mine.step) {
      if (!add_updates<true, runs * updates_in_run>(source, known_order, mine, columns, made))
        break;
    }
  };
  // In one loop, ptxas would predicate both ways, and issue the instructions of both.
  if (order != nullptr) {
    add_whole_runs(order);
  } else {
    add_whole_runs(nullptr);
  }
  constexpr u32 held = held_for_rest(Columns::length);
  CUSMITH_NO_UNROLL
  for (u32 done = held; mine.first < mine.end; done += held) {
    add_updates<false, held>(source, order, mine, columns, made);
    mine.first += done % updates_in_run != 0 ? held : mine.step - (updates_in_run - held);
  }
}

/// Gives all the teams of a segment what they have together. If there are several, the whole warp
/// calls this.
template <bool CountsTerms, class A, u32 Count>
CUSMITH_DEVICE void merge_teams(tally<A, Count>& mine, const team_shape& shape) {
  CUSMITH_NO_UNROLL
  for (u32 bit = 0; bit < shape.team_bits; ++bit) {
    const u32 step = 1U << (shape.stripe_bits + bit);
    CUSMITH_UNROLL
    for (auto& sum : mine.sums) sum = A::merge(sum, shuffle_object(whole_warp, sum, step));
    if constexpr (CountsTerms) mine.terms += shuffle_object(whole_warp, mine.terms, step);
  }
}

}  // namespace cusmith::detail::scattering
