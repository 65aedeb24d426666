// Holds a reducer against the reference, with operands whose result no reordering can change.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "inputs.hpp"

namespace cusmith::testing {
namespace {

class reducer_check {
 public:
  reducer_check(const test_case& subject, place where)
      : subject_(subject),
        where_(where),
        name_(subject.operation),
        type_(format_of(subject)),
        edges_(edge_values(type_)),
        effect_(effect_of(subject)),
        canonical_(canonical_for(subject)) {}

  /// One update on each element, alone or in rows, between edge values that nobody updates.
  void pairs(form how) {
    INFO((how == form::row ? "edge values in rows" : "edge values"));
    trial work = start(1);
    const unsigned int length = how == form::row ? subject_.row_length : 1;
    std::size_t next = 0;
    while (next < edges_.size() * edges_.size() && work.memory.size() < 40000) {
      for (unsigned int k = 0; k < length; ++k, ++next) {
        const bits operand = edges_[next % edges_.size()];
        work.steps.push_back(
            {unsigned(work.cells()) - 1, k == 0 ? how : form::idle, to_value(operand), {}});
        work.append(edges_[next / edges_.size() % edges_.size()]);
      }
      if (random_() % 2 == 0) work.append(edges_[random_() % edges_.size()]);
    }
    work.count = work.cells() - 1;
    verify(work);
  }

  /// A range that ends with its allocation, or has guards on both sides.
  void short_range(unsigned int offset, unsigned int count) {
    INFO(count << " elements at offset " << offset);
    trial work = start(offset);
    work.steps.push_back({0, form::idle, {}, {}});
    for (unsigned int call = 0; call < 64 * count; ++call)
      add_call(work, random_() % count, form::bare);
    fill_and_verify(work, count, offset + count == 0 || random_() % 2 == 0 ? 5 : 0);
  }

  void contention(const pattern& indices, shape launch, form how, bool privatized) {
    INFO(indices.name << (how == form::row ? " in rows" : "")
                      << (privatized ? " by block_reducer" : ""));
    trial work = start(random_() % 8);
    work.launch = launch;
    work.storage_bytes = privatized ? indices.cells * subject_.cell_size : 0;
    const bool diverging = launch.block.x % 32 != 0;
    for (unsigned int call = 0; work.steps.size() < 4096; ++call) {
      add_call(work, indices.index(call, random_),
               diverging && random_() % 4 == 0 ? form::idle : how);
    }
    fill_and_verify(work, indices.cells + (how == form::row ? subject_.row_length - 1 : 0), 3);
  }

 private:
  trial start(unsigned int guards) {
    trial work;
    work.where = where_;
    work.cell_size = subject_.cell_size;
    work.first = guards;
    for (unsigned int i = 0; i < guards; ++i) work.append(guard());
    return work;
  }

  /// A signalling NaN as a half, which a padded instruction would rewrite.
  bits guard() {
    return type_.ones() & (~bits{0} / 0xFFFF * (random_() % 2 == 0 ? 0x7C01 : 0xFFFF));
  }

  /// A row's further operands ride in the idle steps after it.
  void add_call(trial& work, unsigned int index, form how) const {
    work.steps.push_back({index, how, {}, {}});
    for (unsigned int k = 1; how == form::row && k < subject_.row_length; ++k) {
      work.steps.push_back({index + k, form::idle, {}, {}});
    }
  }

  /// The steps whose operands reach each element.
  std::vector<std::vector<step*>> updates(trial& work) const {
    std::vector<std::vector<step*>> found(work.count);
    for (std::size_t i = 0; i < work.steps.size(); ++i) {
      const form how = work.steps[i].how;
      const unsigned int length = how == form::row    ? subject_.row_length
                                  : how == form::idle ? 0
                                                      : 1;
      for (unsigned int k = 0; k < length; ++k)
        found[work.steps[i].cell + k].push_back(&work.steps[i + k]);
    }
    return found;
  }

  void fill_and_verify(trial& work, unsigned int count, unsigned int guards) {
    work.count = count;
    subnormal_ = random_() % 4 == 0 && name_ != "add_ftz";
    for (std::vector<step*>& calls : updates(work)) {
      std::shuffle(calls.begin(), calls.end(), random_);
      const bool wild = random_() % 4 == 0;
      for (std::size_t i = 0; i < calls.size(); ++i) calls[i]->a = to_value(operand(i + 1, wild));
      work.append(calls.empty() ? edges_[random_() % edges_.size()] : operand(0, wild));
    }
    for (unsigned int i = 0; i < guards; ++i) work.append(guard());
    verify(work);
  }

