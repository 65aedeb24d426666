// The loads that are the same in every run. benchmarks/suites/scatter*.py has their targets.
#include "groups.cuh"

namespace bench {
namespace {

using patterns = std::vector<index_pattern>;

constexpr std::size_t large_count = 1 << 26;
constexpr variant f32_add{type::f32, operation::add};
constexpr variant f64_add{type::f64, operation::add};
constexpr variant bf16_add{type::bf16, operation::add};
constexpr variant f32_exact{type::f32, operation::exact_sum};
constexpr variant f64_exact{type::f64, operation::exact_sum};

std::string name_of(const variant& call) { return name_of(call.element) + " " + name_of(call.op); }

std::string name_of(const index_pattern& indices) {
  const std::string kind = name_of(indices.kind == order::runs ? order::sorted : indices.kind);
  const std::string parameter =
      indices.parameter == 0 ? "" : " " + std::to_string(indices.parameter) + " in";
  return kind + parameter + " " + std::to_string(indices.cells);
}

struct load_list {
  std::string group;
  std::vector<named_load> loads{};

  void add(const std::string& work, const std::string& pattern, const load& given) {
    loads.push_back({group + " " + work, pattern, given});
  }

  /// Adds `given` with each of the indices.
  void sweep(const std::string& work, load given, const patterns& all) {
    for (const index_pattern& indices : all) {
      given.indices = indices;
      add(work, name_of(indices), given);
    }
  }
};

patterns sizes(order kind, std::initializer_list<std::size_t> all) {
  patterns made;
  for (const std::size_t cells : all) made.push_back({kind, cells});
  return made;
}

patterns operator+(patterns first, const patterns& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void add_orders(load_list& list) {
  const index_pattern band{order::band, 1 << 24, 16};
  const index_pattern blocks{order::blocks, 1 << 26, 1 << 16};
  list.sweep("orders, 2^26 f32", {f32_add, large_count, 1, {}}, {band});
  list.sweep("orders, 2^26 f64", {f64_add, large_count, 1, {}}, {band});
  list.sweep("orders, 2^24 f32", {f32_add, 1 << 24, 1, {}},
             {{order::descending, 1 << 26},
              {order::stride, 1 << 23, 32},
              blocks,
              {order::few, 1 << 26, 30000}});
  list.sweep("orders, 2^24 f64", {f64_add, 1 << 24, 1, {}}, {blocks});
  for (const order kind : {order::uniform, order::zipf}) {
    list.add("u8 rows of 4", name_of(kind), {{type::u8}, 1 << 22, 4, {kind, 1 << 20}});
  }
  for (const std::size_t stride : {900, 908}) {
    list.add("bf16 strides", std::to_string(stride),
             {bf16_add, 100000, 1, {order::stride, 90800000, stride}});
  }
}

void add_values(load_list& list) {
  const auto with = [&](const std::string& work, load given, distribution unusual) {
    for (const distribution values : {distribution::normal, unusual}) {
      given.values = values;
      list.add(work, name_of(values), given);
    }
  };
  with("tiny terms on 64 cells", {f32_add, 1 << 22, 1, {order::uniform, 64}}, distribution::tinier);
  with("tiny rows", {f32_add, 1 << 18, 128, {order::uniform, 1 << 16}}, distribution::tiny);
  with("rows with zeros", {f32_add, 1 << 18, 128, {order::uniform, 1 << 16}},
       distribution::half_zeros);
  for (const std::size_t cells : {1 << 12, 1 << 20}) {
    with("outliers on " + std::to_string(cells) + " cells",
         {f64_exact, 1 << 24, 1, {order::uniform, cells}}, distribution::outliers);
  }
}

void add_model_rows(load_list& list) {
  for (const std::size_t width : {768, 2048, 4096, 8192}) {
    const std::string row = std::to_string(width) + " bf16";
    list.add("embedding", row, {bf16_add, 16384, width, {order::zipf, 50257}});
    // Each of 8 experts gives back half of the tokens, in their order.
    list.add("experts", row, {bf16_add, 16384, width, {order::blocks, 4096, 2048}});
  }
  // An odd stride visits each of a power of two of rows once.
  list.add("permutation", "4096 bf16", {bf16_add, 65536, 4096, {order::stride, 65536, 40503}});
}

void add_growth(load_list& list) {
  for (const std::size_t millions : {45, 68}) {
    list.add("growth of f64 exact_sum", std::to_string(millions) + " million",
             {f64_exact, millions * 1000000, 1, {order::uniform, 90000000}});
  }
  for (const variant& call : {f32_add, f32_exact}) {
    list.add("growth of " + name_of(call), "10^8",
             {call, 100000000, 1, {order::uniform, 100000000}});
    list.add("growth of " + name_of(call), "10^9",
             {call, 1000000000, 1, {order::uniform, 1000000000}});
  }
}

/// Rows of this width that fill 512 MiB of f32.
load large_rows(const variant& call, std::size_t width) {
  return {call, 2 * large_count / width, width, {}};
}

const patterns row_patterns = {{order::uniform, 1 << 16},
                               {order::zipf, 1 << 16},
                               {order::runs, 1 << 16},
                               {order::hot, 1 << 16},
                               {order::uniform, 64}};

void add_large_sums(load_list& list) {
  patterns sweep;
  for (const order kind : {order::uniform, order::zipf, order::runs}) {
    const std::size_t first = kind == order::uniform ? 1 : 16;
    for (std::size_t cells = first; cells <= 1 << 26; cells *= 4) sweep.push_back({kind, cells});
  }
  list.sweep("f32 add", {f32_add, large_count, 1, {}},
             sweep + sizes(order::uniform, {50000, 100000, 160000, 200000, 1 << 19}) +
                 sizes(order::hot, {1 << 14, 1 << 22}) + sizes(order::dense, {1 << 26}) +
                 sizes(order::changing, {1 << 14, 1 << 22}));
  const patterns few =
      sizes(order::uniform, {256, 50000, 1 << 19, 1 << 22, 1 << 26}) +
      patterns{{order::zipf, 1 << 22}, {order::runs, 1 << 22}, {order::dense, 1 << 26}};
  list.sweep("f32 add, 1,000 updates", {f32_add, 1000, 1, {}},
             sizes(order::uniform, {256, 1 << 22}));
  list.sweep("f32 add, 2^20 updates", {f32_add, 1 << 20, 1, {}}, few);
  list.sweep("f32 add, 2^22 updates", {f32_add, 1 << 22, 1, {}}, few);
  for (const std::size_t width : {3, 7, 16, 128}) {
    list.sweep("f32 add, rows of " + std::to_string(width), large_rows(f32_add, width),
               row_patterns + sizes(order::uniform, {1 << 20}));
  }
  list.sweep("u32 counts", {{type::u32, operation::add, source::iterator}, large_count, 1, {}},
             sizes(order::uniform, {256, 4096, 50000}) + sizes(order::zipf, {50000}));
}

void add_large_variants(load_list& list) {
  for (const variant& call : {variant{type::u8},
                              {type::u8, operation::mul},
                              bf16_add,
                              {type::f16, operation::max},
                              {type::i32},
                              {type::f32, operation::mul},
                              {type::f32, operation::max},
                              {type::f32, operation::arg_max},
                              {type::i64},
                              f64_add,
                              {type::f64, operation::max},
                              {type::c64}}) {
    list.sweep(name_of(call), {call, large_count, 1, {}},
               sizes(order::uniform, {256, 1 << 14, 1 << 22}) +
                   patterns{{order::zipf, 1 << 22}, {order::runs, 1 << 22}});
  }
}

void add_large_exact_sums(load_list& list, const std::string& work, const variant& call,
                          distribution values) {
  const auto sweep = [&](const std::string& detail, load given, const patterns& all) {
    given.values = values;
    list.sweep(work + detail, given, all);
  };
  sweep("", {call, large_count, 1, {}},
        sizes(order::uniform,
              {1, 16, 256, 1024, 4096, 1 << 14, 30000, 50000, 1 << 19, 1 << 22, 1 << 24, 1 << 26}) +
            sizes(order::zipf, {1 << 14, 1 << 22}) + sizes(order::runs, {1 << 14, 1 << 22}) +
            patterns{{order::hot, 1 << 22}, {order::changing, 1 << 22}});
  sweep(", 1,000 updates", {call, 1000, 1, {}}, sizes(order::uniform, {256, 1 << 26}));
  sweep(", 2^20 updates", {call, 1 << 20, 1, {}}, sizes(order::uniform, {256, 1 << 19}));
  sweep(", 2^28 updates", {call, 1 << 28, 1, {}}, sizes(order::uniform, {1 << 22}));
  for (const std::size_t width : {16, 32, 128}) {
    sweep(", rows of " + std::to_string(width), large_rows(call, width), row_patterns);
  }
}

}  // namespace

std::vector<named_load> hard_loads() {
  load_list list{"hard"};
  add_orders(list);
  add_values(list);
  add_model_rows(list);
  add_growth(list);
  return list.loads;
}

std::vector<named_load> form_loads() {
  load_list list{"forms"};
  const auto add = [&](const std::string& work, const variant& call, std::size_t width) {
    const std::size_t small = width == 1 ? 1 << 18 : 1 << 14;
    for (const std::size_t count : {small, small << 6}) {
      for (const index_pattern& indices : {index_pattern{order::uniform, 256},
                                           {order::uniform, count / 8},
                                           {order::zipf, count / 8},
                                           {order::sorted, count / 8},
                                           {order::band, count / 4, 16}}) {
        list.add(work,
                 std::to_string(count) + " x " + std::to_string(width) + ", " + name_of(indices),
                 {call, count, width, indices});
      }
    }
  };
  for (const std::size_t width : {1, 64}) {
    add("add", f32_add, width);
    add("mean", {type::f32, operation::mean}, width);
    add("f16 into f32", {type::f32, operation::add, source::halves}, width);
    add("max", {type::f32, operation::max}, width);
    add("arg_max", {type::f32, operation::arg_max}, width);
  }
  add("u32 add", {type::u32}, 1);
  add("u32 constant", {type::u32, operation::add, source::constant}, 1);
  return list.loads;
}

std::vector<named_load> large_loads() {
  load_list list{"large"};
  add_large_sums(list);
  add_large_variants(list);
  add_large_exact_sums(list, "exact f32", f32_exact, distribution::normal);
  add_large_exact_sums(list, "exact f64", f64_exact, distribution::normal);
  add_large_exact_sums(list, "exact whole range", f32_exact, distribution::whole_range);
  list.sweep("f32 add, past 2^31 updates", {f32_add, (std::size_t{1} << 31) + (1 << 20), 1, {}},
             sizes(order::uniform, {50000, 1 << 22}));
  return list.loads;
}

}  // namespace bench
