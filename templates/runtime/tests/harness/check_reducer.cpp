// Holds a reducer against the reference, with operands whose result no reordering can change.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "inputs.hpp"

namespace cusmith::testing {
namespace {

/// What a block_reducer is given, if one is used.
enum class storage { none, own_type, nothing, cache, one_copy, copies };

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

  /// A sum of narrow floats stops a block_reducer that has no room for the whole range.
  bool needs_a_copy() const {
    return name_ == "add" && type_.has_floats() && subject_.cell_size < 4;
  }

  /// One update on each element, alone or in rows, between edge values that nobody updates.
  void pairs(form how, storage room = storage::none) {
    INFO("edge values" << describe(how, room));
    trial work = start(1, room);
    std::vector<bits> operands;
    while (operands.size() < edges_.size() * edges_.size() && work.memory.size() < 40000) {
      work.steps.push_back({unsigned(work.cells()) - 1, how, {}, {}});
      for (unsigned int k = 0; k < length_of(how); ++k) {
        work.append(edges_[operands.size() / edges_.size() % edges_.size()]);
        operands.push_back(edges_[operands.size() % edges_.size()]);
      }
      if (random_() % 2 == 0) work.append(edges_[random_() % edges_.size()]);
    }
    work.count = work.cells() - 1;
    auto next = operands.begin();
    for (const std::vector<step*>& calls : updates(work)) {
      if (!calls.empty()) calls[0]->a = to_value(*next++);
    }
    verify(work);
  }

  /// A range that ends with its allocation, or has guards on both sides.
  void short_range(unsigned int offset, unsigned int count) {
    INFO(count << " elements at offset " << offset);
    trial work = start(offset, storage::none);
    work.steps.push_back({0, form::idle, {}, {}});
    for (unsigned int call = 0; call < 64 * count; ++call) {
      work.steps.push_back({unsigned(random_() % count), form::bare, {}, {}});
    }
    fill_and_verify(work, count, offset + count == 0 || random_() % 2 == 0 ? 5 : 0);
  }

  /// `turn` picks the launch's shape, the lanes that take part, and whether rows overlap.
  void contention(const pattern& indices, form how, std::size_t turn,
                  storage room = storage::none) {
    INFO(indices.name << describe(how, room) << ", turn " << turn);
    // Every other time, rows start where vector instructions can.
    trial work = start(turn % 2 == 0 ? 16 : random_() % 8, room);
    work.launch = turn % 8 < 6 ? shapes[0] : shapes[1 + turn % 2];
    const unsigned int length = length_of(how);
    const unsigned int stride = turn % 3 == 0 ? 1 : std::min(length, 256 / subject_.cell_size);
    for (unsigned int call = 0; call < 4096 / std::min(length, 8U); ++call) {
      const bool takes_part[] = {
          true,           true, random_() % 4 != 0, random_() % 4 == 0, call % 32 < 12,
          call % 32 >= 8, true, random_() % 4 != 0};
      work.steps.push_back(
          {indices.index(call, random_) * stride, takes_part[turn % 8] ? how : form::idle, {}, {}});
      // Now and then, lanes with one index have different offsets.
      if (how == form::stencil)
        work.steps.back().a.low = turn % 5 == 4 ? random_() % pitch : turn % pitch;
    }
    fill_and_verify(work,
                    (indices.cells - 1) * stride + (how == form::stencil ? pitch + 1 : length), 3);
  }

 private:
  /// A stencil's last offset is below this.
  static constexpr unsigned int pitch = 7;

  static std::string describe(form how, storage room) {
    const char* const rooms[] = {"",
                                 "of its own type",
                                 "too small for anything",
                                 "for a cache",
                                 "for one copy",
                                 "for many copies"};
    return std::string(how == form::row       ? " in rows"
                       : how == form::stencil ? " with offsets"
                                              : "") +
           (room == storage::none ? "" : ", with storage ") + rooms[static_cast<int>(room)];
  }

  trial start(unsigned int guards, storage room) {
    room_ = room;
    trial work;
    work.where = where_;
    work.cell_size = subject_.cell_size;
    work.first = guards;
    for (unsigned int i = 0; i < guards; ++i) work.append(guard());
    return work;
  }

  unsigned int length_of(form how) const {
    if (how == form::stencil) return stencil_length;
    if (how != form::row) return how == form::idle ? 0 : 1;
    return room_ == storage::none ? subject_.row_length : 2;
  }

  unsigned int storage_bytes(unsigned int count) const {
    // Guards and alignment take up to 26 bytes of storage that isn't of the range's own type.
    const unsigned int copy = count * std::max(subject_.cell_size, 4U);
    const unsigned int sizes[] = {
        0, (count * subject_.cell_size + 3) / 4 * 4, 13, copy / 2 + 27, copy + 27, 40001};
    return sizes[static_cast<int>(room_)];
  }

  /// A signalling NaN as a half, which a padded instruction would rewrite.
  bits guard() {
    return type_.ones() & (~bits{0} / 0xFFFF * (random_() % 2 == 0 ? 0x7C01 : 0xFFFF));
  }

