#include <algorithm>

#include "../index_files.cuh"
#include "groups.cuh"

namespace bench {
namespace {

struct row_kind {
  type element;
  std::size_t width;
  std::size_t most_updates = ~std::size_t{0};
};

/// The widest rows get a batch of a model's size.
constexpr row_kind row_kinds[] = {{type::f32, 1},   {type::f64, 3},    {type::f32, 32},
                                  {type::f32, 200}, {type::bf16, 128}, {type::bf16, 2048, 16384}};
constexpr std::size_t most_terms = 1 << 30;

}  // namespace

std::vector<named_load> real_loads(const std::string& folder) {
  std::vector<named_load> loads;
  for (const std::filesystem::path& path : index_files(folder)) {
    const index_file file = read_index_file(path);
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
