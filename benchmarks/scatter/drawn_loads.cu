#include <algorithm>

#include "../dice.cuh"
#include "groups.cuh"

namespace bench {
namespace {

/// The most terms in a load, and elements in its table.
constexpr std::size_t most_elements = 1 << 27;

std::size_t draw_width(dice& roll) {
  if (roll.one_in(2)) return 1;
  if (roll.one_in(4)) return roll.one_of({5, 7, 9, 27, 33, 67});
  if (roll.one_in(2)) return roll.one_of({2, 3, 4, 8, 16});
  return roll.one_of({32, 64, 128, 200, 256, 768, 1024, 2048, 4096});
}

std::size_t draw_count(dice& roll, std::size_t width) {
  const auto most = static_cast<double>(most_elements) / static_cast<double>(width);
  if (roll.one_in(10)) return roll.between(1e3, 1e4);
  if (roll.one_in(9) && most > 1e7) return roll.between(1e7, std::min(most, 0x1p26));
  return roll.between(1e4, std::min(most, 1e7));
}

/// Mostly a row gets a few updates, and sometimes the table's size is anything.
std::size_t draw_cells(dice& roll, std::size_t count, std::size_t width) {
  const auto updates = static_cast<double>(count);
  const std::size_t cells =
      roll.one_in(4) ? roll.between(16, 0x1p26) : roll.between(updates / 64, updates * 4);
  return std::min(cells, most_elements / width);
}

/// Half of the loads have one of the four orders with locality.
index_pattern draw_indices(dice& roll, std::size_t count, std::size_t cells) {
  const order kind =
      roll.one_in(2)
          ? roll.one_of({order::band, order::stencil, order::clusters, order::merged})
          : roll.one_of({order::uniform, order::uniform, order::zipf, order::zipf, order::sorted,
                         order::descending, order::stride, order::few, order::blocks});
  std::size_t parameter = 0;
  if (kind == order::band || kind == order::clusters) parameter = roll.between(4, 4096);
  if (kind == order::stencil) parameter = roll.one_of({4, 8, 9, 27});
  if (kind == order::merged) parameter = roll.between(2, 256);
  if (kind == order::stride) parameter = roll.one_of({2, 3, 8, 32, 33, 900, 908, 1024});
  if (kind == order::few) parameter = roll.between(8, 30000);
  if (kind == order::blocks) parameter = roll.between(64, static_cast<double>(count) / 4);
  return {kind, cells, parameter};
}

load draw_load(dice& roll, unsigned int seed) {
  load drawn;
  drawn.seed = seed;
  drawn.call.element = roll.one_in(3) ? type::f32
                                      : roll.one_of({type::f32, type::f64, type::f64, type::i32,
                                                     type::i64, type::bf16, type::bf16, type::f16});
  drawn.width = draw_width(roll);
  drawn.count = draw_count(roll, drawn.width);
  drawn.indices = draw_indices(roll, drawn.count, draw_cells(roll, drawn.count, drawn.width));
  if (roll.one_in(3)) drawn.values = roll.one_of({distribution::half_zeros, distribution::tiny});
  const bool has_tiny = !is_integer(drawn.call.element) && drawn.call.element != type::f16;
  if (drawn.values == distribution::tiny && !has_tiny) drawn.values = distribution::normal;
  return drawn;
}

std::string describe(const load& drawn) {
  std::string text = std::to_string(drawn.count) + " x " + std::to_string(drawn.width) + " " +
                     name_of(drawn.call.element) + " into " + std::to_string(drawn.indices.cells) +
                     ", " + name_of(drawn.indices.kind);
  if (drawn.indices.parameter != 0) text += " " + std::to_string(drawn.indices.parameter);
  return drawn.values == distribution::normal ? text : text + ", " + name_of(drawn.values);
}

}  // namespace

std::vector<named_load> drawn_loads(unsigned int seed, unsigned int count) {
  dice roll(seed);
  std::vector<named_load> loads;
  for (unsigned int k = 0; k < count; ++k) {
    load drawn = draw_load(roll, hashed(std::size_t{seed} << 32 | k));
    const std::string pattern =
        std::to_string(seed) + "." + std::to_string(k) + ": " + describe(drawn);
    loads.push_back({"drawn add", pattern, drawn});
    if (k % 3 == 0 && !is_integer(drawn.call.element)) {
      drawn.call.op = operation::exact_sum;
      loads.push_back({"drawn exact_sum", pattern, drawn});
    }
  }
  return loads;
}

}  // namespace bench