  /// The steps whose operands reach each element. It adds the idle steps that hold rows' operands.
  std::vector<std::vector<step*>> updates(trial& work) const {
    const std::size_t calls = work.steps.size();
    for (std::size_t i = 0; i < calls; ++i) {
      if (work.steps[i].how < form::row || work.steps[i].b.low != 0) continue;
      work.steps[i].b.low = work.steps.size();
      work.steps.resize(work.steps.size() + length_of(work.steps[i].how), {0, form::idle, {}, {}});
    }
    std::vector<std::vector<step*>> found(work.count);
    for (step& call : work.steps) {
      step* const operands = call.how >= form::row ? &work.steps[call.b.low] : &call;
      for (unsigned int k = 0; k < length_of(call.how); ++k) {
        const bool is_last_offset = call.how == form::stencil && k + 1 == stencil_length;
        found[call.cell + (is_last_offset ? 1 + call.a.low : k)].push_back(operands + k);
      }
    }
    return found;
  }

  void fill_and_verify(trial& work, unsigned int count, unsigned int guards) {
    work.count = count;
    subnormal_ = random_() % 4 == 0 && name_ != "add_ftz";
    straddling_ = subnormal_ && name_ == "add" && type_.mantissa_bits >= 23 && random_() % 2 == 0;
    sparse_ = random_() % 2 == 0 && name_ != "mul";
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
      if (straddling_) size = std::ldexp(size * double(random_() % 2048), type_.mantissa_bits - 10);
      return type_.encode((random_() % 2 == 0 ? size : -size) *
                          (vanishes || (sparse_ && random_() % 3 == 0) ? 0 : 1));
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

  /// An add may skip a zero, and so leave a -0 that it would have turned into +0.
  bits with_zeros_added(bits old, bits actual, bits expected) const {
    if (!type_.has_floats() || name_.rfind("add", 0) != 0) return actual;
    const bits minus_zero = type_.encode(-0.0);
    for (int k = 0; k < type_.parts(); ++k) {
      if (type_.part(old, k) == minus_zero && type_.part(actual, k) == minus_zero &&
          type_.part(expected, k) == 0) {
        actual ^= minus_zero << k * type_.part_width();
      }
    }
    return actual;
  }

  void verify(trial& work) {
    while (work.cell_size == 1 && work.memory.size() % 4 != 0) work.append(guard());
    const trial before = work;
    const auto calls = updates(work);
    work.storage_bytes = storage_bytes(work.count);
    const bool storage_overran = run(subject_, work)[0].high != 0;
    REQUIRE(!storage_overran);
    std::size_t right = 0;
    for (std::size_t cell = 0; cell < work.cells(); ++cell) {
      bits expected = before.cell(cell);
      bits actual = work.cell(cell);
      if (cell >= work.first && cell < work.first + work.count) {
        const std::vector<step*>& mine = calls[cell - work.first];
        const bool flushed =
            mine.size() == 1 && is_flushed_sum(subject_, expected, to_bits(mine[0]->a), actual);
        for (const step* call : mine) expected = flushed ? actual : effect_(expected, *call);
        actual = with_zeros_added(before.cell(cell), actual, expected);
        const bool loose = type_.kind == format::complex && name_ == "mul" && mine.size() > 1;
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
  storage room_ = storage::none;
  bool subnormal_ = false;
  /// Half of the terms are subnormal, and the others just above.
  bool straddling_ = false;
  bool sparse_ = false;
};

}  // namespace

void check_rows(const test_case& subject, bool on_device) {
  std::size_t turn = 0;
  for (const place where : places(on_device)) {
    INFO(where);
    reducer_check check(subject, where);
    check.pairs(form::row);
    for (const pattern& indices : contention_patterns()) {
      // Lanes merge in the same way wherever the range is.
      const int turns = where == place::global ? 8 : 1;
      for (int i = 0; i < turns; ++i) check.contention(indices, form::row, turn++);
    }
  }
}

void check_reducer(const test_case& subject, bool on_device) {
  check_rows(subject, on_device);
  std::size_t turn = 0;
  for (const place where : places(on_device)) {
    INFO(where);
    reducer_check check(subject, where);
    check.pairs(form::bare);
    if (where == place::host || where == place::global || where == place::shared) {
      for (unsigned int offset = 0; offset * subject.cell_size < 4 || offset < 2; ++offset) {
        for (unsigned int count = 0; count <= 5; ++count) check.short_range(offset, count);
      }
    }
    for (const pattern& indices : contention_patterns()) {
      check.contention(indices, form::bare, turn % 2);
      check.contention(indices, form::bare, 2 + turn++ % 6);
      check.contention(indices, form::stencil, turn);
    }
    if (where != place::global) continue;
    for (const storage room : {storage::own_type, storage::nothing, storage::cache,
                               storage::one_copy, storage::copies}) {
      if ((room == storage::nothing || room == storage::cache) && check.needs_a_copy()) continue;
      for (const form how : {form::bare, form::row}) {
        check.pairs(how, room);
        for (const pattern& indices : contention_patterns())
          check.contention(indices, how, turn++, room);
        ++turn;
      }
      if (subject.row_length * subject.cell_size >= row_bytes_with_block_stencils)
        check.contention(contention_patterns()[turn % contention_patterns().size()], form::stencil,
                         turn, room);
    }
  }
}

}  // namespace cusmith::testing
