#include "inputs.cuh"

namespace bench {
namespace {

/// The `i`th of a seed's random numbers, in one of 16 independent streams.
__device__ std::size_t draw(unsigned int seed, std::size_t stream, std::size_t i) {
  return hashed(std::size_t{seed} << 40 ^ stream << 36 ^ i);
}

/// Counts runs of `run` updates on average: each stretch of that many steps at a place of its own.
__device__ std::size_t ragged_run(unsigned int seed, std::size_t i, std::size_t run) {
  return i / run + (i % run >= draw(seed, 1, i / run) % run ? 1 : 0);
}

/// The `i`th of `count` indices that rise across the whole table.
__device__ std::size_t rising(unsigned int seed, std::size_t i, std::size_t count,
                              std::size_t cells) {
  const std::size_t run = count > cells ? count / cells : 1;
  const std::size_t step = ragged_run(seed, i, run);
  return (step * cells + draw(seed, 2, step) % cells) / (count / run + 2);
}

/// The offset of a point in a stencil of 4 or 9 points on a square grid, or 8 or 27 on a cubic one.
__device__ std::size_t stencil_offset(std::size_t point, std::size_t points, std::size_t cells) {
  const std::size_t reach = points % 2 == 0 ? 2 : 3;
  const auto size = static_cast<float>(cells);
  const auto side = static_cast<std::size_t>(points == reach * reach ? sqrtf(size) : cbrtf(size));
  return point % reach + (point / reach % reach + point / reach / reach * side) * side;
}

/// The index of update `i`, modulo the table's size.
__device__ std::size_t index_of(index_pattern pattern, unsigned int seed, std::size_t i,
                                std::size_t count) {
  if (pattern.kind == order::changing) {
    const order quarters[] = {order::uniform, order::runs, order::zipf, order::hot};
    count = (count + 3) / 4;
    pattern.kind = quarters[i / count];
    i %= count;
  }
  const std::size_t cells = pattern.cells;
  const std::size_t parameter = pattern.parameter;
  const std::size_t drawn = draw(seed, 0, i);
  switch (pattern.kind) {
    case order::zipf: {
      // Rank r is drawn about 1/r as often as the first, and a prime spreads the ranks out.
      const float rank = powf(static_cast<float>(cells), 0x1p-32F * static_cast<float>(drawn));
      return static_cast<std::size_t>(rank) * 2654435761U;
    }
    case order::hot:
      return draw(seed, 1, i) % 2 == 0 ? cells / 3 : drawn;
    case order::dense:
      return i;
    case order::runs: {
      // Neighbouring cells in turn, each for 16 updates or more on average.
      const std::size_t step = ragged_run(seed, i, count / cells > 16 ? count / cells : 16);
      return step < cells ? step : cells - 1;
    }
    case order::sorted:
      return rising(seed, i, count, cells);
    case order::descending:
      return cells - 1 - rising(seed, i, count, cells);
    case order::band:
      return i * cells / count + drawn % parameter;
    case order::stencil:
      return (i - i % parameter) * cells / count + stencil_offset(i % parameter, parameter, cells);
    case order::clusters:
      // Bursts of `parameter` updates, each on a quarter as many neighbouring cells.
      return draw(seed, 1, i / parameter) + drawn % (parameter / 4 + 1);
    case order::merged:
      // Each update is the next of one of `parameter` rising lists, which start anywhere.
      return draw(seed, 1, drawn % parameter) + i * cells / count;
    case order::stride:
      return i * parameter;
    case order::few:
      return draw(seed, 1, drawn % parameter);
    case order::blocks:
      return rising(hashed(i / parameter) + seed, i % parameter, parameter, cells);
    default:
      return drawn;
  }
}

__device__ double term_of(const load& given, std::size_t i) {
  if (given.call.op == operation::mul) return factor::of_term(given, i).value();
  const std::size_t drawn = draw(given.seed, 8, i);
  const std::size_t other = draw(given.seed, 9, i);
  if (given.values == distribution::half_zeros && other % 2 == 0) return 0;
  // Sums of these integers are exact in the reference's doubles.
  if (is_integer(given.scalar())) return static_cast<double>(drawn >> 11) - (1 << 20);
  if (given.values == distribution::whole_range) {
    return __uint_as_float(static_cast<unsigned int>(drawn % 0x7F800000 | other << 31));
  }
  const double normal = normcdfinv((static_cast<double>(drawn) + 0.5) * 0x1p-32);
  if (given.values == distribution::tiny) return normal * 1e-30;
  if (given.values == distribution::tinier) return normal * 1e-32;
  if (given.values == distribution::outliers && other % 100000 == 0) {
    const std::size_t reach = given.scalar() == type::f64 ? 1000 : 100;
    const auto exponent = static_cast<int>(draw(given.seed, 10, i) % (2 * reach));
    return ldexp(normal, exponent - static_cast<int>(reach));
  }
  return normal;
}

}  // namespace

arrays make_arrays(const load& given, const std::vector<int>* file) {
  static reused_memory for_out, for_positions, for_index, for_values;
  int* const index = for_index.get<int>(given.count);
  void* const values = for_values.get(given.value_bytes());
  if (file != nullptr) {
    require(cudaMemcpy(index, file->data(), given.count * sizeof(int), cudaMemcpyHostToDevice));
  } else {
    for_each(given.count, [=] __device__(std::size_t i) {
      const std::size_t found = index_of(given.indices, given.seed, i, given.count);
      index[i] = static_cast<int>(found % given.indices.cells);
    });
  }
  if (!given.counts()) {
    for_each(given.terms(), [=] __device__(std::size_t i) {
      write_element(given.term_type(), values, i, term_of(given, i));
    });
  }
  const std::size_t positions = given.call.op == operation::arg_max ? given.elements() : 0;
  return {for_out.get(given.table_bytes()), for_positions.get<long long>(positions), index, values};
}

void reset_table(const load& given, const arrays& memory) {
  if (given.sums()) return require(cudaMemsetAsync(memory.out, 0, given.table_bytes()));
  for_each(given.elements(), [=] __device__(std::size_t i) {
    write_element(given.scalar(), memory.out, i, initial_value(given));
    // Not a position, nor the -1 that says that there is none.
    if (given.call.op == operation::arg_max) memory.positions[i] = -2;
  });
}

}  // namespace bench