  /// An element's `nth` value. Only so many of them count that every partial result is exact.
  bits operand(std::size_t nth, bool wild) {
    if (!type_.has_floats()) {
      const bool absorbs = name_ == "and" || name_ == "or" || type_.kind == format::boolean;
      if (!absorbs || nth < 5 || name_ == "xor") return lively_value(type_, name_, random_);
      const bool rises = name_ == "or" || name_ == "add" || name_ == "max";
      return rises ? 0 : type_.kind == format::boolean ? 1 : type_.ones();
    }
    if (name_ != "add" && name_ != "add_ftz" && name_ != "mul") {
      return wild && nth < 4 ? edges_[random_() % edges_.size()]
                             : lively_value(type_, name_, random_);
    }
    const auto part = [&](bool vanishes) {
      double size = nth < 3 ? 2 : 1;
      if (name_ != "mul")
        size = nth >> (type_.mantissa_bits + 1) != 0 ? 0 : subnormal_ ? type_.decode(1) : 1;
      return type_.encode((random_() % 2 == 0 ? size : -size) * (vanishes ? 0 : 1));
    };
    const bool on_an_axis = type_.kind == format::complex && name_ == "mul";
    const bool real = random_() % 2 == 0;
    return type_.join(part(on_an_axis && !real), part(on_an_axis && real));
  }

  /// The sign of a complex product's zero part depends on the order of the factors.
  bits without_zero_signs(bits cell) const {
    const auto plain = [&](int index) {
      return type_.encode(type_.decode(type_.part(cell, index)) + 0.0);
    };
    return type_.join(plain(0), plain(1));
  }

  void verify(trial& work) {
    while (work.cell_size == 1 && work.memory.size() % 4 != 0) work.append(guard());
    const trial before = work;
    const auto calls = updates(work);
    run(subject_, work);
    std::size_t right = 0;
    for (std::size_t cell = 0; cell < work.cells(); ++cell) {
      bits expected = before.cell(cell);
      bits actual = work.cell(cell);
      if (cell >= work.first && cell < work.first + work.count) {
        const std::vector<step*>& mine = calls[cell - work.first];
        const bool flushed =
            mine.size() == 1 && is_flushed_sum(subject_, expected, to_bits(mine[0]->a), actual);
        for (const step* call : mine) expected = flushed ? actual : effect_(expected, *call);
        const bool loose = type_.kind == format::complex && name_ == "mul" &&
                           (mine.size() > 1 || work.storage_bytes != 0);
        expected = loose ? without_zero_signs(expected) : canonical_(expected);
        actual = loose ? without_zero_signs(actual) : canonical_(actual);
      }
      if (actual == expected) {
        ++right;
      } else if (right == cell) {
        UNSCOPED_INFO("cell " << cell << " went from " << hex{before.cell(cell)} << " to "
                              << hex{actual} << ", not " << hex{expected} << "; the range is "
                              << work.count << " from " << work.first);
      }
    }
    REQUIRE(right == work.cells());
  }

  const test_case& subject_;
  place where_;
  std::string name_;
  format type_;
  std::vector<bits> edges_;
  effect effect_;
  std::function<bits(bits)> canonical_;
  random_bits random_{static_cast<unsigned int>(where_)};
  bool subnormal_ = false;
};

}  // namespace

void check_reducer(const test_case& subject, bool on_device) {
  std::size_t turn = 0;
  for (const place where : places(on_device)) {
    INFO(where);
    reducer_check check(subject, where);
    check.pairs(form::bare);
    check.pairs(form::row);
    if (where == place::host || where == place::global || where == place::shared) {
      for (unsigned int offset = 0; offset * subject.cell_size < 4 || offset < 2; ++offset) {
        for (unsigned int count = 0; count <= 5; ++count) check.short_range(offset, count);
      }
    }
    for (const pattern& indices : contention_patterns()) {
      check.contention(indices, shapes[0], form::bare, false);
      check.contention(indices, shapes[1 + turn % 2], form::bare, false);
      check.contention(indices, shapes[turn % 3], form::row, false);
      if (where == place::global) check.contention(indices, shapes[turn % 3], form::bare, true);
      ++turn;
    }
  }
}

}  // namespace cusmith::testing
