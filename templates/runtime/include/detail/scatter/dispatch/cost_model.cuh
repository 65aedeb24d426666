// What each method is expected to take, in picoseconds, if the indices are random. The host can't
// see locality or skew, so the kernels look for those themselves.
#pragma once

#include "setups.cuh"

namespace cusmith::detail::scattering {

class cost_model {
 public:
  cost_model(const problem& size, const machine& on)
      : size_(size),
        on_(on),
        unit_(on.tuned.costs),
        scale_(unit_.multiprocessors / on.gpu.multiprocessors),
        updates_(real(size.count) * size.share),
        elements_(real(size.elements()) * size.share),
        keys_(real(size.keys())),
        row_bytes_(real(size.width) * size.traits.element_bytes),
        exact_(size.traits.shares == sharing::sparse_totals) {}

  double of(const direct_setup& setup) const {
    // With one packet for each thread, the device can't keep enough of them in flight.
    const double packets = real(size_.count * packets_in_row(size_));
    const double updates_in_block = larger(setup.threads / real(packets_in_row(size_)), 1);
    return real(setup.cut.windows) * unit_.direct_call +
           unit_.direct_factor *
               sending(updates_in_block, packets * unit_.direct_packet, setup.cut);
  }

  double of(const chunked_setup& setup) const {
    return real(setup.cut.windows) * unit_.chunked_call +
           sending(setup.layout.chunk, 1.2 * read(), setup.cut);
  }

  double of(const privatized_setup& setup) const {
    const double waves = ceil(real(setup.blocks) * setup.bands / on_.gpu.multiprocessors);
    const double block = (real(size_.elements()) / setup.blocks * private_update() +
                          setup.layout.band * private_key()) *
                         unit_.multiprocessors;
    const double sent = setup.layout.alone ? 0 : smaller(keys_ * setup.blocks, elements_);
    const double sending = scale_ * sent * (exact_ ? 2 * unit_.exact_key : atomic_element());
    const double totals =
        setup.totals.slots != 0 ? 3 * unit_.launch + bytes_of(setup.totals) * unit_.byte : 0;
    return unit_.privatized_call +
           real(setup.cut.windows) *
               (waves * (block + (exact_ ? unit_.exact_job / 2 : 0)) + sending + totals);
  }

  double of(const partitioned_setup& setup) const {
    // With a selection, the input is read once more than there are windows with updates.
    const double rounds = setup.rounds != 0
                              ? ceil(larger(elements_ / real(setup.capacity),
                                            real(setup.all_buckets) / setup.layout.buckets)) +
                                    1
                              : 0;
    const double sweeps = setup.rounds != 0 ? 1 : real(setup.cut.for_each_window);
    const double touched = smaller(sweeps * keys_ * size_.traits.element_bytes, elements_ * 64);
    const double table = sweeps * keys_ * private_key() + 2 * unit_.byte * touched;
    const double updates = (setup.rounds != 0 ? elements_ : real(size_.elements())) *
                           ((size_.traits.sorted_bytes() + 2) * unit_.partitioned_byte +
                            (exact_ ? unit_.exact_update / 2 : 0) + reading_by_number(setup));
    const double calls =
        (setup.rounds + sweeps) *
        (unit_.partitioned_call * (size_.traits.shares == sharing::own_tables ? 2 : 1) +
         (exact_ ? 2 * unit_.exact_job : 0));
    return real(setup.cut.windows) * (calls + scale_ * (updates + rounds * read())) +
           scale_ * table;
  }

  double of(const grouped_setup& setup) const {
    // Sorting is slower once its arrays leave the L2 cache.
    const double group_bytes = real(setup.layout.group_count) * (setup.is_hashed ? 8 : 4);
    const double sorting = unit_.grouped_update + (setup.is_hashed ? unit_.hashed_update : 0) +
                           unit_.uncached_grouping * missing(group_bytes + 4 * updates_);
    // In sorted order, where a gathered row is and its weight are random reads.
    const double locating = size_.gathers ? 2 * unit_.cached_sector : 0;
    const bool fills = setup.applies_initial && size_.old_values == initial::ignored;
    const double rows = fills ? real(size_.cells) : distinct_rows(updates_);
    const double visits = size_.old_values == initial::included ? 2 : 1;
    const double bytes =
        (updates_ + visits * rows) * larger(row_bytes_, 32) * (exact_ ? 1.3 : 1.05);
    const double reducing =
        bytes * unit_.byte + rows * real(packets_in_row(size_) + 1) * unit_.segment / 4;
    // A team may have to walk through a whole row, at a memory latency for every few updates.
    const double longest =
        (setup.layout.lists.longest_whole >> setup.order.long_bits) * unit_.launch / 32;
    const double window =
        unit_.grouped_call + scale_ * (updates_ * 16 + 6 * group_bytes) * unit_.byte;
    return real(setup.cut.windows) * window + longest +
           scale_ * (updates_ * (sorting + locating) + reducing);
  }

