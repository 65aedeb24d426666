// Holds an atomic operation against the reference.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <map>
#include <set>
#include <thread>

#include "device_memory.hpp"
#include "inputs.hpp"

namespace cusmith::testing {
namespace {

/// A custom operation as the device computes it. That may differ from the host's bits, as by a
/// fused multiply-add, a library function or a NaN's payload.
effect effect_on_device(const test_case& subject) {
  return [kernel = subject.expression_kernel](bits old, const step& call) {
    static const device_memory operands(2 * sizeof(value));
    job work{};
    work.results = operands.upload(std::vector<value>{to_value(old), call.a});
    launch_kernel(kernel, work, 1, 1, 0);
    return to_bits(operands.download<value>(1)[0]);
  };
}

class atomic_check {
 public:
  atomic_check(const test_case& subject, place where)
      : subject_(subject),
        where_(where),
        type_(format_of(subject)),
        effect_(effect_of(subject)),
        canonical_(canonical_for(subject)),
        pieces_(indivisible_pieces(subject)) {}

  /// One call on each cell, all at once. Every seventh cell is left alone, so that each pair comes
  /// to lie at each position in a word.
  void pairs(const std::vector<bits>& olds, const std::vector<bits>& operands, form how) {
    constexpr std::size_t most_bytes = 40000;
    trial work = start(shapes[static_cast<int>(how) % shapes.size()]);
    for (const bits old : olds) {
      for (const bits operand : operands) {
        if (work.cells() % 7 == 0) work.append(guard());
        // Half of the swaps expect what is there; the others differ in one bit, such as the sign.
        const bits last_bit = type_.kind == format::boolean ? 0 : type_.width - 1;
        const bits expected =
            random_() % 2 == 0 ? old : old ^ bits { 1 } << last_bit * (random_() % 2);
        work.steps.push_back({unsigned(work.cells()), how, to_value(operand), to_value(expected)});
        work.append(old | dirty_padding());
        if (work.memory.size() > most_bytes) {
          verify(work);
          work = start(work.launch);
        }
      }
    }
    if (!work.steps.empty()) verify(work);
  }

  /// Many calls on few cells. When `diverging`, some lanes sit out and some take the other form.
  void contention(const pattern& indices, shape launch, bool diverging) {
    INFO(indices.name << (diverging ? ", diverging" : "") << ", blocks " << launch.block.x
                      << " wide");
    trial work = start(launch);
    const unsigned int first = random_() % 4;
    for (unsigned int i = 0; i < first; ++i) work.append(guard());
    std::vector<step> repeated;
    for (unsigned int i = 0; i < indices.cells; ++i) {
      work.append(lively_value(type_, "", random_) | dirty_padding());
      repeated.push_back({first + i, form::bare, lively(), lively()});
    }
    const unsigned int bare_parity = random_() % 2;
    for (unsigned int call = 0; call < (where_ == place::host ? 8192 : 2048); ++call) {
      const unsigned int index = indices.index(call, random_);
      step next{first + index, form::fetch, lively(), lively()};
      // Without results, only equal operands make the outcome independent of the order.
      if (diverging && index % 2 == bare_parity) next = repeated[index];
      if (diverging && random_() % 4 == 0) next.how = form::idle;
      work.steps.push_back(next);
    }
    verify(work);
  }

 private:
  trial start(shape launch) const {
    trial work;
    work.where = where_;
    work.launch = launch;
    work.cell_size = subject_.cell_size;
    return work;
  }

  value lively() { return to_value(lively_value(type_, subject_.operation, random_)); }
  bits guard() { return random_() % 2 == 0 ? type_.ones() : type_.ones() / 0xFF * 0x7C + 1; }
  bits dirty_padding() const { return type_.ones() & ~to_bits(subject_.significant); }

  void verify(trial& work) {
    // A byte's whole word must lie in the allocation. Any other cell may end it.
    while (work.cell_size == 1 && work.memory.size() % 4 != 0) work.append(guard());
    const trial before = work;
    const std::vector<value> results = run(subject_, work);
    std::vector<std::vector<std::size_t>> calls(work.cells());
    for (std::size_t i = 0; i < work.steps.size(); ++i) {
      if (work.steps[i].how != form::idle) calls[work.steps[i].cell].push_back(i);
    }
    std::size_t right = 0;
    for (std::size_t cell = 0; cell < work.cells(); ++cell) {
      const auto is_right = [&] {
        return calls[cell].empty()
                   ? work.cell(cell) == before.cell(cell)
                   : is_serial(before.cell(cell), work.cell(cell), calls[cell], work, results);
      };
      if (is_right() || (take_the_devices_arithmetic() && is_right())) {
        ++right;
      } else if (right == cell) {
        const std::size_t call = calls[cell].empty() ? 0 : calls[cell][0];
        UNSCOPED_INFO("cell " << cell << " went from " << hex{before.cell(cell)} << " to "
                              << hex{work.cell(cell)} << " in " << calls[cell].size()
                              << " calls; the first had the operand "
                              << hex{to_bits(work.steps[call].a)} << " and returned "
                              << hex{to_bits(results[call])});
      }
    }
    REQUIRE(right == work.cells());
  }

