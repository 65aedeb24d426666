// The reducers of cells that sum floats as integers: exact_sum and fixed_sum.
//
// A `Range` of such cells is a row of slots. It has:
//   `value_type`, the float, and `parts`, the adjacent slots that a term adds to;
//   `size()` in cells, and `slots()`;
//   `split(index, bits, slot, amounts)`, which is false if it leaves nothing to add;
//   `add(slot, amounts)`, and `add_carry(slot, carry)` in units of 2^64.
#pragma once

#include "../../api/memory/aligned_buffer.cuh"
#include "../arithmetic/rounding.cuh"
#include "../platform/instructions/add_u32.cuh"
#include "../warp/merge_lanes.cuh"
#include "block_table.cuh"
#include "operands.cuh"
#include "reduction.cuh"

namespace cusmith::detail {

CUSMITH_FUNCTION float own_float(float);
CUSMITH_FUNCTION double own_float(double);

/// The bits of `given` as a `T`, which must hold every value of its type.
template <class T, class Given>
CUSMITH_FUNCTION word_of<T> as_term(Given given) {
  if constexpr (is_same<Given, T>) {
    return to_word(given);
  } else if constexpr (sizeof(T) < 4) {
    static_assert(never<Given>, "a sum would round this term: give it the cell's own type");
    return 0;
  } else if constexpr (is_narrow_float<Given>) {
    return as_term<T>(same_bits<float>(narrow_float<Given>::arithmetic::widen(to_word(given))));
  } else if constexpr (is_integer<Given> || is_same<Given, bool>) {
    static_assert(sizeof(Given) < sizeof(T), "a sum would round this term: cast it first");
    return to_word(static_cast<conditional<sizeof(T) == 4, float, double>>(given));
  } else {
    using own = decltype(own_float(given));
    static_assert(sizeof(own) <= sizeof(T), "a sum would round this term: cast it first");
    if constexpr (sizeof(own) < sizeof(T)) {
      return widen_to_f64(to_word<own>(given));
    } else {
      return static_cast<word_of<T>>(to_word<own>(given));
    }
  }
}

/// From any lanes.
template <class Range>
CUSMITH_FUNCTION void add_merged(const Range& target, size_t slot, amounts<Range::parts> added) {
  auto merged = to_word(added);
  if (merge_lanes<amounts<Range::parts>::add>(active_lanes(), target.address(slot), merged)) {
    target.add(slot, same_bits<amounts<Range::parts>>(merged));
  }
}

/// Sends terms straight to the cells.
template <class Range>
struct direct_sums {
  CUSMITH_FUNCTION void add(size_t slot, amounts<Range::parts> added) const {
    add_merged(target, slot, added);
  }

  Range target;
};

/// The `update` calls of a reducer or block_reducer, whose `Sums` has a `target` and `add`.
template <class Sums>
class sum_updates {
 protected:
  using range_type = decltype(Sums::target);
  using T = typename range_type::value_type;

 public:
  sum_updates() = default;
  template <class... Storage>
  CUSMITH_FUNCTION explicit sum_updates(range_type cells, Storage... storage)
      : sums_{cells, storage...} {}

  CUSMITH_FUNCTION size_t size() const { return sums_.target.size(); }

  /// Adds `value` to the cell `index`, from any set of lanes.
  template <class Index, class Given>
  CUSMITH_FUNCTION void update(Index index, Given value) const {
    const auto bits = as_term<T>(value);
    ensure_elements<1>(index, size(), bits);
    add(as_index(index), bits);
  }

  /// The same for each element of `row`, into that cell and those after it.
  template <class Index, class Given, int N, int Align>
  CUSMITH_FUNCTION void update(Index index, const aligned_buffer<Given, N, Align>& row) const {
    ensure_elements<N>(index, size(), 0);
    for (int k = 0; k < N; ++k) add(as_index(index) + k, as_term<T>(row[k]));
  }

 protected:
  CUSMITH_FUNCTION const Sums& sums() const { return sums_; }

 private:
  CUSMITH_FUNCTION void add(size_t index, word_of<T> bits) const {
    size_t slot = 0;
    amounts<range_type::parts> added{};
    if (sums_.target.split(index, bits, slot, added)) sums_.add(slot, added);
  }

  Sums sums_;
};

#ifdef __CUDACC__

/// Adds to a limb of shared memory, which is unsigned, and gives what the next limb is to get.
CUSMITH_DEVICE amount add_to_limb(u32* limb, amount added) {
  return (added +
          native<add_u32>(limb, static_cast<u32>(added), access<true, relaxed_t, block_t>{})) >>
         32;
}

template <class Range>
CUSMITH_OUT_OF_LINE void carry_on(Range to, size_t slot, amount carry) {
  to.add_carry(slot, carry);
}

/// Gathers a block's terms in 64-bit slots. Shared memory adds only 32 bits in hardware, so each is
/// two limbs; they start from the middle of their range, so that small sums carry nothing out.
template <class Range>
class block_sums {
 public:
  CUSMITH_DEVICE block_sums(Range cells, void* storage, size_t bytes)
      : target(cells), table_(storage, bytes, cells.slots()) {
    CUSMITH_ENSURE(either(bytes == 0, in_shared(storage)),
                   "a block_reducer's storage is not shared memory");
  }

  CUSMITH_DEVICE void clear() const { table_.clear(); }

  CUSMITH_DEVICE void flush() const {
    table_.drain(
        [this](u32 slot, limbs own) { target.add(slot, amounts<1>{{slots::value(own)}}); });
  }

  CUSMITH_DEVICE void add(size_t slot, amounts<Range::parts> added) const {
    bool missed = false;
    CUSMITH_UNROLL
    for (int k = 0; k < Range::parts; ++k) {
      limbs* own = table_.copy_of(slot + k);
      if (table_.caching() && !table_.find(slot + k, own)) {
        missed = true;
        continue;
      }
      const amount carry = add_to_limb(&own->high, add_to_limb(&own->low, added.each[k]));
      if (carry != 0) carry_on(target, slot + k, carry);
      added.each[k] = 0;
    }
    if (missed) add_merged(target, slot, added);
  }

  Range target;

 private:
  using limbs = two<u32>;

  struct slots {
    using slot = limbs;
    static constexpr u32 copies = 32;
    static constexpr u32 cached_copies = 1;
    static constexpr u64 zero = u64{1} << 63;

    CUSMITH_DEVICE static amount value(limbs own) {
      return static_cast<amount>(to_word(own) - zero);
    }
    CUSMITH_DEVICE static void clear(limbs& own) { own = same_bits<limbs>(zero); }
    CUSMITH_DEVICE static bool is_clear(limbs own) { return value(own) == 0; }
    CUSMITH_DEVICE static bool absorb(limbs& own, limbs other) {
      const u64 sum = to_word(own) + static_cast<u64>(value(other));
      if ((sum < to_word(own)) != (value(other) < 0)) return false;
      own = same_bits<limbs>(sum);
      return true;
    }
  };

  block_table<slots> table_;
};

/// All of a block_reducer but its constructors' parameters.
template <class Range>
class block_sum_updates : public sum_updates<block_sums<Range>> {
 public:
  CUSMITH_DEVICE block_sum_updates(Range cells, void* storage, size_t bytes)
      : sum_updates<block_sums<Range>>(cells, storage, bytes) {}

  CUSMITH_DEVICE void clear() const { this->sums().clear(); }
  CUSMITH_DEVICE void flush() const { this->sums().flush(); }
};

#endif  // __CUDACC__

}  // namespace cusmith::detail