  /// Emptying the old values that take no part, for a method that doesn't do that itself.
  double of_preparing() const {
    if (size_.old_values == initial::included) return 0;
    const double rows = size_.old_values == initial::ignored ? real(size_.cells) : updates_;
    return unit_.launch + scale_ * rows * row_bytes_ * unit_.byte;
  }

  /// Beside the method's own.
  double of(const dense_totals_setup& setup) const {
    const double bytes =
        keys_ * (2 * size_.traits.total_word_bytes + 2 * size_.traits.element_bytes);
    const double counting =
        size_.traits.counts_terms ? unit_.launch + updates_ * unit_.cached_sector / 2 : 0;
    return real(setup.cut.windows) * (2 * unit_.launch + counting) + scale_ * bytes * unit_.byte;
  }

  survey_model for_survey(const partitioned_setup& setup) const {
    const auto single = [](double time) { return static_cast<float>(time); };
    const double table_bytes = keys_ * size_.traits.element_bytes;
    return {
        single((of(setup) - unit_.partitioned_call) / scale_ / updates_),
        single(atomics(1) - missing(table_bytes) * miss()), single(atomics(1)),
        size_.traits.atomic != atomic_kind::loop && size_.width <= 2 && missing(table_bytes) < 0.3,
        on_.tuned.forced_verdict};
  }

 private:
  static double real(u64 n) { return static_cast<double>(n); }
  static double bytes_of(const totals_table& totals) {
    return real(totals.plane_chunks) * totals.plane_count * 16;
  }

  double read() const {
    return real(size_.count) * (4 + row_bytes_ * (size_.width > 8 ? larger(size_.share, 0.1) : 1)) *
           unit_.byte;
  }

  /// A bucket's block reads and merges a record's term. Each wave of blocks reads the input anew.
  double reading_by_number(const partitioned_setup& setup) const {
    if (size_.traits.shares != sharing::own_tables) return 0;
    const double waves = real(setup.layout.buckets) / on_.gpu.multiprocessors;
    return private_update() + smaller(waves * 8 * unit_.byte, unit_.uncached_sector / 2);
  }

  /// The share of random accesses to so many bytes that miss the L2 cache.
  double missing(double bytes) const { return larger(1 - on_.cached_bytes() / bytes, 0); }

  /// An update's size beside that of an index and an f32.
  double weight() const { return (4 + larger(size_.traits.partial_bytes, 4)) / 8.0; }

  /// The rows that so many random updates reach.
  double distinct_rows(double updates) const {
    return -expm1(-updates / real(size_.cells)) * real(size_.cells);
  }

  double atomic_factor() const { return size_.traits.atomic == atomic_kind::loop ? 4 : 1; }
  double atomic_element() const {
    const bool by_vectors = size_.traits.has_vector_atomics && on_.gpu.code.has_vector_atomics() &&
                            packets_in_row(size_) != size_.width;
    return (by_vectors ? unit_.vector_atomic_byte : unit_.atomic_byte) *
           size_.traits.element_bytes * atomic_factor();
  }

  /// What a row's atomics take more when they miss the L2 cache.
  double miss() const {
    return unit_.uncached_sector - unit_.cached_sector + row_bytes_ * unit_.byte / 2;
  }

  /// Atomics on so many rows are bound by their sectors or by their bytes.
  double atomics(double rows) const {
    const double sectors = 1 + (row_bytes_ - size_.traits.element_bytes) / 32;
    const double cached =
        larger(sectors * unit_.cached_sector * atomic_factor() * size_.traits.atomics_for_element,
               real(size_.width) * atomic_element());
    return rows * (cached + missing(keys_ * size_.traits.element_bytes) * miss());
  }

  /// Atomics on the table, where blocks that take `in_block` updates each merge them if that saves
  /// much.
  double sending(double in_block, double reading, const passes& cut) const {
    const double distinct = distinct_rows(in_block) / in_block;
    const double sent = updates_ * (distinct < 0.75 ? distinct : 1);
    const double lines = larger(keys_ * size_.traits.element_bytes / 128, 1);
    const double waiting = sent * atomic_factor() * size_.traits.atomics_for_element *
                           larger(row_bytes_ / 128, 1) * unit_.same_line / lines;
    return scale_ * larger(real(cut.windows) * larger(reading, read()), atomics(sent)) + waiting;
  }

  double private_update() const {
    return (exact_ ? unit_.exact_update : unit_.private_update) * weight();
  }
  double private_key() const { return (exact_ ? unit_.exact_key : unit_.private_key) * weight(); }

  const problem& size_;
  const machine& on_;
  const unit_costs& unit_;
  /// How much slower the whole device is than the one that the costs are for.
  double scale_;
  double updates_;
  double elements_;
  double keys_;
  double row_bytes_;
  bool exact_;
};

}  // namespace cusmith::detail::scattering