  /// That costs a launch for each call, so it waits for the first cell that the host's doesn't fit.
  bool take_the_devices_arithmetic() {
    if (where_ == place::host || subject_.expression_kernel == nullptr || by_device_) return false;
    effect_ = effect_on_device(subject_);
    by_device_ = true;
    return true;
  }

  /// Whether some order of the calls leads from `first` to `last`, and gives each its result.
  bool is_serial(bits first, bits last, const std::vector<std::size_t>& calls, const trial& work,
                 const std::vector<value>& results) const {
    const step& head = work.steps[calls[0]];
    if (head.how == form::bare || calls.size() == 1) {
      if (head.how == form::fetch && canonical_(to_bits(results[calls[0]])) != canonical_(first))
        return false;
      if (calls.size() == 1 && is_flushed_sum(subject_, first, to_bits(head.a), last)) return true;
      for (const std::size_t call : calls) first = effect_(first, work.steps[call]);
      return canonical_(first) == canonical_(last);
    }
    return std::all_of(pieces_.begin(), pieces_.end(), [&](bits mask) {
      return has_walk(first, last, mask, calls, work, results);
    });
  }

  /// Each call is an edge from the value that it returned to the one that it must have stored. They
  /// have a serial order exactly if one walk from the first value to the last uses each edge once.
  bool has_walk(bits first, bits last, bits mask, const std::vector<std::size_t>& calls,
                const trial& work, const std::vector<value>& results) const {
    const auto piece = [&](bits cell) { return canonical_(cell) & mask; };
    std::multimap<bits, bits> edges;
    std::map<bits, int> surplus;
    ++surplus[piece(first)];
    --surplus[piece(last)];
    for (const std::size_t call : calls) {
      const bits from = piece(to_bits(results[call]));
      const bits to = piece(effect_(from, work.steps[call]));
      edges.emplace(from, to);
      --surplus[from];
      ++surplus[to];
    }
    for (const auto& entry : surplus) {
      if (entry.second != 0) return false;
    }
    for (std::vector<bits> reached = {piece(first)}; !reached.empty();) {
      const auto [begin, end] = edges.equal_range(reached.back());
      reached.pop_back();
      for (auto edge = begin; edge != end; ++edge) reached.push_back(edge->second);
      edges.erase(begin, end);
    }
    return edges.empty();
  }

  const test_case& subject_;
  place where_;
  format type_;
  effect effect_;
  std::function<bits(bits)> canonical_;
  std::vector<bits> pieces_;
  bool by_device_ = false;
  random_bits random_{static_cast<unsigned int>(where_)};
};

}  // namespace

void check_atomic(const test_case& subject, bool on_device) {
  const format type = format_of(subject);
  std::size_t turn = 0;
  for (const place where : places(on_device)) {
    INFO(where);
    atomic_check check(subject, where);
    const std::vector<bits> operands = edge_operands(subject);
    for (const form how : {form::fetch, form::bare}) check.pairs(edge_values(type), operands, how);

    const bool small =
        type.width == 8 && (type.kind == format::integer || type.kind == format::floating);
    if (small && (where == place::host || where == place::global)) {
      std::vector<bits> all(256);
      for (std::size_t i = 0; i < all.size(); ++i) all[i] = i;
      check.pairs(all, operands.size() == 8 ? operands : all, form::fetch);
    }

    for (const pattern& indices : contention_patterns()) {
      check.contention(indices, shapes[0], false);
      check.contention(indices, shapes[turn++ % shapes.size()], true);
    }
    ++turn;
  }
}

void check_message(const test_case& subject, bool on_device) {
  const format type = format_of(subject);
  const effect stored = effect_of(subject);
  const auto canonical = canonical_for(subject);
  // A flag's first value, and an operand that changes it.
  step publish{0, form::bare, {}, {}};
  bool found = false;
  for (const bits old : edge_values(type)) {
    for (const bits operand : edge_operands(subject)) {
      const step call{0, form::bare, to_value(operand), to_value(old)};
      if (!found && canonical(stored(old, call)) != canonical(old)) {
        publish = call;
        found = true;
      }
    }
  }
  REQUIRE(found);

  constexpr unsigned int messages = 512;
  trial work;
  work.where = place::global;
  work.cell_size = subject.cell_size;
  for (const form how : {form::bare, form::fetch}) {
    for (unsigned int i = 0; i < messages; ++i)
      work.steps.push_back({i, how, publish.a, publish.b});
  }
  for (unsigned int i = 0; i < messages; ++i) work.append(to_bits(publish.b));
  work.launch = subject.one_block ? shape{1, 2 * messages} : shape{2 * messages / 32, 32};

  // A sender's result is its message, and a receiver's is what it read there.
  std::vector<value> results(work.steps.size());
  if (on_device) {
    results = run(subject, work);
  } else {
    const job task{work.memory.data(), 0,           0, 0, work.steps.data(), results.data(),
                   2 * messages,       place::host, 0};
    const auto call = [&](unsigned int first) {
      for (unsigned int i = first; i < first + messages; ++i) subject.on_host(task, i);
    };
    std::thread receiver(call, messages);
    call(0);
    receiver.join();
  }
  unsigned int received = 0;
  for (unsigned int i = 0; i < messages; ++i)
    received += results[messages + i].low == i + 1 ? 1 : 0;
  REQUIRE(received == messages);
}

}  // namespace cusmith::testing
