#include <algorithm>
#include <filesystem>
#include <fstream>

#include "groups.cuh"

namespace bench {
namespace {

namespace fs = std::filesystem;

struct row_kind {
  type element;
  std::size_t width;
  std::size_t most_updates = ~std::size_t{0};
};

/// The widest rows get a batch of a model's size.
constexpr row_kind row_kinds[] = {{type::f32, 1},   {type::f64, 3},    {type::f32, 32},
                                  {type::f32, 200}, {type::bf16, 128}, {type::bf16, 2048, 16384}};
constexpr std::size_t most_terms = 1 << 30;

struct index_file {
  std::size_t cells;
  std::shared_ptr<const std::vector<int>> indices;
};

index_file read_file(const fs::path& path) {
  const std::size_t bytes = fs::file_size(path);
  require(bytes % sizeof(int) == 0 && bytes >= 2 * sizeof(int),
          path.string() + " must hold int32s: the table's size, and then at least one index");
  std::vector<int> numbers(bytes / sizeof(int));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(numbers.data()), static_cast<std::streamsize>(bytes));
  require(file.good(), path.string() + " can't be read");
  const int cells = numbers[0];
  numbers.erase(numbers.begin());
  require(std::all_of(numbers.begin(), numbers.end(), [&](int i) { return 0 <= i && i < cells; }),
          path.string() + " has an index outside its table of " + std::to_string(cells));
  return {static_cast<std::size_t>(cells), std::make_shared<std::vector<int>>(std::move(numbers))};
}

}  // namespace

std::vector<named_load> real_loads(const std::string& folder) {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".i32") paths.push_back(entry.path());
  }
  require(!paths.empty(), folder + " has no *.i32 file");
  std::sort(paths.begin(), paths.end());
  std::vector<named_load> loads;
  for (const fs::path& path : paths) {
    const index_file file = read_file(path);
    for (const row_kind& row : row_kinds) {
      const std::size_t count =
          std::min({file.indices->size(), row.most_updates, most_terms / row.width});
      const std::string pattern =
          path.stem().string() + ", " + std::to_string(row.width) + " " + name_of(row.element);
      for (const operation op : {operation::add, operation::exact_sum}) {
        loads.push_back({"real " + name_of(op),
                         pattern,
                         {{row.element, op}, count, row.width, {order::file, file.cells}},
                         file.indices});
      }
    }
  }
  return loads;
}

}  // namespace bench
