// The adjacent words that one member of an aggregate has in a record.
//
// NVRTC takes a generic lambda for a host function, so each thing to do to them is a function here.
#pragma once

#include "../platform/peek.cuh"
#include "../platform/record.cuh"

namespace cusmith::detail {

template <class Word, class Record>
CUSMITH_FUNCTION Word* word_in(Record* whole, u32 offset) {
  return reinterpret_cast<Word*>(reinterpret_cast<u8*>(whole) + offset);
}

/// The words start `First` bytes into the record, and `Rule` is the reduction that updates them.
template <class Member, class Rule, u32 First>
struct strip {
  using word = typename Rule::bits;

  CUSMITH_FUNCTION static u32 at(u32 k) { return First + k * u32{sizeof(word)}; }

  template <class Record>
  CUSMITH_FUNCTION static word get(const Record& from, u32 k) {
    return from.template get<word>(at(k));
  }

  template <class Record>
  CUSMITH_FUNCTION static void fill(Record& made, word value) {
    CUSMITH_UNROLL
    for (u32 k = 0; k < Member::count; ++k) made.put(at(k), value);
  }

  /// Puts `Function` of each word of the strip `From`.
  template <auto Function, class From, class Record, class Source>
  CUSMITH_FUNCTION static void convert(Record& made, const Source& from) {
    CUSMITH_UNROLL
    for (u32 k = 0; k < Member::count; ++k) made.put(at(k), Function(From::get(from, k)));
  }

  template <auto Merge, class Record>
  CUSMITH_FUNCTION static void merge(Record& made, const Record& a, const Record& b) {
    CUSMITH_UNROLL
    for (u32 k = 0; k < Member::count; ++k) made.put(at(k), Merge(get(a, k), get(b, k)));
  }

  /// Reads the words of `cell` into `seen`, if they settle.
  template <class Record>
  CUSMITH_FUNCTION static void peek(Record* cell, Record& seen) {
    CUSMITH_UNROLL
    for (u32 k = 0; k < Member::count && Rule::settles; ++k)
      seen.put(at(k), peek_word(word_in<word>(cell, at(k))));
  }

  /// Says whether the words settle and one of them would change. If they don't settle, or with
  /// `Settling` if they do, calls `update(member, word, operand, seen)` for those that may change.
  template <bool Settling, class Record, class Update>
  CUSMITH_FUNCTION static bool send(Record* cell, const Record& operand, const Record& seen,
                                    const Update& update) {
    bool some_change = false;
    CUSMITH_UNROLL
    for (u32 k = 0; k < Member::count; ++k) {
      const word old = get(seen, k);
      const bool changes = Rule::settles && Rule::merge(old, get(operand, k)) != old;
      if (Settling ? changes : !Rule::settles)
        update(Member{}, word_in<word>(cell, at(k)), get(operand, k), old);
      some_change |= changes;
    }
    return some_change;
  }
};

/// Updates `cell` by its `Strips`. Those that settle are all read first, and left out where the
/// operand can't change them.
template <class... Strips, class Record, class Update>
CUSMITH_FUNCTION void update_strips(Record* cell, const Record& operand, Update update) {
  Record seen{};
  (Strips::peek(cell, seen), ...);
  bool some_change = false;
  ((some_change |= Strips::template send<false>(cell, operand, seen, update)), ...);
  if (some_change) (Strips::template send<true>(cell, operand, seen, update), ...);
}

}  // namespace cusmith::detail
