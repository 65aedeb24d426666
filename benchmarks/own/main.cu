// Times a config's own types and operations, and prints CSV.
#include <cstdio>
#include <regex>

#include "../dice.cuh"
#include "../index_files.cuh"
#include "../options.cuh"
#include "groups.cuh"

namespace bench {
namespace {

constexpr const char* usage = R"(Usage: cusmith_own_benchmark [OPTION]...
  --data FOLDER   also time the indices of its *.i32 files
  --seed N        for the drawn sizes
  --filter REGEX  only the work whose name matches
  --methods       also time each of scatter's methods
)";

struct settings {
  std::string data;
  unsigned int seed = 1;
  std::regex filter{""};
  bool methods = false;
  bool helps = false;
} asked;

enum class order { uniform, zipf, sorted };

groups made(unsigned int count, unsigned int cells, order how) {
  const char* const names[] = {"uniform", "zipf", "sorted"};
  const std::string pattern = std::to_string(count) + " into " + std::to_string(cells) + ", " +
                              names[static_cast<int>(how)];
  groups all{pattern, cells, device_array<int>(count)};
  for_each(count, [=, to = all.index.data(), seed = asked.seed] __device__(std::size_t i) {
    const unsigned int drawn = hashed(std::size_t{seed} << 32 | i);
    const auto rank = static_cast<std::size_t>(pow(cells + 1.0, drawn * 0x1p-32)) - 1;
    to[i] = static_cast<int>(how == order::uniform ? drawn % cells
                             : how == order::zipf  ? rank * 2654435761U % cells
                                                   : i * cells / count);
  });
  return all;
}

}  // namespace

bool selected(const std::string& work) { return std::regex_search(work, asked.filter); }

bool forces_methods() { return asked.methods; }

void for_each_grouping(const std::string& name, const std::vector<unsigned int>& sizes,
                       const std::function<void(const std::string&, const groups&)>& race) {
  const auto run = [&](const char* kind, auto make) {
    if (selected(kind + name)) race(kind + name, make());
  };
  for (const unsigned int cells : sizes) {
    for (const order how : {order::uniform, order::zipf})
      run("own ", [&] { return made(1 << 24, cells, how); });
  }
  dice throws(asked.seed);
  for (int load = 0; load < 9; ++load) {
    const auto count = static_cast<unsigned int>(throws.between(1e4, 4e7));
    const auto cells = static_cast<unsigned int>(throws.between(4, sizes.back()));
    run("own drawn ", [&] { return made(count, cells, static_cast<order>(load % 3)); });
  }
  for (const std::filesystem::path& path : index_files(asked.data)) {
    const index_file file = read_index_file(path);
    if (file.cells > sizes.back()) continue;
    run("own real ", [&] {
      return groups{path.stem().string(), static_cast<unsigned int>(file.cells),
                    device_array<int>(*file.indices)};
    });
  }
}

}  // namespace bench

int main(int argc, char** argv) try {
  using bench::asked;
  bench::parse_options(
      {argv + 1, argv + argc},
      {{"--data", [](const std::string& value) { asked.data = value; }},
       {"--seed", [](const std::string& value) { asked.seed = bench::number_of(value); }},
       {"--filter", [](const std::string& value) { asked.filter = value; }}},
      {{"--methods", [] { asked.methods = true; }}, {"--help", [] { asked.helps = true; }}});
  if (asked.helps) return std::fputs(bench::usage, stdout) < 0 ? 1 : 0;
  bench::print_heading();
  bench::race_spellings();
  bench::race_moments();
  bench::race_group_by();
  bench::race_boxes();
  bench::race_paths();
  return 0;
} catch (const std::exception& error) {
  bench::print_failure(error.what());
  return 1;
}
